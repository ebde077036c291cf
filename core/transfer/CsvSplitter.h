#pragma once

#include "core/formats/ParseFields.h"

#include <array>

namespace bucketscope::transfer {

struct Dialect {
    char separator = ',';
    /// Blanks around fields belong to the separator, as in `a, b, "c"`.
    bool padded = false;
};

/// For a field that was cut from the text that starts at `text`.
inline bool wasQuoted(Field field, const char* text)
{
    return !isNull(field) && field.data() > text && *(field.data() - 1) == '"';
}

/// Finds each next one of three bytes in a text, from a bit mask of 64 bytes at a time. A search
/// of its own for each short field would cost more than the field.
class ByteFinder {
public:
    ByteFinder(std::string_view text, std::array<char, 3> wanted);

    /// How far it is from `from` to the next, or to the text's end. `from` never goes back.
    size_t distance(const char* from);

private:
    void mark(const char* window);

    std::array<char, 3> m_wanted;
    const char* m_end;
    const char* m_window = nullptr;
    uint64_t m_found = 0;
};

/// Cuts text into the records and fields of RFC 4180. A line ends in LF, CRLF or CR.
///
/// Arrow's parser does not fit here: it lets a quote that is never closed swallow the rest of the
/// file, drops the quotes of `"Big" Joe`, and cannot say where in the file a value was.
class CsvSplitter {
public:
    enum class Fault { None, UnclosedQuote, StrayQuote };

    /// Doubled quotes are undone in place, and fields point into `text`.
    CsvSplitter(std::span<char> text, Dialect dialect);

    /// Appends the next record's fields. An empty one is NULL unless it was quoted. False at the
    /// end of the text, or at a fault.
    bool next(std::vector<Field>& fields);
    /// Of the next record, or of the faulty field.
    const char* position() const { return m_at; }
    Fault fault() const { return m_fault; }
    bool wasQuoted(Field field) const { return transfer::wasQuoted(field, m_begin); }

private:
    Field plainField();
    Field quotedField();

    const char* m_begin;
    char* m_at;
    char* m_end;
    Dialect m_dialect;
    Fault m_fault = Fault::None;
    ByteFinder m_stops;
    ByteFinder m_quotes;
};

/// The length of the whole records at the start of `text`, which more text follows.
size_t wholeRecordBytes(std::string_view text, Dialect dialect);

/// Without the spaces and tabs around it.
inline std::string_view unpadded(std::string_view text)
{
    while (!text.empty() && (text.front() == ' ' || text.front() == '\t'))
        text.remove_prefix(1);
    while (!text.empty() && (text.back() == ' ' || text.back() == '\t'))
        text.remove_suffix(1);
    return text;
}

inline bool isBlank(Field field)
{
    return unpadded(field).empty();
}

} // namespace bucketscope::transfer
