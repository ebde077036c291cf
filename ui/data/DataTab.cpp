#include "ui/data/DataTab.h"

#include "core/analysis/Distribution.h"
#include "core/base/Text.h"
#include "ui/data/FileCard.h"
#include "ui/data/ProfileView.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/ResultCard.h"
#include "ui/widgets/Task.h"

#include <algorithm>

namespace bucketscope::ui {

DataTab::DataTab(Workspace* workspace)
    : TableTab(workspace), m_task(new Task(this)), m_title(Label::heading({}, 1.4)),
      m_part(Label::elided()), m_wholeTable(makeButton("Show the whole table", Look::Link)),
      m_loadAll(makeButton("Load all rows", Look::Primary)),
      m_result(new ResultCard("Data", m_task, workspace->warehouse().storage())),
      m_view(new Segments({"Rows", "Profile"})), m_profile(new ProfileView),
      m_file(new FileCard(workspace->warehouse().storage()))
{
    QVBoxLayout* column = makeColumn(content(), 10);
    m_part->setIndent(8);
    column->addWidget(makeRow({m_title, m_part, m_wholeTable, nullptr, m_view}));
    column->addWidget(m_result, 5);
    column->addWidget(m_file, 4);
    column->addWidget(m_profile, 1);
    m_result->header()->insertWidget(2, m_loadAll);

    connect(m_view, &Segments::changed, this, &DataTab::showSelection);
    connect(m_wholeTable, &QPushButton::clicked, this, [workspace] { workspace->selectPart({}); });
    connect(m_loadAll, &QPushButton::clicked, this, [this] { load(std::nullopt); });
}

void DataTab::showSelection()
{
    const TablePart& part = workspace()->selectedPart();
    m_title->setText(qs(table()->name.text()));
    m_part->setText(qs(describe(*workspace()->selectedState().drawn(), part)));
    m_wholeTable->setVisible(!part.isWholeTable());
    const bool showsRows = m_view->current() == 0;
    const auto file = std::ranges::find(table()->files, part.file, &DataFile::path);
    m_result->setVisible(showsRows);
    m_file->setVisible(showsRows && file != table()->files.end());
    m_profile->setVisible(!showsRows);
    setFocusEntry(this, showsRows ? static_cast<QWidget*>(m_result) : m_profile);
    if (!showsRows) {
        m_task->abandon();
        m_profile->showPart(workspace()->warehouse(), table(), part);
        return;
    }
    m_profile->stop();
    if (file != table()->files.end())
        m_file->showFile(*table(), *file);
    m_result->setTitle("Rows");
    m_result->showNothing({});
    load(firstRows);
}

void DataTab::load(std::optional<int64_t> limit)
{
    const TablePart& part = workspace()->selectedPart();
    const Amount amount = amountOf(*table(), part);
    const bool isCounted = table()->isCounted() && amount.damaged == 0;
    const QString name = qs(table()->name.table);
    const auto present = [=, this](const Result<StatementResult>& result) {
        if (!result.ok()) {
            m_result->showFailure(result.status());
            m_loadAll->setVisible(result.status().IsCancelled());
            return;
        }
        const int64_t rows = result->rows->rowCount();
        const bool more = rows == limit && (!isCounted || amount.rows > rows);
        std::string title = counted(rows, "row");
        if (more)
            title = "First " +
                    (isCounted ? formatCount(rows) + " of " + counted(amount.rows, "row") : title);
        m_result->setTitle(qs(title),
                           qs(counted(amount.files, "file") + " · " + formatBytes(amount.bytes)));
        m_result->showResult(*result, more ? name + "_first_rows" : name);
        m_loadAll->setVisible(more);
    };
    m_loadAll->hide();
    m_task->start(running(workspace()->warehouse(), {rowsQuery(*table(), part, limit)}), present);
}

} // namespace bucketscope::ui
