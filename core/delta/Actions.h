#pragma once

#include "core/table/TableDefinition.h"

/// The actions of a Delta log, to and from their JSON. Times are milliseconds since 1970.
namespace bucketscope {

struct DeltaProtocol {
    int reader = 1;
    int writer = 2;
    std::vector<std::string> readerFeatures;
    std::vector<std::string> writerFeatures;
};

struct DeltaMetadata {
    std::string id;
    std::string name;
    std::string description;
    std::string provider = "parquet";
    std::string schema; ///< JSON
    std::vector<std::string> partitionColumns;
    Properties configuration;
    int64_t created = 0;

    bool operator==(const DeltaMetadata&) const = default;
};

/// An `add` or a `remove`.
struct DeltaFile {
    /// As the log spells it. Writers escape differently, and a remove must repeat its add's.
    std::string uri;
    std::map<std::string, std::optional<std::string>> partitionValues;
    int64_t bytes = 0;
    int64_t time = 0; ///< When it was written, or removed.
    bool changesData = true;
    std::string statistics; ///< JSON, or empty.
    /// Its writer promises that no value lies outside the bounds that it states: not NaN, nor the
    /// rest of a string or timestamp that was cut short. Only our own files say so.
    bool hasTrueBounds = false;
    std::string deletionVector; ///< Its id, or empty.

    /// Relative to the table's folder, or else absolute or with a scheme such as `s3://`.
    std::string path() const;
    static std::string uriOf(std::string_view relativePath);
    /// Escapes more than Hive does. delta-rs spells a blank otherwise when it removes a file, and
    /// then takes that file to be live still.
    static std::string folderOf(std::string_view partitionPath);
};

/// What `commitInfo` tells of a commit. Values that are not text are JSON.
struct DeltaOperation {
    std::string name;
    Properties parameters;
    Properties metrics;
    std::string engine;
    std::optional<int64_t> time;

    /// In UTC, as Hive prints a timestamp.
    std::string timeText() const;
};

struct DeltaCommit {
    DeltaOperation operation;
    std::optional<DeltaProtocol> protocol;
    std::optional<DeltaMetadata> metadata;
    std::vector<DeltaFile> added;
    std::vector<DeltaFile> removed;
    /// In a checkpoint: the names of the files that hold the rest of it.
    std::vector<std::string> sidecars;
};

/// One action a line. Unknown actions and fields are passed over, as the protocol asks.
Result<DeltaCommit> parseDeltaCommit(std::string_view text);
Result<std::string> printDeltaCommit(const DeltaCommit& commit);

} // namespace bucketscope
