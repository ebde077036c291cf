#include "core/lessons/HashTrace.h"

#include "core/base/Text.h"
#include "core/formats/ValueText.h"
#include "core/hash/BucketHash.h"
#include "core/hash/ValueHash.h"
#include "core/table/FileName.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <span>

namespace bucketscope::lessons {

namespace {

template <typename Number>
std::string bytesOfNumber(Number value, HashScheme scheme)
{
    return scheme == HashScheme::Spark ? std::string(hashing::littleEndian(value))
                                       : hashing::bigEndian(value, sizeof value);
}

std::string bytesOfDouble(double value, HashScheme scheme)
{
    if (scheme == HashScheme::Hive2)
        value = static_cast<double>(hashing::bitsOf(value));
    const bool isSparksZero = scheme == HashScheme::Spark && value == 0;
    return bytesOfNumber(isSparksZero ? 0 : hashing::bitsOf(value), scheme);
}

std::string bytesOfKey(const arrow::Array& keys, int64_t row, const Type& type, HashScheme scheme)
{
    if (keys.IsNull(row))
        return "";
    if (type.isText())
        return static_cast<const arrow::StringArray&>(keys).GetString(row);
    if (type.is(TypeKind::Double))
        return bytesOfDouble(keys.data()->GetValues<double>(1)[row], scheme);
    if (type.is(TypeKind::BigInt))
        return bytesOfNumber(keys.data()->GetValues<int64_t>(1)[row], scheme);
    return bytesOfNumber(keys.data()->GetValues<int32_t>(1)[row], scheme);
}

std::string whyBytes(const KeyTrace& key, const Type& type, HashScheme scheme)
{
    if (type.isText())
        return fmt::format("Text is stored as UTF-8, which makes {} here. Each is shown as two "
                           "hexadecimal digits.",
                           counted(key.bytes.size(), "byte"));
    const char* what = "The number";
    if (type.is(TypeKind::Date))
        what = "A date is its count of days since 1970. That";
    else if (type.is(TypeKind::Double) && scheme == HashScheme::Hive2)
        what =
            "hive2 takes the number's bits for a whole number, and makes that a DOUBLE again. It";
    return fmt::format("{} is written as {}, {} first. Each is shown as two hexadecimal digits.",
                       what, counted(key.bytes.size(), "byte"),
                       scheme == HashScheme::Spark ? "lowest" : "highest");
}

std::string whyHash(const KeyTrace& key, const Type& type, HashScheme scheme)
{
    const char* how = "hive1 takes the bytes as they are, so their number is its own hash";
    if (scheme == HashScheme::Spark)
        how = "spark scrambles the bytes with the Murmur3 recipe, starting from 42";
    else if (scheme == HashScheme::Hive2)
        how = "hive2 scrambles the bytes with the Murmur3 recipe, starting from 104729";
    else if (type.isText())
        how = "hive1 starts at 0, and for each byte multiplies by 31 and adds the byte";
    else if (key.bytes.size() == sizeof(int64_t))
        how = "hive1 folds the first four bytes onto the last four, with exclusive or";
    return fmt::format("{}: {}. The same key always gives the same hash.", how, key.hash);
}

std::string whyModulo(const KeyTrace& key, int32_t dividend, int buckets)
{
    if (const int remainder = dividend % buckets; remainder < 0)
        return fmt::format("Spark keeps the sign of a negative hash: dividing {} by {} leaves {}. "
                           "To a negative remainder it adds the bucket count, which makes {}.",
                           dividend, buckets, remainder, key.bucket);
    std::string sign;
    if (dividend != key.hash)
        sign = fmt::format("Hive clears the sign bit of a negative hash, which adds 2³¹ to it: {} "
                           "becomes {}. ",
                           key.hash, dividend);
    return fmt::format("{}Modulo is the remainder: dividing {} by {} leaves {}.", sign, dividend,
                       buckets, key.bucket);
}

std::string fileOf(const HashTrace& trace, int bucket)
{
    const TableDefinition table{
        .bucketCount = trace.buckets, .hash = trace.scheme, .format = FileFormat::Parquet};
    return shortFileName(dataFileName(table, bucket, 0));
}

void explain(KeyTrace& key, const Key& text, const Type& type, const HashTrace& trace)
{
    const std::string shown = !text ? "NULL" : type.isText() ? "'" + *text + "'" : *text;
    const std::span bytes(reinterpret_cast<const uint8_t*>(key.bytes.data()), key.bytes.size());
    const int32_t dividend = trace.scheme == HashScheme::Spark ? key.hash : key.hash & INT32_MAX;
    const std::string file = fileOf(trace, key.bucket);
    key.cells = {shown, bytes.empty() ? "none" : fmt::format("{:02X}", fmt::join(bytes, " ")),
                 std::to_string(key.hash),
                 fmt::format("{} mod {} = {}", dividend, trace.buckets, key.bucket), file};
    key.reasons = {
        fmt::format("A row arrives with the key {}. Nothing else in the row decides its file.",
                    shown),
        text ? whyBytes(key, type, trace.scheme) : "NULL is no value, so it has no bytes.",
        text ? whyHash(key, type, trace.scheme)
             : fmt::format("Every NULL gets the hash {}, so all of them share a file.", key.hash),
        whyModulo(key, dividend, trace.buckets),
        fmt::format("The remainder {} names the file {}. People count from 1, and call it "
                    "bucket {}.",
                    key.bucket, file, key.bucket + 1)};
}

Result<ArrayPtr> valuesOf(const std::vector<Key>& keys, const Type& type)
{
    arrow::StringBuilder builder;
    for (const Key& key : keys)
        ARROW_RETURN_NOT_OK(key ? builder.Append(*key) : builder.AppendNull());
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, builder.Finish());
    Tally tally;
    ARROW_ASSIGN_OR_RAISE(ArrayPtr values, parseValues(texts, type, tally));
    for (int64_t row = 0; row < values->length(); ++row) {
        // A text table would read 1.5 as the integer 1, which would puzzle here.
        const Key& key = keys[row];
        if (key && (values->IsNull(row) || (type.isInteger() && key->find('.') != key->npos)))
            return fail("'{}' is no {}. {}Change it, or choose another type.", *key,
                        upperCase(type.name()),
                        type.is(TypeKind::Date) ? "A date looks like 2025-01-31. " : "");
    }
    return values;
}

} // namespace

