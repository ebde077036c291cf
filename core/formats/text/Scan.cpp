#include "core/formats/text/Scan.h"

#include <bit>

// Highway compiles this file once for each instruction set. These few cover every CPU well.
#define HWY_DISABLED_TARGETS                                                                       \
    (HWY_SSSE3 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/formats/text/Scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bucketscope::scan::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t stride = 64;

/// A bit for each of the 64 bytes at `at` that lies between `low` and `high`.
HWY_INLINE uint64_t within(const char* at, uint8_t low, uint8_t high)
{
    const hn::CappedTag<uint8_t, stride> tag;
    const auto* bytes = reinterpret_cast<const uint8_t*>(at);
    uint64_t bits = 0;
    HWY_UNROLL(4)
    for (size_t i = 0; i < stride; i += hn::Lanes(tag)) {
        const auto some = hn::LoadU(tag, bytes + i);
        const auto nearest = hn::Clamp(some, hn::Set(tag, low), hn::Set(tag, high));
        bits |= hn::BitsFromMask(tag, hn::Eq(some, nearest)) << i;
    }
    return bits;
}

/// A bit for each of the 64 bytes at `at` that is `wanted`.
HWY_INLINE uint64_t matches(const char* at, char wanted)
{
    const hn::CappedTag<uint8_t, stride> tag;
    const auto pattern = hn::Set(tag, static_cast<uint8_t>(wanted));
    const auto* bytes = reinterpret_cast<const uint8_t*>(at);
    uint64_t bits = 0;
    HWY_UNROLL(4)
    for (size_t i = 0; i < stride; i += hn::Lanes(tag))
        bits |= hn::BitsFromMask(tag, hn::Eq(hn::LoadU(tag, bytes + i), pattern)) << i;
    return bits;
}

HWY_INLINE uint64_t firstBits(size_t count)
{
    return count >= stride ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

/// The bytes that follow an escape which is not itself escaped. `carry` links the strides.
HWY_INLINE uint64_t escapedBy(uint64_t escapes, uint64_t& carry)
{
    uint64_t escaped = carry;
    carry = 0;
    for (escapes &= ~escaped; escapes != 0;) {
        const uint64_t bit = escapes & -escapes;
        escaped |= bit << 1;
        carry = bit >> 63;
        escapes &= ~(bit | bit << 1);
    }
    return escaped;
}

/// Writes up to 11 items too many, so that the usual stride takes no branch that depends on it.
HWY_INLINE void writePositions(uint64_t bits, int32_t base, int32_t* out)
{
    do {
        HWY_UNROLL(12)
        for (int i = 0; i < 12; ++i, bits &= bits - 1)
            *out++ = base + std::countr_zero(bits);
    } while (bits != 0);
}

int64_t countLinesIn(std::string_view text)
{
    int64_t lines = 0;
    uint64_t carry = 0;
    for (size_t at = 0; at < text.size(); at += stride) {
        const uint64_t returns = matches(text.data() + at, '\r');
        const uint64_t loneFeeds = matches(text.data() + at, '\n') & ~(returns << 1 | carry);
        carry = returns >> 63;
        lines += std::popcount((returns | loneFeeds) & firstBits(text.size() - at));
    }
    return lines;
}

int64_t markFieldsIn(std::string_view text, char delimiter, std::optional<char> escape,
                     int32_t* marks, Line* lines)
{
    Line* line = lines;
    int32_t before = 0;
    int32_t count = 1;
    uint64_t returnCarry = 0;
    uint64_t escapeCarry = 0;
    marks[0] = -1;
    for (size_t at = 0; at < text.size(); at += stride) {
        const char* bytes = text.data() + at;
        const uint64_t inside = firstBits(text.size() - at);
        const uint64_t returns = matches(bytes, '\r');
        const uint64_t feeds = matches(bytes, '\n');
        const uint64_t secondHalves = feeds & (returns << 1 | returnCarry);
        returnCarry = returns >> 63;
        uint64_t delimiters = matches(bytes, delimiter);
        if (escape)
            delimiters &= ~escapedBy(matches(bytes, *escape), escapeCarry);
        const uint64_t all = (delimiters | returns | feeds) & inside;
        writePositions(all, static_cast<int32_t>(at), marks + count);
        // Two at a time, whether or not they are there, for the same reason as in writePositions().
        for (uint64_t ends = (returns | feeds) & inside; ends != 0;) {
            HWY_UNROLL(2)
            for (int i = 0; i < 2; ++i, ends &= ends - 1) {
                const uint64_t bit = ends & -ends;
                const int32_t mark = count + std::popcount(all & (bit - 1));
                *line = {before, mark};
                line += (bit & ~secondHalves) != 0 ? 1 : 0;
                before += (mark - before) & -static_cast<int32_t>(bit != 0);
            }
        }
        count += std::popcount(all);
    }
    return line - lines;
}

void markNonDigitsIn(std::string_view text, uint64_t* bits)
{
    for (size_t at = 0; at < text.size(); at += stride)
        *bits++ = ~within(text.data() + at, '0', '9');
}

} // namespace bucketscope::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bucketscope::scan {

HWY_EXPORT(countLinesIn);
HWY_EXPORT(markFieldsIn);
HWY_EXPORT(markNonDigitsIn);

std::vector<uint64_t> markNonDigits(std::string_view text)
{
    std::vector<uint64_t> bits(text.size() / 64 + 2);
    HWY_DYNAMIC_DISPATCH(markNonDigitsIn)(text, bits.data());
    return bits;
}

int64_t countLines(std::string_view text)
{
    return HWY_DYNAMIC_DISPATCH(countLinesIn)(text);
}

int64_t markFields(std::string_view text, char delimiter, std::optional<char> escape,
                   int32_t* marks, Line* lines)
{
    return HWY_DYNAMIC_DISPATCH(markFieldsIn)(text, delimiter, escape, marks, lines);
}

} // namespace bucketscope::scan
#endif
