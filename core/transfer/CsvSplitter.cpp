#include "core/transfer/CsvSplitter.h"

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace bucketscope::transfer {
namespace {

constexpr ptrdiff_t windowBytes = 64;
constexpr size_t npos = std::string_view::npos;

/// On the vectors that every processor of the architecture has: wider ones gain nothing here.
uint64_t foundIn(const char* window, std::array<char, 3> wanted)
{
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::Full128<uint8_t> tag;
    uint64_t stops = 0;
    for (ptrdiff_t i = 0; i < windowBytes; i += 16) {
        const auto bytes = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(window + i));
        const auto is = [&](char c) {
            return hn::Eq(bytes, hn::Set(tag, static_cast<uint8_t>(c)));
        };
        stops |= hn::BitsFromMask(tag, hn::Or(is(wanted[0]), hn::Or(is(wanted[1]), is(wanted[2]))))
                 << i;
    }
    return stops;
}

constexpr std::array quote = {'"', '"', '"'};

/// The position of the quote that closes the one at `open`, or the text's size.
size_t closingQuote(ByteFinder& quotes, std::string_view text, size_t open, bool& hasDoubled)
{
    size_t close = open + 1 + quotes.distance(text.data() + open + 1);
    for (; close + 1 < text.size() && text[close + 1] == '"'; hasDoubled = true)
        close += 2 + quotes.distance(text.data() + close + 2);
    return close;
}

bool startsField(std::string_view text, size_t position, Dialect dialect)
{
    while (dialect.padded && position > 0 && text[position - 1] == ' ')
        --position;
    const char before = position == 0 ? '\n' : text[position - 1];
    return before == dialect.separator || before == '\n' || before == '\r';
}

} // namespace

ByteFinder::ByteFinder(std::string_view text, std::array<char, 3> wanted)
    : m_wanted(wanted), m_end(text.data() + text.size())
{
    mark(text.data());
}

void ByteFinder::mark(const char* window)
{
    m_window = window;
    if (m_end - window >= windowBytes) {
        m_found = foundIn(window, m_wanted);
        return;
    }
    std::array<char, windowBytes> last{};
    *std::copy(window, m_end, last.begin()) = m_wanted[0];
    m_found = foundIn(last.data(), m_wanted);
}

inline size_t ByteFinder::distance(const char* from)
{
    const char* at = from;
    while (at - m_window >= windowBytes || m_found >> (at - m_window) == 0) {
        at = std::max(at, m_window + windowBytes);
        mark(at);
    }
    return at - from + std::countr_zero(m_found >> (at - m_window));
}

CsvSplitter::CsvSplitter(std::span<char> text, Dialect dialect)
    : m_begin(text.data()), m_at(text.data()), m_end(m_at + text.size()), m_dialect(dialect),
      m_stops({m_at, m_end}, {dialect.separator, '\n', '\r'}), m_quotes({m_at, m_end}, quote)
{
}

inline Field CsvSplitter::plainField()
{
    const char* start = m_at;
    m_at += m_stops.distance(m_at);
    const Field field = m_dialect.padded ? unpadded({start, m_at}) : Field(start, m_at);
    return field.empty() ? Field() : field;
}

Field CsvSplitter::quotedField()
{
    bool hasDoubled = false;
    const size_t close = closingQuote(m_quotes, {m_at, m_end}, 0, hasDoubled);
    if (m_at + close == m_end) {
        m_fault = Fault::UnclosedQuote;
        return {};
    }
    char* first = m_at + 1;
    char* last = m_at + close;
    char* stop = last + 1 + m_stops.distance(last + 1);
    if (!isBlank({last + 1, stop})) {
        // In `"Big" Joe` the quotes are text. Anything wilder has no one meaning.
        const std::array stops = {m_dialect.separator, '\n', '\r', '\\'};
        if (std::find_first_of(first, last, stops.begin(), stops.end()) != last) {
            m_fault = Fault::StrayQuote;
            return {};
        }
        return {std::exchange(m_at, stop), stop};
    }
    m_at = stop;
    if (!hasDoubled)
        return {first, last};
    char* out = first;
    for (const char* in = out; in != last; in += *in == '"' ? 2 : 1)
        *out++ = *in;
    return {first, out};
}

bool CsvSplitter::next(std::vector<Field>& fields)
{
    if (m_at == m_end)
        return false;
    while (true) {
        while (m_dialect.padded && m_at != m_end && *m_at == ' ')
            ++m_at;
        if (m_at != m_end && *m_at == '"') {
            fields.push_back(quotedField());
            if (m_fault != Fault::None)
                return false;
        } else {
            fields.push_back(plainField());
        }
        if (m_at == m_end)
            return true;
        if (const char stop = *m_at++; stop != m_dialect.separator) {
            m_at += stop == '\r' && m_at != m_end && *m_at == '\n' ? 1 : 0;
            return true;
        }
    }
}

size_t wholeRecordBytes(std::string_view text, Dialect dialect)
{
    if (text.ends_with('\r')) // Its LF may follow.
        text.remove_suffix(1);
    // A line end counts only outside quotes, so each try that lands inside backs off before them.
    std::vector<std::pair<size_t, size_t>> quoted;
    ByteFinder quotes(text, quote);
    bool ignored = false;
    for (size_t at = quotes.distance(text.data()); at < text.size();) {
        if (startsField(text, at, dialect)) {
            const size_t open = std::exchange(at, closingQuote(quotes, text, at, ignored));
            quoted.emplace_back(open, at);
        }
        at += at < text.size() ? 1 + quotes.distance(text.data() + at + 1) : 0;
    }
    size_t end = text.find_last_of("\r\n");
    for (; end != npos && !quoted.empty() && end < quoted.back().second; quoted.pop_back()) {
        if (end > quoted.back().first)
            end = text.find_last_of("\r\n", quoted.back().first);
    }
    return end + 1;
}

} // namespace bucketscope::transfer
