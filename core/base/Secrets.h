#pragma once

#include <string>

namespace bucketscope {

/// `text` with `***` wherever it holds `secret`.
inline std::string blanked(std::string text, const std::string& secret)
{
    constexpr std::string_view blank = "***";
    for (size_t at = 0; !secret.empty() && (at = text.find(secret, at)) != std::string::npos;
         at += blank.size())
        text.replace(at, secret.size(), blank);
    return text;
}

} // namespace bucketscope
