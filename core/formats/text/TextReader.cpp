#include "core/base/Parallel.h"
#include "core/formats/Formats.h"
#include "core/formats/text/Decoder.h"
#include "core/formats/text/Lines.h"
#include "core/formats/text/Scan.h"

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

/// Small enough to stay in the CPU's cache from the read to the last column.
constexpr int64_t runBytes = 512 << 10;

/// The batches of one block.
class TextStream {
public:
    TextStream(LineReader lines, Dialect dialect, std::shared_ptr<const TableDefinition> table,
               std::vector<int> columns, std::optional<LineFormat> target,
               std::shared_ptr<Tally> tally)
        : m_lines(std::move(lines)), m_dialect(std::move(dialect)), m_table(std::move(table)),
          m_columns(std::move(columns)), m_target(std::move(target)), m_tally(std::move(tally))
    {
        // Spark's CSV leaves out blank lines, so its rows cannot simply be counted.
        if (m_columns.empty() && !m_target && m_dialect.format != FileFormat::Csv)
            return;
        if (m_dialect.format == FileFormat::Text)
            m_decoder = makeHiveDecoder(m_dialect, m_table->columns, *m_tally);
        else
            m_decoder = makeCsvDecoder(m_dialect, m_table->columns, *m_tally);
    }

    Result<Batch> next()
    {
        while (m_given == m_rows) {
            ARROW_ASSIGN_OR_RAISE(const std::string_view run, m_lines.next());
            if (run.empty())
                return Batch();
            ARROW_ASSIGN_OR_RAISE(m_rows,
                                  m_decoder ? m_decoder->split(run) : scan::countLines(run));
            m_given = 0;
        }
        // Short lines of a wide table grow into many NULLs.
        constexpr int64_t mostCells = 4 << 20;
        const int64_t width = m_target ? std::ssize(m_target->columns) : std::ssize(m_columns);
        const int64_t rows = std::min({m_rows - m_given, batchRows, mostCells / (width + 1)});
        std::vector<ArrayPtr> arrays;
        for (const int column : m_columns) {
            ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), m_decoder->column(column, m_given, rows));
        }
        if (m_target) {
            std::map<int, ArrayPtr> known;
            for (size_t i = 0; i < m_columns.size(); ++i)
                known[m_columns[i]] = arrays[i];
            ARROW_ASSIGN_OR_RAISE(
                arrays.emplace_back(),
                dynamic_cast<LineDecoder&>(*m_decoder).lines(*m_target, m_given, rows, known));
        }
        m_given += rows;
        return makeBatch(std::move(arrays), rows);
    }

private:
    LineReader m_lines;
    Dialect m_dialect;
    std::shared_ptr<const TableDefinition> m_table;
    std::vector<int> m_columns;
    std::optional<LineFormat> m_target;
    std::shared_ptr<Tally> m_tally;
    std::unique_ptr<Decoder> m_decoder;
    int64_t m_rows = 0;
    int64_t m_given = 0;
};

class TextReader : public FileReader, public std::enable_shared_from_this<TextReader> {
public:
    TextReader(SourceFile file, Dialect dialect)
        : m_file(std::move(file)), m_dialect(std::move(dialect))
    {
    }

    std::vector<Block> blocks(int64_t textBlockBytes) const override
    {
        const int64_t step = splitsAnywhere() ? std::max<int64_t>(textBlockBytes, 1) : m_file.bytes;
        std::vector<Block> blocks;
        for (int64_t offset = 0; offset < m_file.bytes; offset += blocks.back().bytes) {
            blocks.push_back(
                {static_cast<int>(blocks.size()), offset, std::min(step, m_file.bytes - offset)});
        }
        return blocks;
    }

    bool splitsAnywhere() const override { return !isCompressedName(m_file.path); }

    BatchStream read(const Block& block, const std::vector<int>& columns,
                     const Job& job) const override
    {
        return streamBlock(block, columns, std::nullopt, job);
    }

