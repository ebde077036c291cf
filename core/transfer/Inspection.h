#pragma once

#include "core/analysis/check/TableCheck.h"

namespace bucketscope {

/// The first CREATE TABLE of a script, such as the output of SHOW CREATE TABLE.
Result<TableDefinition> definitionFromDdl(std::string_view script);

/// What `inspect` or `check` says of the tables at a path.
struct Inspection {
    /// JSON, whose keys are in docs/cli.md, or text for people.
    std::string output;
    /// The same as a page, if a check was asked for one.
    std::string html;
    /// A table or file could not be read, or a check found something that gives wrong answers.
    bool hasErrors = false;
};

struct InspectionRequest {
    std::string path;
    std::shared_ptr<const TableDefinition> declared;
    bool checksRows = false;
    bool json = false;
    bool html = false;
};

Result<Inspection> inspect(const StoragePtr& storage, const InspectionRequest& request,
                           const Job& job);

} // namespace bucketscope
