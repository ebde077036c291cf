#pragma once

#include "core/table/TableDefinition.h"

namespace bucketscope {

/// How the lines of a text, OpenCSV or CSV table are to be read and written.
struct Dialect {
    FileFormat format = FileFormat::Text;
    /// Between fields, and then between the parts of nested values, by depth.
    std::string separators;
    std::optional<char> escape;
    std::optional<char> quote;
    std::string nullMarker;
    int headerLines = 0;
    int footerLines = 0;
    bool lastTakesRest = false;
    bool keepsBlankLines = false; ///< In CSV, which otherwise passes over them as Spark does.
    bool shortBooleans = false;   ///< 1, 0, t and f are booleans too.

    char delimiter() const { return separators.front(); }
};

/// Refuses, by name, a setting or a column type that the format cannot honour.
Result<Dialect> dialectOf(const TableDefinition& table);

} // namespace bucketscope
