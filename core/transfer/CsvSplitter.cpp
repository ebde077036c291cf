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
uint64_t stopsIn(const char* window, char separator)
{
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::Full128<uint8_t> tag;
    uint64_t stops = 0;
    for (ptrdiff_t i = 0; i < windowBytes; i += 16) {
        const auto bytes = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(window + i));
        const auto is = [&](char c) {
            return hn::Eq(bytes, hn::Set(tag, static_cast<uint8_t>(c)));
        };
        stops |= hn::BitsFromMask(tag, hn::Or(is(separator), hn::Or(is('\n'), is('\r')))) << i;
    }
    return stops;
}

/// The quote that closes the one at `open`.
size_t closingQuote(std::string_view text, size_t open)
{
    size_t close = text.find('"', open + 1);
    while (close != npos && close + 1 < text.size() && text[close + 1] == '"')
        close = text.find('"', close + 2);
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

CsvSplitter::CsvSplitter(std::span<char> text, Dialect dialect)
    : m_begin(text.data()), m_at(text.data()), m_end(m_at + text.size()), m_dialect(dialect)
{
    markStops(m_at);
}

void CsvSplitter::markStops(char* window)
{
    m_window = window;
    if (m_end - window >= windowBytes) {
        m_stops = stopsIn(window, m_dialect.separator);
        return;
    }
    std::array<char, windowBytes> last{};
    *std::copy(window, m_end, last.begin()) = '\n';
    m_stops = stopsIn(last.data(), m_dialect.separator);
}

inline char* CsvSplitter::findStop(char* from)
{
    while (from - m_window >= windowBytes || m_stops >> (from - m_window) == 0) {
        from = std::max(from, m_window + windowBytes);
        markStops(from);
    }
    return from + std::countr_zero(m_stops >> (from - m_window));
}

inline Field CsvSplitter::plainField()
{
    const char* start = m_at;
    m_at = findStop(m_at);
    const Field field = m_dialect.padded ? unpadded({start, m_at}) : Field(start, m_at);
    return field.empty() ? Field() : field;
}

Field CsvSplitter::quotedField()
{
    const size_t close = closingQuote({m_at, m_end}, 0);
    if (close == npos) {
        m_fault = Fault::UnclosedQuote;
        return {};
    }
    char* first = m_at + 1;
    char* last = m_at + close;
    char* stop = findStop(last + 1);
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
    auto* out = static_cast<char*>(std::memchr(first, '"', last - first));
    if (!out)
        return {first, last};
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
    for (size_t at = text.find('"'); at != npos; at = at == npos ? at : text.find('"', at + 1)) {
        if (startsField(text, at, dialect)) {
            const size_t open = std::exchange(at, closingQuote(text, at));
            quoted.emplace_back(open, at);
        }
    }
    size_t end = text.find_last_of("\r\n");
    for (; end != npos && !quoted.empty() && end < quoted.back().second; quoted.pop_back()) {
        if (end > quoted.back().first)
            end = text.find_last_of("\r\n", quoted.back().first);
    }
    return end + 1;
}

} // namespace bucketscope::transfer
