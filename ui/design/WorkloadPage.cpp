#include "ui/design/WorkloadPage.h"

#include "core/base/Text.h"
#include "ui/design/DesignForm.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/ColumnPicker.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/SqlText.h"
#include "ui/widgets/Task.h"

#include <QHeaderView>
#include <QSpinBox>

#include <algorithm>

namespace bucketscope::ui {

namespace {

constexpr int firstQueryColumn = 2;

/// "yes" if every join goes bucket by bucket.
QString joinsOf(const LayoutCost& layout)
{
    const auto count = [&](bool byBucket) {
        return std::ranges::count(layout.queries, byBucket, &QueryCost::joinsByBucket);
    };
    if (count(true) == 0)
        return "no";
    return count(false) == 0 ? "yes" : "some";
}

SmallGrid::Row rowOf(const LayoutCost& layout, bool inBytes, bool withJoins)
{
    SmallGrid::Row row = {qs(layout.name)};
    if (!layout.problem.empty())
        return row << "not possible";
    row << qs(fmt::format("{} × {}", formatCount(layout.files), formatBytes(layout.medianBytes)));
    for (const QueryCost& cost : layout.queries)
        row << qs(inBytes ? formatBytes(cost.bytes) : formatCount(cost.files));
    return withJoins ? row << joinsOf(layout) : row;
}

QString explanationOf(const QueryCost& cost)
{
    return qs(fmt::format("It reads {}, {}. {}", counted(cost.files, "file"),
                          formatBytes(cost.bytes), cost.why));
}

QString noteOn(const WorkloadReport& report)
{
    QString note = "Select a query's cell to see why it reads that much. Z-order gives no bucket "
                   "join, and weakens with each added column.";
    if (report.sampledRows)
        note += qs(" Each new file's range of values is estimated from " +
                   counted(*report.sampledRows, "sampled row") + ".");
    return note;
}

} // namespace

WorkloadPage::WorkloadPage(const Workspace* workspace)
    : DesignPage(workspace), m_queries(new SqlText("Workload")),
      m_columns(new ColumnPicker("Compare on", "the queries' columns")),
      m_files(makeNumber("Files to compare with", 1, 4096, WorkloadRequest().files)),
      m_measure(new Segments({"Files read", "Bytes read"})),
      m_grid(new SmallGrid("Layouts compared")), m_note(Label::paragraph()),
      m_script(makeButton("Open Z-order in SQL", Look::Link))
{
    setTitle("Your queries", "on today's layout, your design and the other kinds");
    QPushButton* estimate = makeButton("Estimate", Look::Primary);
    estimate->setShortcut(Qt::CTRL | Qt::Key_Return);
    estimate->setToolTip("Ctrl+Enter");
    m_queries->setPlaceholderText("A few SELECTs, with semicolons between them");
    m_queries->setFixedHeight(fontMetrics().height() * 5 + 14);
    m_files->setKeyboardTracking(false);
    m_grid->verticalHeader()->hide();
    m_script->hide();

    body()->addWidget(m_queries);
    body()->addWidget(makeRow({estimate, nullptr, new Label("Other layouts go by"), m_columns,
                               new Label("in"), m_files, new Label("files")}));
    body()->addWidget(new BusyBar(task(), "Estimating"));
    body()->addWidget(m_grid, 1);
    body()->addWidget(makeRow({m_measure, nullptr, m_script}));
    body()->addWidget(m_note);

    connect(estimate, &QPushButton::clicked, this, &WorkloadPage::outdate);
    connect(m_measure, &Segments::changed, this, &WorkloadPage::fillGrid);
    connect(m_columns, &ColumnPicker::changed, this, &WorkloadPage::outdate);
    connect(m_files, &QSpinBox::valueChanged, this, &WorkloadPage::outdate);
    connect(m_script, &QPushButton::clicked, this,
            [this] { Q_EMIT sqlRequested(qs(m_report.layouts.back().script)); });
}

void WorkloadPage::reset()
{
    const QSignalBlocker quiet(m_columns);
    m_columns->setColumns(plainColumns(*table()));
    m_columns->setPicked({});
    m_typed[std::exchange(m_folder, table()->folder)] = m_queries->toPlainText();
    m_queries->setPlainText(m_typed[m_folder]);
    m_needsExample = m_queries->document()->isEmpty();
}

void WorkloadPage::fillInExample()
{
    task()->start(
        [warehouse = workspace()->warehouse(),
         name = table()->name](const Job& job) -> Result<std::string> {
            ARROW_ASSIGN_OR_RAISE(const OpenTable opened, warehouse.openTable(name, job));
            return exampleWorkload(warehouse.storage(), opened, job);
        },
        [this](const Result<std::string>& example) {
            m_needsExample = false;
            if (example.ok() && m_queries->document()->isEmpty())
                m_queries->setPlainText(qs(*example));
            refresh();
        });
}

void WorkloadPage::refresh()
{
    m_report = {};
    fillGrid();
    m_script->hide();
    m_note->say({});
    if (m_needsExample)
        return fillInExample();
    const WorkloadRequest request{table()->name, m_queries->toPlainText().toStdString(), design(),
                                  m_columns->picked(), m_files->value()};
    task()->start([warehouse = workspace()->warehouse(),
                   request](const Job& job) { return weighWorkload(warehouse, request, job); },
                  [this](const Result<WorkloadReport>& report) {
                      if (report.ok())
                          showReport(*report);
                      else
                          sayFailure(m_note, report.status());
                  });
}

void WorkloadPage::fillGrid()
{
    if (m_report.layouts.empty())
        return m_grid->setRows({}, {});
    const std::vector<QueryCost>& today = m_report.layouts[0].queries;
    const bool withJoins = std::ranges::any_of(
        today, [](const QueryCost& cost) { return cost.joinsByBucket.has_value(); });
    QStringList headings = {"layout", "files × median"};
    for (size_t query = 1; query <= today.size(); ++query)
        headings << QString("query %1").arg(query);
    if (withJoins)
        headings << "bucket join";
    QList<SmallGrid::Row> rows;
    for (const LayoutCost& layout : m_report.layouts) {
        rows << rowOf(layout, m_measure->current() == 1, withJoins);
        rows.back().resize(headings.size(), QString("–"));
    }
    m_grid->setRows(headings, rows, headings.size() - 1);
}

void WorkloadPage::showReport(const WorkloadReport& report)
{
    m_report = report;
    fillGrid();
    connect(m_grid->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &WorkloadPage::showCell, Qt::UniqueConnection);
    m_script->setVisible(!report.layouts.back().script.empty() &&
                         !workspace()->warehouse().isBrowsed());
    m_note->say(noteOn(report));
    Q_EMIT useFound(report.filterColumns, report.joinColumns);
}

void WorkloadPage::showCell(const QModelIndex& cell)
{
    if (!cell.isValid() || m_report.layouts.empty())
        return;
    const LayoutCost& layout = m_report.layouts[cell.row()];
    const int query = cell.column() - firstQueryColumn;
    if (!layout.problem.empty())
        m_note->say(qs(layout.problem), Label::Tone::Warning);
    else if (query >= 0 && query < std::ssize(layout.queries))
        m_note->say(explanationOf(layout.queries[query]), Label::Tone::Plain);
    else
        m_note->say(noteOn(m_report));
}

} // namespace bucketscope::ui