    BatchStream readLines(const Block& block, const std::vector<int>& columns,
                          const LineFormat& target, const Job& job) const override
    {
        return streamBlock(block, columns, target, job);
    }

    Result<int64_t> countRows(const Job& job) const override
    {
        const std::vector<Block> parts = blocks(int64_t{32} << 20);
        std::atomic<int64_t> rows = 0;
        const auto count = [&](size_t part) {
            return forEachBatch(read(parts[part], {}, job), [&](const Batch& batch) {
                rows += batch->num_rows();
                return job.check();
            });
        };
        ARROW_RETURN_NOT_OK(parts.size() == 1 ? count(0) : parallelFor(parts.size(), job, count));
        return rows.load();
    }

private:
    struct Range {
        int64_t begin = 0;
        int64_t end = 0;
    };

    BatchStream streamBlock(const Block& block, const std::vector<int>& columns,
                            const std::optional<LineFormat>& target, const Job& job) const
    {
        return deferred([=, self = shared_from_this()]() -> Result<BatchStream> {
            ARROW_ASSIGN_OR_RAISE(LineReader lines, self->linesOf(block));
            job.tally->bytesRead += block.bytes;
            const auto stream = std::make_shared<TextStream>(
                std::move(lines), self->m_dialect, self->m_file.table, columns, target, job.tally);
            return BatchStream([stream] { return stream->next(); });
        });
    }

    Result<LineReader> linesOf(const Block& block) const
    {
        ARROW_ASSIGN_OR_RAISE(const FilePtr file, m_file.storage->openRead(m_file.path));
        if (!splitsAnywhere()) {
            ARROW_ASSIGN_OR_RAISE(InputPtr input, unpacked(file, m_file.path));
            return LineReader(std::move(input),
                              {runBytes, true, m_dialect.headerLines, m_dialect.footerLines});
        }
        ARROW_ASSIGN_OR_RAISE(const Range body, bodyOf(file));
        const auto lineStart = [&](int64_t position) -> Result<int64_t> {
            if (position <= body.begin || position >= body.end)
                return std::clamp(position, body.begin, body.end);
            return nextLineStart(file, position, body.end);
        };
        ARROW_ASSIGN_OR_RAISE(const int64_t begin, lineStart(block.offset));
        ARROW_ASSIGN_OR_RAISE(const int64_t end, lineStart(block.offset + block.bytes));
        ARROW_ASSIGN_OR_RAISE(InputPtr input,
                              arrow::io::RandomAccessFile::GetStream(file, begin, end - begin));
        return LineReader(std::move(input), {std::min(runBytes, end - begin + 1), begin == 0});
    }

    /// What lies between the header and the footer.
    Result<Range> bodyOf(const FilePtr& file) const
    {
        const std::scoped_lock lock(m_mutex);
        if (m_body)
            return *m_body;
        Range body{0, m_file.bytes};
        if (m_dialect.headerLines > 0) {
            ARROW_ASSIGN_OR_RAISE(InputPtr input,
                                  arrow::io::RandomAccessFile::GetStream(file, 0, body.end));
            LineReader lines(std::move(input), {4096, true, m_dialect.headerLines});
            ARROW_RETURN_NOT_OK(lines.next());
            body.begin = std::min(lines.position(), body.end);
        }
        if (m_dialect.footerLines > 0) {
            ARROW_ASSIGN_OR_RAISE(
                body.end, startOfLastLines(file, body.begin, body.end, m_dialect.footerLines));
        }
        m_body = body;
        return body;
    }

    SourceFile m_file;
    Dialect m_dialect;
    mutable std::mutex m_mutex; ///< Guards m_body.
    mutable std::optional<Range> m_body;
};

} // namespace

Result<ReaderPtr> openTextReader(SourceFile file)
{
    ARROW_ASSIGN_OR_RAISE(Dialect dialect, dialectOf(*file.table));
    return std::make_shared<TextReader>(std::move(file), std::move(dialect));
}

} // namespace bucketscope
