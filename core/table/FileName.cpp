#include "core/table/FileName.h"

#include "core/base/Text.h"

namespace bucketscope {
namespace {

constexpr std::string_view digits = "0123456789";

std::string_view leadingDigits(std::string_view text)
{
    return text.substr(0, text.find_first_not_of(digits));
}

} // namespace

bool isHiddenName(std::string_view name)
{
    return name.starts_with('_') || name.starts_with('.');
}

std::string dataFileName(const TableDefinition& table, int bucket, int copy)
{
    if (table.hash != HashScheme::Spark)
        return copyName(fmt::format("{:06}_0", bucket), copy);
    const std::string id = table.isBucketed() ? fmt::format("_{:05}", bucket) : "";
    const bool isText = table.format == FileFormat::Text || table.format == FileFormat::OpenCsv;
    return fmt::format("part-{:05}-bucketscope{}.c000.{}", copy, id,
                       isText ? "txt" : formatName(table.format));
}

std::string copyName(std::string_view name, int copy)
{
    if (copy == 0)
        return std::string(name);
    const size_t dot = std::min(name.rfind('.'), name.size());
    return fmt::format("{}_copy_{}{}", name.substr(0, dot), copy, name.substr(dot));
}

std::optional<int> claimedBucket(std::string_view name)
{
    // Presto's form goes first, or its leading date would be taken for the bucket.
    constexpr std::string_view presto = "_bucket-";
    if (const size_t at = name.find(presto); at != std::string_view::npos)
        return toNumber<int>(leadingDigits(name.substr(at + presto.size())));
    if (constexpr std::string_view acid = "bucket_"; name.starts_with(acid))
        return toNumber<int>(leadingDigits(name.substr(acid.size())));

    const std::string_view first = leadingDigits(name);
    const std::string_view rest = name.substr(first.size());
    if (!first.empty() && rest.starts_with('_') && !leadingDigits(rest.substr(1)).empty())
        return toNumber<int>(first);

    const std::string_view stem = name.substr(0, name.find('.'));
    const size_t underscore = stem.rfind('_');
    if (!stem.starts_with("part-") || underscore == std::string_view::npos)
        return std::nullopt;
    return toNumber<int>(stem.substr(underscore + 1));
}

NamedBy namedBy(std::string_view name)
{
    if (name.starts_with("part-")) {
        constexpr size_t taskDigits = 5;
        const size_t task = std::min(name.find_first_not_of("-mr", name.find('-')), name.size());
        const bool hasTask = leadingDigits(name.substr(task)).size() == taskDigits;
        return hasTask || claimedBucket(name) ? NamedBy::Spark : NamedBy::Library;
    }
    if (claimedBucket(name))
        return NamedBy::Hive;
    return name.starts_with("data_") ? NamedBy::Library : NamedBy::Person;
}

} // namespace bucketscope
