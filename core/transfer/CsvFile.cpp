#include "core/transfer/CsvFile.h"

#include "core/base/Text.h"
#include "core/formats/ParseValue.h"
#include "core/transfer/ImportChoice.h"

#include <arrow/buffer.h>

#include <algorithm>

namespace bucketscope::transfer {
namespace {

constexpr int64_t headBytes = 1 << 20;
/// A few blocks are read ahead, and they must last while a row group is being written.
constexpr int64_t blockBytes = 6 << 20;
constexpr int64_t longestRow = 64 << 20;

/// Whole records.
struct Block {
    std::shared_ptr<arrow::Buffer> bytes;
    int64_t offset = 0;
};

/// The records from `offset` that end by `limit`.
Result<Block> readBlock(const CsvFile& file, int64_t offset, int64_t limit)
{
    ARROW_ASSIGN_OR_RAISE(auto bytes, file.text().read(offset, limit - offset));
    if (!bytes->is_mutable()) {
        ARROW_ASSIGN_OR_RAISE(bytes, bytes->CopySlice(0, bytes->size()));
    }
    if (limit >= file.text().size())
        return Block{std::move(bytes), offset};
    const size_t whole = wholeRecordBytes(std::string_view(*bytes), file.layout().dialect);
    if (whole == 0 && bytes->size() > longestRow) {
        return fail("The row at line {} is longer than {}. Is a quote in it never closed?",
                    file.text().lineAt(offset), formatBytes(longestRow));
    }
    return Block{arrow::SliceMutableBuffer(bytes, 0, static_cast<int64_t>(whole)), offset};
}

/// Only the text before a line end tells whether it is inside quotes, so blocks are cut one after
/// another. That is little work beside splitting them, which any thread then does.
class BlockCutter {
public:
    explicit BlockCutter(const CsvFile& file) : m_file(file), m_offset(file.layout().dataOffset) {}

    int64_t count() const { return (m_file.text().size() - start() + blockBytes - 1) / blockBytes; }

    /// Each number once, in any order.
    Result<Block> take(int64_t number)
    {
        const std::scoped_lock lock(m_mutex);
        while (m_cutCount <= number) {
            ARROW_ASSIGN_OR_RAISE(
                Block block, readBlock(m_file, m_offset, start() + (m_cutCount + 1) * blockBytes));
            m_offset += block.bytes->size();
            m_waiting[m_cutCount++] = std::move(block);
        }
        return std::move(m_waiting.extract(number).mapped());
    }

private:
    int64_t start() const { return m_file.layout().dataOffset; }

    const CsvFile& m_file;
    std::mutex m_mutex; ///< Guards all that follows.
    int64_t m_offset;
    int64_t m_cutCount = 0;
    std::map<int64_t, Block> m_waiting;
};

Result<int64_t> findBlankTail(const CsvText& text)
{
    for (int64_t end = text.size(); end > 0; end -= headBytes) {
        const int64_t start = std::max<int64_t>(end - headBytes, 0);
        ARROW_ASSIGN_OR_RAISE(const auto bytes, text.read(start, end - start));
        const size_t last = std::string_view(*bytes).find_last_not_of(" \t\r\n");
        if (last != std::string_view::npos)
            return start + static_cast<int64_t>(last) + 1;
    }
    return 0;
}

bool namesATotal(std::span<const Field> record)
{
    const auto label = std::ranges::find_if_not(record, isBlank);
    const std::string word = label == record.end() ? "" : lowerCase(unpadded(label->substr(0, 20)));
    return word.starts_with("total") || word.starts_with("grand total") || word == "sum";
}

/// Turns a block into columns of fields, a batch at a time.
class BlockReader {
public:
    BlockReader(const CsvFile& file, Block block, PassReport& report)
        : m_file(file), m_block(std::move(block)), m_report(report),
          m_width(file.layout().headings.size()),
          m_splitter(m_block.bytes->mutable_span_as<char>(), file.layout().dialect)
    {
    }