std::vector<Type> traceableTypes()
{
    return {{TypeKind::String},
            {TypeKind::Int},
            {TypeKind::BigInt},
            {TypeKind::Date},
            {TypeKind::Double}};
}

Result<std::vector<Key>> parseKeys(std::string_view text)
{
    std::vector<Key> keys;
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
        const size_t closing = text.starts_with('\'') ? text.find('\'', 1) : 0;
        if (closing == std::string_view::npos)
            return fail("The key {} lacks its closing quote.", text);
        const size_t comma = std::min(text.find(',', closing), text.size());
        const std::string_view key = trimmed(text.substr(0, comma));
        if (upperCase(key) == "NULL")
            keys.emplace_back();
        else if (closing > 0 && closing + 1 == key.size())
            keys.emplace_back(key.substr(1, closing - 1));
        else if (!key.empty())
            keys.emplace_back(key);
        text.remove_prefix(std::min(comma + 1, text.size()));
    }
    if (keys.empty() || keys.size() > maxTracedKeys)
        return fail("Type from 1 to {} keys, with commas between them.", maxTracedKeys);
    return keys;
}

Result<HashTrace> traceKeys(const std::vector<Key>& keys, const Type& type, HashScheme scheme,
                            int buckets)
{
    if (std::ranges::count(traceableTypes(), type) == 0)
        return fail("Keys of type {} cannot be followed step by step", type.name());
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, valuesOf(keys, type));
    ARROW_ASSIGN_OR_RAISE(const auto hashes, hashKeys(scheme, {values}, {type}));
    ARROW_ASSIGN_OR_RAISE(const auto ids, bucketIds(scheme, buckets, {values}, {type}));

    HashTrace trace{scheme, buckets, std::vector<KeyTrace>(keys.size())};
    for (size_t row = 0; row < keys.size(); ++row) {
        trace.keys[row] = {bytesOfKey(*values, row, type, scheme), hashes[row], ids[row]};
        explain(trace.keys[row], keys[row], type, trace);
    }
    return trace;
}

std::vector<bool> movedKeys(const HashTrace& before, const HashTrace& after)
{
    std::vector<bool> moved(after.keys.size());
    for (size_t row = 0; row < moved.size(); ++row)
        moved[row] = before.keys[row].bucket != after.keys[row].bucket;
    return moved;
}

FileBoxes boxesOf(const HashTrace& trace, int placed, const std::vector<bool>& marked)
{
    constexpr int mostEmptyShown = 16;
    std::map<int, FileBox> boxes;
    for (int bucket = 0; trace.buckets <= mostEmptyShown && bucket < trace.buckets; ++bucket)
        boxes[bucket];
    for (int row = 0; row < std::ssize(trace.keys); ++row) {
        FileBox& box = boxes[trace.keys[row].bucket];
        if (row < placed)
            box.chips.push_back({trace.keys[row].cells[0], 1, !marked.empty() && marked[row]});
    }
    for (auto& [bucket, box] : boxes) {
        box.heading = fmt::format("bucket {}", bucket + 1);
        box.name = fileOf(trace, bucket);
        box.rows = std::ssize(box.chips);
    }
    const auto inOrder = std::views::values(boxes);
    return {inOrder.begin(), inOrder.end()};
}

std::string shortFileName(std::string_view name)
{
    if (!name.starts_with("part-"))
        return std::string(name);
    name = name.substr(0, name.find('.'));
    const size_t bucket = name.rfind('_');
    return bucket == std::string_view::npos ? fmt::format("{}…", name.substr(0, 10))
                                            : fmt::format("…{}", name.substr(bucket));
}

} // namespace bucketscope::lessons
