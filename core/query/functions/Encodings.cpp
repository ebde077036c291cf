#include "core/base/Text.h"
#include "core/formats/ParseValue.h"
#include "core/formats/PrintValue.h"
#include "core/query/functions/Definitions.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <zlib.h>

namespace bucketscope::functions {
namespace {

std::span<const uint8_t> unsignedBytes(Text bytes)
{
    return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

Result<ExpressionPtr> bindHex(Call& call)
{
    if (call.type(0).isNumber())
        return byRow([](int64_t n) { return fmt::format("{:X}", static_cast<uint64_t>(n)); })(call);
    return byRow([](BinaryView bytes) {
        return fmt::format("{:02X}", fmt::join(unsignedBytes(bytes), ""));
    })(call);
}

std::optional<Binary> fromHex(Text text)
{
    Binary bytes;
    for (size_t width = 2 - text.size() % 2; !text.empty(); width = 2) {
        uint8_t byte = 0;
        if (std::from_chars(text.data(), text.data() + width, byte, 16).ptr != text.data() + width)
            return std::nullopt;
        bytes += static_cast<char>(byte);
        text.remove_prefix(width);
    }
    return bytes;
}

/// Reads the digits that lead the text, as an unsigned number of 64 bits.
std::optional<std::string> changeBase(Text text, int64_t from, int64_t to)
{
    if (from < 2 || from > 36 || to < -36 || to > 36 || std::abs(to) < 2)
        return std::nullopt;
    bool negative = text.starts_with('-');
    uint64_t value = 0;
    const auto read = std::from_chars(text.data() + (negative ? 1 : 0), text.data() + text.size(),
                                      value, static_cast<int>(from));
    if (read.ec == std::errc::result_out_of_range)
        value = UINT64_MAX;
    const bool isHuge = static_cast<int64_t>(value) < 0;
    if (to > 0 && negative)
        value = isHuge ? UINT64_MAX : -value;
    if (to < 0 && isHuge) {
        value = -value;
        negative = true;
    }
    std::array<char, 64> figures{};
    const char* end =
        std::to_chars(figures.begin(), figures.end(), value, static_cast<int>(std::abs(to))).ptr;
    return (negative && to < 0 ? "-" : "") + upperCase({figures.data(), end});
}

std::optional<Binary> fromBase64(Text text)
{
    auto bytes = parse::base64(text);
    return bytes ? std::optional(Binary{std::move(*bytes)}) : std::nullopt;
}

Result<std::string> charsetNamed(Text name)
{
    constexpr std::array<Text, 6> known = {"US-ASCII", "ISO-8859-1", "UTF-8",
                                           "UTF-16BE", "UTF-16LE",   "UTF-16"};
    std::string charset = upperCase(name);
    if (std::ranges::find(known, charset) == known.end())
        return fail("'{}' is not one of the character sets {}", name, fmt::join(known, ", "));
    return charset;
}

Result<std::string> decode(BinaryView bytes, Text name)
{
    ARROW_ASSIGN_OR_RAISE(const std::string charset, charsetNamed(name));
    std::string text;
    return icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), charset.c_str())
        .toUTF8String(text);
}

Result<Binary> encode(Text text, Text name)
{
    ARROW_ASSIGN_OR_RAISE(const std::string charset, charsetNamed(name));
    // Java's UTF-16 is big-endian on every machine.
    const char* converter = charset == "UTF-16" ? "UnicodeBig" : charset.c_str();
    const auto letters = icu::UnicodeString::fromUTF8(text);
    Binary bytes{std::string(text.size() * 3 + 4, '\0')};
    bytes.resize(letters.extract(0, letters.length(), bytes.data(), bytes.size(), converter));
    if (icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), converter) != letters)
        return fail("encode: {} lacks a character of a value. Use UTF-8", charset);
    return bytes;
}

Result<std::string> digest(Text bytes, const EVP_MD* method)
{
    std::array<uint8_t, EVP_MAX_MD_SIZE> sum{};
    unsigned size = 0;
    if (EVP_Digest(bytes.data(), bytes.size(), sum.data(), &size, method, nullptr) != 1)
        return fail("This system's OpenSSL does not offer {}", EVP_MD_get0_name(method));
    return fmt::format("{:02x}", fmt::join(std::span(sum).first(size), ""));
}

Binder digesting(const EVP_MD* (*method)())
{
    return byRow([method](BinaryView bytes) { return digest(bytes, method()); });
}

Result<ExpressionPtr> bindSha2(Call& call)
{
    ARROW_ASSIGN_OR_RAISE(const int64_t bits, call.constantInteger(1, "number of bits"));
    for (const auto method : {EVP_sha224, EVP_sha256, EVP_sha384, EVP_sha512}) {
        if (EVP_MD_get_size(method()) * 8 == (bits == 0 ? 256 : bits))
            return digesting(method)(call);
    }
    return makeConstant(arrow::MakeNullScalar(arrow::utf8()), stringType);
}

int64_t checksum(BinaryView bytes)
{
    return static_cast<int64_t>(crc32_z(0, unsignedBytes(bytes).data(), bytes.size()));
}

} // namespace

Definitions encodings()
{
    return {
        {"hex", "value", "An integer, or the bytes of a text, in hexadecimal.", bindHex},
        {"unhex", "text", "The bytes that hexadecimal text stands for.", byRow(fromHex)},
        {"bin", "integer", "The integer in base 2.",
         byRow([](int64_t n) { return fmt::format("{:b}", static_cast<uint64_t>(n)); })},
        {"conv", "number, from, to", "The number in another base; signed if that base is negative.",
         byRow(changeBase)},
        {"base64", "bytes", "The bytes as Base64 text.",
         byRow([](BinaryView bytes) { return print::base64(bytes); })},
        {"unbase64", "text", "The bytes that Base64 text stands for.", byRow(fromBase64)},
        {"binary", "text", "The bytes of the text.",
         [](Call& call) { return makeCast(call.arguments[0], {TypeKind::Binary}); }},
        {"encode", "text, charset", "The text as bytes in a character set, such as 'UTF-16LE'.",
         byRow(encode)},
        {"decode", "bytes, charset", "The text that bytes in a character set stand for.",
         byRow(decode)},
        {"md5", "value", "The MD5 digest, in hexadecimal.", digesting(EVP_md5)},
        {"sha1 sha", "value", "The SHA-1 digest, in hexadecimal.", digesting(EVP_sha1)},
        {"sha2", "value, bits", "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.",
         bindSha2},
        {"crc32", "value", "The CRC-32 checksum.", byRow(checksum)},
    };
}

} // namespace bucketscope::functions
