#include "core/transfer/CsvText.h"

#include "core/base/Text.h"
#include "core/transfer/ImportChoice.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>
#include <arrow/util/utf8.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace bucketscope::transfer {
namespace {

constexpr int64_t stepBytes = 1 << 20;

/// Turns text of a named encoding into UTF-8, a part at a time.
class Decoder {
public:
    explicit Decoder(const std::string& encoding)
        : m_encoding(encoding), m_source(ucnv_open(encoding.c_str(), &m_error)),
          m_target(ucnv_open("UTF-8", &m_error))
    {
        ucnv_setToUCallBack(m_source.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                            &m_error);
    }

    bool isKnown() const { return U_SUCCESS(m_error) && !m_encoding.empty(); }
    bool isUtf8() const { return ucnv_getType(m_source.getAlias()) == UCNV_UTF8; }

    /// Empty `bytes` mark the end.
    Status decode(std::string_view bytes, std::string& text)
    {
        text.resize(4 * bytes.size() + 4 * m_pivot.size());
        char* out = text.data();
        const char* in = bytes.empty() ? "" : bytes.data();
        ucnv_convertEx(m_target.getAlias(), m_source.getAlias(), &out, out + text.size(), &in,
                       in + bytes.size(), m_pivot.data(), &m_pivotRead, &m_pivotWritten,
                       m_pivot.data() + m_pivot.size(), false, bytes.empty(), &m_error);
        text.resize(out - text.data());
        m_line += std::ranges::count(text, '\n');
        if (U_SUCCESS(m_error))
            return Status::OK();
        return asking(
            ImportChoice::Encoding,
            fail("Line {} is not valid {}. Choose another encoding.", m_line, m_encoding));
    }

private:
    std::string m_encoding;
    UErrorCode m_error = U_ZERO_ERROR;
    icu::LocalUConverterPointer m_source;
    icu::LocalUConverterPointer m_target;
    std::array<UChar, 1024> m_pivot{};
    UChar* m_pivotRead = m_pivot.data();
    UChar* m_pivotWritten = m_pivot.data();
    int64_t m_line = 1;
};

Status checkIsFile(const Entry& entry, const std::string& path)
{
    std::error_code ignored;
    if (std::filesystem::is_other(path, ignored))
        return fail("This is a pipe or a device. Save the text to a file, and import that.");
    if (!entry.exists())
        return fail("There is no such file");
    return entry.isFolder() ? fail("This is a folder. Name a file in it.") : Status::OK();
}

Status refuseOtherFormats(std::string_view start)
{
    using namespace std::string_view_literals;
    if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0"))
        return fail("This is a workbook or a zip archive. Save the sheet as CSV, or unpack it.");
    if (start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("\xFD\x37zXZ\0"sv) ||
        (start.starts_with("BZh") &&
         start.substr(std::min<size_t>(4, start.size())).starts_with("1AY&")))
        return fail("This file is compressed, but not with gzip. Unpack it first.");
    return Status::OK();
}

/// Real text does not shrink so far, and a small file must not be able to fill the disk.
Status checkGrowth(int64_t packed, int64_t unpacked)
{
    constexpr int64_t alwaysFine = 256 << 20;
    constexpr int64_t mostGrowth = 500;
    if (unpacked <= alwaysFine || unpacked / mostGrowth <= packed)
        return Status::OK();
    return fail("It unpacks to more than {}, and to more than {} times its size. If that is as it "
                "should be, unpack it first.",
                formatBytes(alwaysFine), mostGrowth);
}

/// Replaces `file` with a scratch file of UTF-8, and returns the size of that.
Result<int64_t> unpack(Storage& storage, std::shared_ptr<arrow::io::RandomAccessFile>& file,
                       bool isGzip, Decoder& decoder, int64_t wantedBytes, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const auto codec, arrow::util::Codec::Create(arrow::Compression::GZIP));
    ARROW_ASSIGN_OR_RAISE(const int64_t size, file->GetSize());
    ARROW_ASSIGN_OR_RAISE(const auto raw, arrow::io::RandomAccessFile::GetStream(file, 0, size));
    std::shared_ptr<arrow::io::InputStream> input = raw;
    if (isGzip) {
        ARROW_ASSIGN_OR_RAISE(input, arrow::io::CompressedInputStream::Make(codec.get(), raw));
    }
    ARROW_ASSIGN_OR_RAISE(const Storage::Scratch scratch, storage.openScratch());
    job.progress->begin(isGzip ? "Unpacking" : "Decoding", size);
    std::string decoded;
    int64_t written = 0;
    while (written < wantedBytes) {
        ARROW_RETURN_NOT_OK(job.check());
        ARROW_ASSIGN_OR_RAISE(
            const auto bytes,
            about(isGzip ? "The gzip data is damaged" : "Cannot read", input->Read(stepBytes)));
        std::string_view text(*bytes);
        if (!decoder.isUtf8()) {
            ARROW_RETURN_NOT_OK(decoder.decode(text, decoded));
            text = decoded;
        }
        ARROW_RETURN_NOT_OK(about("No room to unpack it in TMPDIR", scratch.output->Write(text)));
        written += std::ssize(text);
        ARROW_RETURN_NOT_OK(checkGrowth(size, written));
        job.progress->advance(raw->Tell().ValueOr(0) - job.progress->state().done);
        if (bytes->size() == 0)
            break;
    }
    ARROW_RETURN_NOT_OK(scratch.output->Close());
    file = scratch.input;
    return written;
}

} // namespace

