#pragma once

#include "core/analysis/check/TableCheck.h"

namespace bucketscope {

/// The check as one HTML page with its charts, which needs no other file and runs no script.
std::string htmlReport(const TableCheck& check);

/// The layout and the findings, for a terminal.
std::string textReport(const TableCheck& check);

} // namespace bucketscope
