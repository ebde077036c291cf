#include "ui/data/FileCard.h"

#include "core/analysis/TablePart.h"
#include "core/base/Text.h"
#include "core/formats/FileFacts.h"
#include "ui/data/Cells.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

FileCard::FileCard(StoragePtr storage)
    : Card("File"), m_storage(std::move(storage)), m_task(new Task(this)),
      m_blocks(new SmallGrid("Blocks of the file")), m_columns(new SmallGrid("Columns of the file"))
{
    auto* both = new QHBoxLayout;
    both->setSpacing(16);
    both->addWidget(m_blocks, 1);
    both->addWidget(m_columns, 3);
    body()->addLayout(both, 1);
    m_blocks->setSelectionBehavior(Grid::SelectRows);
    m_blocks->setSelectionMode(Grid::SingleSelection);
    m_blocks->setRows({}, {});
    m_columns->verticalHeader()->hide();
    // The first row stands for the whole file.
    connect(m_blocks->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
                if (current.isValid())
                    load(current.row() > 0 ? std::optional(current.row() - 1) : std::nullopt);
            });
}

void FileCard::showFile(const TableSnapshot& table, const DataFile& file)
{
    m_file = file;
    m_tableColumns = table.definition->columns;
    setTitle("File");
    m_blocks->setRows({}, {});
    m_columns->setRows({}, {});
    m_columns->setPlaceholder({});
    load(std::nullopt);
}

void FileCard::load(std::optional<int> block)
{
    m_task->start(
        [storage = m_storage, file = m_file, block](const Job&) {
            return readFileFacts(storage, file.location, file.bytes, block);
        },
        [this](const Result<FileFacts>& facts) {
            if (!facts.ok()) {
                m_blocks->hide();
                m_columns->setRows({}, {});
                m_columns->setPlaceholder(qs(facts.status().message()));
                return;
            }
            if (m_blocks->model()->rowCount() == 0)
                showBlocks(*facts);
            showColumns(*facts);
        });
}

void FileCard::showBlocks(const FileFacts& facts)
{
    const std::string noun = facts.format == FileFormat::Orc ? "stripe" : "row group";
    std::vector<std::string> remarks = {facts.codec, formatBytes(m_file.bytes)};
    if (!facts.columns.empty())
        remarks.push_back(counted(std::ssize(facts.blocks), noun));
    if (!facts.writer.empty())
        remarks.push_back("written by " + facts.writer);
    setTitle(m_file.bytes == 0 ? QString("Empty file") : qs(formatTitle(facts.format)) + " file",
             qs(joined(remarks, " · ")));

    m_blocks->setVisible(!facts.blocks.empty());
    QList<SmallGrid::Row> rows;
    int64_t total = 0;
    for (const Block& block : facts.blocks) {
        total += *block.rows;
        rows << SmallGrid::Row{QString::number(block.index + 1), qs(formatCount(*block.rows)),
                               qs(formatBytes(block.bytes))};
    }
    rows.prepend({"all", qs(formatCount(total)), qs(formatBytes(m_file.bytes))});
    m_blocks->setRows({qs(noun), "rows", "size"}, rows, 2);
    m_blocks->fillWidth();
    const QSignalBlocker quiet(m_blocks->selectionModel());
    m_blocks->selectRow(0);
}

void FileCard::showColumns(const FileFacts& facts)
{
    QList<SmallGrid::Row> rows;
    if (facts.columns.empty()) {
        for (const Column& column : m_tableColumns)
            rows << SmallGrid::Row{qs(column.name), qs(column.type.name())};
        m_columns->setRows({"column", "read as"}, rows);
        return;
    }
    for (const auto& [column, range, nulls] : facts.columns) {
        rows << SmallGrid::Row{qs(column.name), qs(column.type.name()), countCell(nulls),
                               valueCell(range.min), valueCell(range.max)};
    }
    m_columns->setRows({"column", "type", "NULLs", "min", "max"}, rows);
    makeRoomForRange(*m_columns);
}

} // namespace bucketscope::ui