Result<std::shared_ptr<CsvText>> CsvText::open(Storage& storage, const std::string& path,
                                               const std::string& encoding, int64_t wantedBytes,
                                               const Job& job)
{
    arrow::util::InitializeUTF8();
    Decoder decoder(encoding);
    if (!decoder.isKnown())
        return fail("There is no encoding named '{}'. Try windows-1252 or UTF-16.", encoding);
    ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(absolutePath(path)));
    ARROW_RETURN_NOT_OK(checkIsFile(entry, path));

    auto text = std::make_shared<CsvText>();
    text->m_size = text->m_fileBytes = entry.bytes;
    ARROW_ASSIGN_OR_RAISE(text->m_file, storage.openRead(entry.path));
    ARROW_ASSIGN_OR_RAISE(const auto start, text->read(0, 16));
    ARROW_RETURN_NOT_OK(refuseOtherFormats(std::string_view(*start)));
    const bool isGzip = std::string_view(*start).starts_with("\x1F\x8B");
    if (isGzip || !decoder.isUtf8()) {
        ARROW_ASSIGN_OR_RAISE(text->m_size,
                              unpack(storage, text->m_file, isGzip, decoder, wantedBytes, job));
        text->m_isWhole = text->m_size < wantedBytes;
    }
    return text;
}

Result<std::shared_ptr<arrow::Buffer>> CsvText::read(int64_t offset, int64_t bytes) const
{
    bytes = std::min(bytes, m_size - offset);
    ARROW_ASSIGN_OR_RAISE(auto buffer, m_file->ReadAt(offset, bytes));
    if (buffer->size() < bytes)
        return Status::IOError("The file shrank while it was being read");
    return buffer;
}

int64_t CsvText::lineAt(int64_t offset) const
{
    const std::scoped_lock lock(m_mutex);
    auto [position, line] = std::pair<int64_t, int64_t>(*std::prev(m_lines.upper_bound(offset)));
    while (position < offset) {
        const auto step = static_cast<size_t>(std::min(stepBytes, offset - position));
        const auto buffer = read(position, step + 1);
        if (!buffer.ok())
            break;
        const std::string_view bytes(**buffer);
        for (size_t i = bytes.find('\n'); i < step; i = bytes.find('\n', i + 1))
            ++line;
        for (size_t i = bytes.find('\r'); i < step; i = bytes.find('\r', i + 1))
            line += bytes.substr(i).starts_with("\r\n") ? 0 : 1;
        position += step;
        m_lines[position] = line;
    }
    return line;
}

Status CsvText::checkEncoding(std::string_view bytes, int64_t offset) const
{
    // UTF-16 is full of zero bytes, which are valid UTF-8.
    const bool isWide = offset == 0 && bytes.substr(0, 2).find('\0') != std::string_view::npos;
    if (!isWide && arrow::util::ValidateUTF8(bytes))
        return Status::OK();
    while (!isWide) {
        const std::string_view line(bytes.begin(),
                                    std::ranges::find_first_of(bytes, std::array{'\r', '\n'}));
        if (!arrow::util::ValidateUTF8(line))
            break;
        offset += std::ssize(line) + 1;
        bytes.remove_prefix(line.size() + 1);
    }
    return asking(ImportChoice::Encoding,
                  fail("Line {} is not valid UTF-8. Choose the file's encoding: Excel writes "
                       "windows-1252 in the West, and UTF-16 for Unicode text.",
                       lineAt(offset)));
}

} // namespace bucketscope::transfer
