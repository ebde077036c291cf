#include "core/formats/text/Lines.h"

#include "core/base/Text.h"
#include "core/formats/text/Scan.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>

#include <algorithm>

namespace bucketscope {
namespace {

constexpr std::string_view lineEnds = "\r\n";
constexpr size_t npos = std::string_view::npos;
constexpr int64_t probeBytes = 1024;

struct Packing {
    std::string_view extension;
    std::optional<arrow::Compression::type> codec; ///< None for those that cannot be read.
};

// Arrow's gzip reader takes the zlib framing of .deflate too.
constexpr auto packings = std::to_array<Packing>({{".gz", arrow::Compression::GZIP},
                                                  {".deflate", arrow::Compression::GZIP},
                                                  {".bz2", arrow::Compression::BZ2},
                                                  {".zst", arrow::Compression::ZSTD},
                                                  {".zstd", arrow::Compression::ZSTD},
                                                  {".snappy"},
                                                  {".lz4"},
                                                  {".lzo"},
                                                  {".lzo_deflate"},
                                                  {".br"},
                                                  {".xz"},
                                                  {".zip"}});

const Packing* packingOf(std::string_view path)
{
    const std::string extension = lowerCase(path.substr(std::min(path.rfind('.'), path.size())));
    const auto* found = std::ranges::find(packings, extension, &Packing::extension);
    return found == packings.end() ? nullptr : found;
}

/// Just past the first line end, or npos.
size_t afterFirstLine(std::string_view text)
{
    const size_t end = text.find_first_of(lineEnds);
    return end == npos ? npos : end + (text.substr(end).starts_with(lineEnds) ? 2 : 1);
}

/// The lines that are sure to be whole: a CR at the very end may be half of a CRLF.
std::string_view wholeLines(std::string_view text)
{
    if (text.ends_with('\r'))
        text.remove_suffix(1);
    return text.substr(0, text.find_last_of(lineEnds) + 1);
}

std::string_view withoutLastLines(std::string_view text, int count)
{
    for (; count > 0 && !text.empty(); --count) {
        text.remove_suffix(text.ends_with(lineEnds) ? 2 : 1);
        text = text.substr(0, text.find_last_of(lineEnds) + 1);
    }
    return text;
}

} // namespace

Status lineTooLong()
{
    return fail("A line of text may be at most {}, and one is longer. Check that the table's "
                "format is right, or store such values as Parquet",
                formatBytes(maxLineBytes));
}

bool isCompressedName(std::string_view path)
{
    return packingOf(path) != nullptr;
}

Result<InputPtr> unpacked(const FilePtr& file, std::string_view path)
{
    const Packing* packing = packingOf(path);
    if (!packing)
        return file;
    if (!packing->codec)
        return fail("Text compressed as {} is not supported. Unpack it, or use .gz, .bz2, .zst or "
                    ".deflate",
                    packing->extension);
    ARROW_ASSIGN_OR_RAISE(const auto codec, arrow::util::Codec::Create(*packing->codec));
    return arrow::io::CompressedInputStream::Make(codec.get(), file);
}

Result<int64_t> nextLineStart(const FilePtr& file, int64_t position, int64_t end)
{
    const int64_t from = position - 1;
    for (int64_t size = probeBytes; size <= 2 * maxLineBytes; size *= 2) {
        ARROW_ASSIGN_OR_RAISE(const auto bytes, file->ReadAt(from, std::min(size, end - from)));
        const std::string_view text(*bytes);
        if (const size_t start = afterFirstLine(text); start < text.size())
            return from + static_cast<int64_t>(start);
        if (from + size >= end)
            return end;
    }
    return lineTooLong();
}

Result<int64_t> startOfLastLines(const FilePtr& file, int64_t begin, int64_t end, int count)
{
    for (int64_t size = probeBytes; size <= 2 * maxLineBytes; size *= 2) {
        const int64_t from = std::max(begin, end - size);
        ARROW_ASSIGN_OR_RAISE(const auto bytes, file->ReadAt(from, end - from));
        const std::string_view kept = withoutLastLines(std::string_view(*bytes), count);
        if (!kept.empty() || from == begin)
            return from + std::ssize(kept);
    }
    return lineTooLong();
}

LineReader::LineReader(InputPtr input, const Options& options)
    : m_input(std::move(input)), m_options(options)
{
}

std::string_view LineReader::pending() const
{
    return {m_buffer->data_as<char>() + m_begin, static_cast<size_t>(m_end - m_begin)};
}

void LineReader::drop(size_t bytes)
{
    m_begin += static_cast<int64_t>(bytes);
    m_position += static_cast<int64_t>(bytes);
}

Status LineReader::fill()
{
    const int64_t kept = m_end - m_begin;
    if (kept > maxLineBytes + 1)
        return lineTooLong();
    const int64_t wanted = std::min(std::max(m_options.runBytes, kept), maxLineBytes + 2 - kept);
    if (!m_buffer) {
        ARROW_ASSIGN_OR_RAISE(m_buffer, arrow::AllocateResizableBuffer(0));
    }
    // The read lands on a cache line. On AMD's processors the kernel copies at a quarter of its
    // speed to an address that lies just a few bytes further into its page than the source.
    constexpr int64_t cacheLine = 64;
    const int64_t landing = (kept + cacheLine - 1) / cacheLine * cacheLine;
    if (m_buffer->size() < landing + wanted + 1 + scan::padding)
        ARROW_RETURN_NOT_OK(m_buffer->Resize(landing + wanted + probeBytes));
    char* bytes = m_buffer->mutable_data_as<char>();
    std::memmove(bytes + landing - kept, bytes + m_begin, kept);
    ARROW_ASSIGN_OR_RAISE(const int64_t got, m_input->Read(wanted, bytes + landing));
    m_begin = landing - kept;
    m_end = landing + got;
    m_atEnd = got < wanted;
    if (std::exchange(m_options.startsFile, false) && pending().starts_with(byteOrderMark))
        drop(byteOrderMark.size());
    if (m_atEnd && !pending().empty() && !pending().ends_with('\n'))
        bytes[m_end++] = '\n';
    std::memset(bytes + m_end, 0, scan::padding);
    return Status::OK();
}

Result<std::string_view> LineReader::next()
{
    drop(std::exchange(m_given, 0));
    while (!m_atEnd && m_given == 0) {
        ARROW_RETURN_NOT_OK(fill());
        std::string_view lines = wholeLines(pending());
        for (; m_options.headerLines > 0 && !lines.empty(); --m_options.headerLines) {
            const size_t length = afterFirstLine(lines);
            lines.remove_prefix(length);
            drop(length);
        }
        m_given = withoutLastLines(lines, m_options.footerLines).size();
    }
    return pending().substr(0, m_given);
}

} // namespace bucketscope
