#include "core/formats/FormatOptions.h"

#include "core/base/Text.h"

#include <algorithm>

namespace bucketscope {

Result<bool> flagOf(const TableDefinition& table, const std::string& key)
{
    const std::string value = table.property(key).value_or(optionOf(table, key).value_or("false"));
    if (lowerCase(value) != "true" && lowerCase(value) != "false")
        return fail("'{}' must be 'true' or 'false', not '{}'", key, value);
    return lowerCase(value) == "true";
}

std::optional<std::string> optionOf(const TableDefinition& table, std::string_view name)
{
    for (const auto& [key, value] : table.serdeProperties) {
        if (lowerCase(key) == lowerCase(name))
            return value;
    }
    return std::nullopt;
}

Status checkOptions(const TableDefinition& table, const std::vector<std::string>& known)
{
    for (const auto& [key, value] : table.serdeProperties) {
        const auto allows = [&](const std::string& entry) {
            return lowerCase(entry) == lowerCase(entry.find('=') == std::string::npos
                                                     ? key
                                                     : fmt::format("{}={}", key, value));
        };
        if (std::ranges::none_of(known, allows))
            return fail("The {} option {} '{}' is not supported. These are: {}",
                        formatName(table.format), key, value, joined(known, ", "));
    }
    return Status::OK();
}

Result<Compression> compressionOf(const TableDefinition& table)
{
    const char* key = table.format == FileFormat::Orc ? "orc.compress" : "parquet.compression";
    const std::string name =
        lowerCase(optionOf(table, "compression").value_or(table.property(key).value_or("snappy")));
    if (name == "none" || name == "uncompressed")
        return Compression::None;
    if (name == "snappy")
        return Compression::Snappy;
    if (name == "gzip" || name == "zlib")
        return Compression::Zlib;
    if (name == "zstd")
        return Compression::Zstd;
    return fail("Writing {} with {} compression is not supported. Use snappy, gzip, zlib, zstd or "
                "none",
                formatName(table.format), name);
}

} // namespace bucketscope
