#pragma once

#include "core/analysis/Distribution.h"

namespace bucketscope {

/// `text` as the content of an element, or of an attribute in double quotes.
std::string htmlEscaped(std::string_view text);

// Each is an <svg> element, coloured by the report's style sheet.
std::string barsSvg(const Distribution& distribution);
std::string heatmapSvg(const SnapshotPtr& table);

} // namespace bucketscope
