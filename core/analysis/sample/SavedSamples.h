#pragma once

#include "core/analysis/sample/SampleForm.h"

namespace bucketscope {

/// Forms by the names that the user gave them.
using SavedSamples = std::map<std::string, SampleForm>;

/// JSON.
std::string encodeSamples(const SavedSamples& samples);
/// Empty text holds no samples.
Result<SavedSamples> decodeSamples(std::string_view text);

} // namespace bucketscope