    /// What `use` makes of the next rows, or null at the end.
    Result<Batch> next(const FieldConsumer& use)
    {
        if (m_splitter.position() == text())
            ARROW_RETURN_NOT_OK(
                m_file.text().checkEncoding(std::string_view(*m_block.bytes), m_block.offset));
        // Kept between blocks, since fresh memory costs as much as the splitting.
        thread_local std::vector<Field> fields;
        thread_local std::vector<Field> byColumn;
        while (true) {
            fields.clear();
            ARROW_RETURN_NOT_OK(split(fields));
            if (fields.empty())
                return Batch();
            ARROW_ASSIGN_OR_RAISE(Batch batch, use(transposed(fields, byColumn)));
            if (batch)
                return batch;
        }
    }

private:
    const char* text() const { return m_block.bytes->data_as<char>(); }
    int64_t offsetOf(const char* place) const { return m_block.offset + (place - text()); }

    Status split(std::vector<Field>& fields)
    {
        while (fields.size() < batchRows * m_width) {
            const size_t first = fields.size();
            const char* start = m_splitter.position();
            if (!m_splitter.next(fields))
                break;
            const auto record = std::span(fields).subspan(first);
            if (isEmptyRow(record, start)) {
                fields.resize(first);
                continue;
            }
            if (record.size() != m_width) {
                ARROW_RETURN_NOT_OK(checkWidth(record, start));
                fields.resize(first + m_width);
            }
        }
        ARROW_RETURN_NOT_OK(checkQuotes());
        markNulls(fields);
        return Status::OK();
    }

    bool isEmptyRow(std::span<const Field> record, const char* start)
    {
        if (!std::ranges::all_of(record, isBlank))
            return false;
        if (record.size() == 1 && m_width > 1)
            return true;
        const CsvLayout& layout = m_file.layout();
        const auto isText = [this](Field field) { return m_splitter.wasQuoted(field); };
        if (m_file.options().keepEmptyRows || layout.isExactExport ||
            ((layout.quotesSparingly || m_width == 1) && std::ranges::any_of(record, isText)))
            return false;
        // Among the values of a lone column, a blank line is the only way to write NULL.
        if (m_width == 1 && isNull(record[0]) && offsetOf(start) < m_file.blankTailOffset()) {
            ++m_report.nullLines;
            return false;
        }
        ++m_report.emptyRows;
        return true;
    }

    Status checkWidth(std::span<const Field> record, const char* start) const
    {
        const bool isLong = record.size() > m_width;
        if (isLong && record.size() <= m_file.layout().widestRow &&
            std::ranges::all_of(record.subspan(m_width), isBlank))
            return Status::OK();
        const int64_t offset = offsetOf(start);
        ARROW_ASSIGN_OR_RAISE(const auto row,
                              m_file.text().read(offset, m_splitter.position() - start));
        const int64_t line = m_file.text().lineAt(offset);
        const int64_t firstLine = m_file.text().lineAt(m_file.layout().tableOffset);
        const std::string fault =
            fmt::format("Line {} has {}, but line {} has {}. It reads {}. {}", line,
                        counted(std::ssize(record), "field"), firstLine, m_width,
                        excerpt(trimmed(std::string_view(*row))),
                        isLong ? "Put quotes around a value that holds the separator."
                               : "Add the missing separators, or delete the line.");
        constexpr int64_t longestTitle = 30;
        if (line - firstLine > longestTitle)
            return fail("{}", fault);
        return asking(ImportChoice::SkipLines,
                      fail("{} If the first lines are a title, say how many.", fault));
    }

    Status checkQuotes() const
    {
        if (m_splitter.fault() == CsvSplitter::Fault::None)
            return Status::OK();
        return fail(
            "Line {} has a quote that {}. Inside a quoted value, write a quote twice (\"\").",
            m_file.text().lineAt(offsetOf(m_splitter.position())),
            m_splitter.fault() == CsvSplitter::Fault::UnclosedQuote
                ? "is never closed"
                : "closes in the middle of a value");
    }

    void markNulls(std::vector<Field>& fields) const
    {
        const bool quotedIsText = m_file.layout().quotesSparingly;
        for (const std::string& word : m_file.options().nullTexts) {
            for (Field& field : fields) {
                if (field == word && !(quotedIsText && m_splitter.wasQuoted(field)))
                    field = Field();
            }
        }
    }

