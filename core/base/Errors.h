#pragma once

#include <arrow/result.h>
#include <arrow/status.h>
#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

namespace bucketscope {

using arrow::Result;
using arrow::Status;

/// A mistake in what the user gave us. The message is shown as it is, so it names the thing at
/// fault and, where there is one, the remedy.
template <typename... Args>
Status fail(fmt::format_string<Args...> format, Args&&... args)
{
    return {arrow::StatusCode::Invalid, fmt::format(format, std::forward<Args>(args)...)};
}

/// `status` as "subject: message", keeping its code. Success and cancellation pass unchanged.
Status about(std::string_view subject, const Status& status);

template <typename T>
Result<T> about(std::string_view subject, Result<T> result)
{
    if (result.ok())
        return result;
    return about(subject, result.status());
}

/// " Did you mean x?" for the candidate nearest to `name`, or "" when none is near.
std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates);

} // namespace bucketscope
