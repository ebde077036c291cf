#pragma once

#include "core/formats/Formats.h"

#include <orc/OrcFile.hh>

namespace bucketscope {

/// With the `tail` of an earlier reader, the footer is not read again. May throw.
Result<std::unique_ptr<orc::Reader>> openOrc(const SourceFile& file, const std::string& tail = "",
                                             const std::shared_ptr<Tally>& tally = nullptr);

/// Throws where ORC's own pool would return null, which ORC then writes to.
orc::MemoryPool& checkedOrcPool();

std::vector<Block> stripesOf(const orc::Reader& reader);

} // namespace bucketscope