    std::vector<FieldColumn> transposed(const std::vector<Field>& fields,
                                        std::vector<Field>& byColumn) const
    {
        const size_t rows = fields.size() / m_width;
        byColumn.resize(std::max(byColumn.size(), fields.size()));
        for (size_t row = 0; row < rows; ++row) {
            for (size_t column = 0; column < m_width; ++column)
                byColumn[column * rows + row] = fields[row * m_width + column];
        }
        std::vector<FieldColumn> columns(m_width);
        for (size_t i = 0; i < m_width; ++i)
            columns[i] = {std::span(byColumn).subspan(i * rows, rows), text(), m_block.offset};
        return columns;
    }

    const CsvFile& m_file;
    Block m_block;
    PassReport& m_report;
    size_t m_width;
    CsvSplitter m_splitter;
};

} // namespace

Result<CsvFile> CsvFile::open(Storage& storage, const std::string& path, const CsvOptions& options,
                              bool readsAll, const Job& job)
{
    CsvFile file;
    file.m_options = options;
    // The layout and head() each read up to a head's length, and never to the end of a part.
    const int64_t wanted = readsAll ? CsvText::whole : 3 * headBytes;
    ARROW_ASSIGN_OR_RAISE(file.m_text, CsvText::open(storage, path, options.encoding, wanted, job));
    ARROW_ASSIGN_OR_RAISE(const auto bytes, file.m_text->read(0, headBytes));
    const std::string_view start(*bytes);
    const bool isWhole = bytes->size() == file.m_text->size();
    ARROW_RETURN_NOT_OK(file.m_text->checkEncoding(
        isWhole ? start : start.substr(0, start.find_last_of("\r\n") + 1), 0));
    ARROW_ASSIGN_OR_RAISE(file.m_layout, findLayout(start, isWhole, options));
    ARROW_ASSIGN_OR_RAISE(file.m_blankTailOffset, findBlankTail(*file.m_text));
    return file;
}

Status CsvFile::head(const FieldConsumer& use) const
{
    const int64_t offset = m_layout.dataOffset;
    ARROW_ASSIGN_OR_RAISE(Block block, readBlock(*this, offset, offset + headBytes));
    PassReport unused;
    return BlockReader(*this, std::move(block), unused).next(use).status();
}

bool CsvFile::headIsAll() const
{
    return m_layout.dataOffset + headBytes >= m_text->size();
}

std::optional<int64_t> CsvFile::findTotalRow() const
{
    const int64_t start = std::max(m_layout.dataOffset, m_blankTailOffset - headBytes);
    if (!m_text->isWhole() || start >= m_blankTailOffset)
        return std::nullopt;
    const auto bytes = m_text->read(start, m_blankTailOffset - start);
    if (!bytes.ok())
        return std::nullopt;
    // A spreadsheet may leave rows of bare separators below its table.
    std::string_view tail(**bytes);
    tail = tail.substr(
        0, tail.find_last_not_of(std::string(" \t\r\n") + m_layout.dialect.separator) + 1);
    const size_t lineStart = tail.find_last_of("\r\n") + 1;
    std::string line(tail.substr(lineStart));
    // With an odd number of quotes, it is the end of a value that has several lines.
    const bool isRecord = std::ranges::count(line, '"') % 2 == 0;
    std::vector<Field> fields;
    if (isRecord && CsvSplitter(line, m_layout.dialect).next(fields) && namesATotal(fields))
        return start + static_cast<int64_t>(lineStart);
    return std::nullopt;
}

Pieces CsvFile::pieces(const FieldConsumer& use, PassReport& report, const Job& job) const
{
    const auto cutter = std::make_shared<BlockCutter>(*this);
    Pieces pieces;
    for (int64_t number = 0; number < cutter->count(); ++number) {
        pieces.push_back(
            deferred([this, cutter, number, use, &report, job]() -> Result<BatchStream> {
                ARROW_RETURN_NOT_OK(job.check());
                ARROW_ASSIGN_OR_RAISE(Block block, cutter->take(number));
                job.progress->advance(block.bytes->size());
                const auto reader = std::make_shared<BlockReader>(*this, std::move(block), report);
                return BatchStream([reader, use] { return reader->next(use); });
            }));
    }
    return pieces;
}

std::string excerpt(std::string_view text)
{
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const std::string_view shown = parse::prefix(line, 60).text;
    return fmt::format("'{}{}'", shown, shown.size() < text.size() ? "..." : "");
}

} // namespace bucketscope::transfer
