#include "core/base/Columns.h"
#include "core/base/Text.h"
#include "core/formats/Formats.h"
#include "core/formats/TextColumn.h"
#include "core/formats/text/LineFormat.h"
#include "core/formats/text/Lines.h"

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

class TextWriter : public FileWriter {
public:
    TextWriter(OutputPtr output, LineFormat format, Input input)
        : m_output(std::move(output)), m_format(std::move(format)), m_input(input)
    {
    }

    Status write(const std::vector<Batch>& batches) override
    {
        for (const Batch& batch : batches) {
            if (m_input == Input::Lines) {
                ARROW_RETURN_NOT_OK(writeLines(batch->column(0)));
                continue;
            }
            for (const Batch& slice : slicesOf(batch, LineFormat::sliceRows)) {
                ARROW_ASSIGN_OR_RAISE(const ArrayPtr lines, m_format.encode(slice));
                ARROW_RETURN_NOT_OK(writeLines(lines));
            }
        }
        return Status::OK();
    }

    Status close() override
    {
        if (const int footerLines = m_format.dialect.footerLines; m_begun && footerLines > 0)
            ARROW_RETURN_NOT_OK(m_output->Write(std::string(footerLines, '\n')));
        return m_output->Close();
    }

private:
    /// Lines for readers to skip in place of rows: the column names, then blank ones.
    std::string header() const
    {
        const Dialect& dialect = m_format.dialect;
        std::string names = joined(columnNames(m_format.columns), dialect.separators.substr(0, 1));
        std::ranges::replace_if(names, [](char c) { return c == '\r' || c == '\n'; }, ' ');
        return names + std::string(dialect.headerLines, '\n');
    }

    Status writeLines(const ArrayPtr& lines)
    {
        const std::string_view bytes = allBytes(lines);
        if (!std::exchange(m_begun, true)) {
            if (m_format.dialect.headerLines > 0)
                ARROW_RETURN_NOT_OK(m_output->Write(header()));
            // Readers drop one byte order mark, which must not be a value's own.
            else if (bytes.starts_with(byteOrderMark))
                ARROW_RETURN_NOT_OK(m_output->Write(byteOrderMark));
        }
        return m_output->Write(bytes);
    }

    OutputPtr m_output;
    LineFormat m_format;
    Input m_input;
    bool m_begun = false;
};

} // namespace

Result<WriterPtr> openTextWriter(OutputPtr output, const TableDefinition& table,
                                 FileWriter::Input input)
{
    ARROW_ASSIGN_OR_RAISE(LineFormat format, LineFormat::of(table));
    return std::make_unique<TextWriter>(std::move(output), std::move(format), input);
}

} // namespace bucketscope
