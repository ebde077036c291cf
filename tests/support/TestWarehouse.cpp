#include "tests/support/TestWarehouse.h"

#include "core/base/Text.h"
#include "core/formats/ValueText.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <filesystem>
#include <set>

namespace bucketscope::testing {
namespace {

Status print(const ResultSet& rows, std::string& output)
{
    return forEachBatch(chained(rows.pieces()), [&](const Batch& batch) {
        std::vector<std::vector<std::string>> lines(batch->num_rows());
        for (int i = 0; i < batch->num_columns(); ++i) {
            const ArrayPtr texts = must(formatValues(batch->column(i), rows.schema()[i].type));
            auto line = lines.begin();
            for (const auto text : static_cast<const arrow::StringArray&>(*texts))
                (line++)->emplace_back(text.value_or("NULL"));
        }
        for (const auto& fields : lines)
            output += joined(fields, "\t") + "\n";
        return Status::OK();
    });
}

} // namespace

TestWarehouse::TestWarehouse(StoragePtr storage)
    : m_storage(std::move(storage)), m_session(must(Warehouse::open(m_storage, path())))
{
}

std::string TestWarehouse::path(std::string_view relative) const
{
    return absolutePath(childPath(m_folder.filePath("warehouse").toStdString(), relative));
}

void TestWarehouse::reopen()
{
    m_session = Session(must(Warehouse::open(m_storage, path())));
}

Status TestWarehouse::run(std::string_view script, std::string& output, const Job& job)
{
    return m_session.runScript(script, job, [&](const StatementResult& result) {
        m_last = result;
        return result.rows ? print(*result.rows, output) : Status::OK();
    });
}

QString TestWarehouse::rows(std::string_view script)
{
    std::string output;
    must(about(script.substr(0, 600), run(script, output)));
    return QString::fromStdString(output).removeLast().replace('\t', ',').replace('\n', ';');
}

QString TestWarehouse::error(std::string_view script)
{
    std::string output;
    const Status status = run(script, output);
    return status.ok() ? "no error" : QString::fromStdString(sql::describeError(status, script));
}

QString TestWarehouse::plan() const
{
    return QString::fromStdString(joined(m_last.plan.lines, "\n"));
}

QString TestWarehouse::files(std::string_view relative) const
{
    std::set<std::string> lines;
    const std::string folder = path(relative);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().lexically_relative(folder);
        lines.insert(entry.is_directory() ? name + "/"
                                          : fmt::format("{} {}", name, entry.file_size()));
    }
    return QString::fromStdString(joined({lines.begin(), lines.end()}, "\n"));
}

} // namespace bucketscope::testing
