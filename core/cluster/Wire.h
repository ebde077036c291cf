#pragma once

#include "core/base/Batch.h"
#include "core/base/Job.h"
#include "core/sql/Engine.h"
#include "core/table/Type.h"

/// How rows travel through beeline unharmed. The server turns each value into text that has no tab
/// or line break and cannot be `NULL`: text and binary into hex digits, other plain values into
/// what CAST gives, and nested ones into `[part,part,]`.
namespace bucketscope::wire {

/// A type as DESCRIBE prints it. Refuses those that we have no equal of.
Result<Type> typeNamed(std::string_view name);

/// SQL for that text.
Result<std::string> encoded(const std::string& value, const Type& type, Engine engine);

/// Each line is a row, with a tab before each value. Fails rather than alter one.
Result<Batch> decode(const std::vector<std::string_view>& lines, const Schema& schema,
                     Tally& tally);

/// What SHOW or DESCRIBE gives, which no query can wrap.
struct Listing {
    std::vector<std::string> columns;
    std::vector<std::vector<std::string>> rows;

    /// From beeline's `xmlattr`, its one format that keeps line breaks.
    static Listing parse(std::string_view output);
};

} // namespace bucketscope::wire
