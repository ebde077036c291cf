#pragma once

#include "core/base/Text.h"
#include "core/table/TableDefinition.h"

namespace bucketscope {

/// `table` or `database.table`, as typed in a form or an option. It is not checked.
inline TableName tableNamed(std::string_view text, const std::string& usualDatabase = "")
{
    const std::string name = lowerCase(trimmed(text));
    const size_t dot = name.find('.');
    return {dot == std::string::npos ? usualDatabase : name.substr(0, dot), name.substr(dot + 1)};
}

} // namespace bucketscope
