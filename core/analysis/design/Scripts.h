#pragma once

#include "core/analysis/design/Design.h"
#include "core/analysis/sample/Dialects.h"

namespace bucketscope {

/// The CREATE TABLE and INSERT that copy the table into the design in another engine. Comments on
/// top say where that engine's files will differ from the prediction.
Result<std::string> rewriteScript(const TableSnapshot& source, Design design,
                                  const TableName& target, Engine engine);

/// HiveQL that makes a Z-ordered Delta copy of a table here.
std::string zOrderScript(const TableName& source, const std::vector<std::string>& columns,
                         int64_t fileBytes);

} // namespace bucketscope
