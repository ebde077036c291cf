#pragma once

#include "core/transfer/CsvFile.h"
#include "core/transfer/Resemblance.h"

namespace bucketscope::transfer {

/// The first value of some kind in a column, if there is one.
struct Witness {
    int64_t offset = INT64_MAX;
    std::string text;

    explicit operator bool() const { return offset != INT64_MAX; }
    /// Takes the place of a later one.
    void note(int64_t at, std::string_view value);
    void merge(const Witness& other) { note(other.offset, other.text); }
};

/// A column read as numbers with one decimal mark, as far as its `misfit`.
struct NumberProfile {
    Witness misfit;
    Witness code; ///< As in Numeral.
    Witness plus;
    Witness marked;
    Witness pastLong;   ///< An integer that no BIGINT holds.
    Witness pastDouble; ///< It has digits that a double would lose.
    int wholeDigits = 0;
    int scale = 0;
    bool pastInt = false;
    bool negative = false;
    bool floating = false;

    void add(const FieldColumn& column, char mark);
    void merge(const NumberProfile& other);
};

/// A column read as dates in one order, as far as its `misfit`.
struct DateProfile {
    Witness misfit;
    Witness ordered; ///< As in Moment.
    Witness shortYear;
    bool hasTime = false;
    bool undotted = false; ///< One of the ordered values is.

    void add(const FieldColumn& column, DateOrder order);
    void merge(const DateProfile& other);
};

/// What a column's values allow it to be. Merging is in any order, and repeats are harmless.
struct ColumnProfile {
    Resemblance resemblance = Resemblance::Text; ///< Of the first values.
    bool hasValues = false;                      ///< Not counting blank ones.
    bool hasQuotes = false;                      ///< Around its first value in some batch.
    Witness emptyText;                           ///< `""`
    Witness notBoolean;
    NumberProfile withPoint;
    NumberProfile withComma;
    DateProfile dayFirst;
    DateProfile monthFirst;

    void add(const FieldColumn& column);
    void merge(const ColumnProfile& other);
};

struct FileProfile {
    std::vector<ColumnProfile> columns;
    bool complete = false; ///< Of all rows, and not just the head.
};

Result<FileProfile> profileHead(const CsvFile& file);
/// Goes on from the head's profile, so that what the head ruled out costs nothing.
Result<FileProfile> profileAll(const CsvFile& file, const FileProfile& head, const Job& job);

} // namespace bucketscope::transfer
