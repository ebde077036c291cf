#include "ui/data/ProfileView.h"

#include "core/analysis/Distribution.h"
#include "ui/data/Cells.h"
#include "ui/layout/HistogramView.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/Task.h"

#include <QStyledItemDelegate>

#include <array>

namespace bucketscope::ui {

namespace {

constexpr int barsColumn = 2;

/// Each column's histogram in small.
class BarsDelegate : public QStyledItemDelegate {
public:
    BarsDelegate(const TableProfile* profile, QObject* parent)
        : QStyledItemDelegate(parent), m_profile(profile)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        paintBars(*painter, QRectF(option.rect).adjusted(8, 4, -8, -3),
                  m_profile->columns[index.row()].histogram);
    }

private:
    const TableProfile* m_profile;
};

} // namespace

ProfileView::ProfileView()
    : m_task(new Task(this)), m_card(new Card("Profile")),
      m_retry(makeButton("Try again", Look::Primary)), m_grid(new SmallGrid("Profile")),
      m_barsCard(new Card), m_bars(new HistogramView("Histogram of the column"))
{
    m_card->header()->addWidget(m_retry);
    m_card->body()->addWidget(new BusyBar(m_task, "Profiling"));
    m_card->body()->addWidget(m_grid, 1);
    m_barsCard->body()->addWidget(m_bars, 1);
    QVBoxLayout* column = makeColumn(this, 10);
    column->addWidget(m_card, 3);
    column->addWidget(m_barsCard, 2);
    setFocusEntry(this, m_grid);

    m_grid->setRows({}, {});
    m_grid->setSelectionBehavior(Grid::SelectRows);
    m_grid->setItemDelegateForColumn(barsColumn, new BarsDelegate(&m_profile, this));
    m_grid->verticalHeader()->hide();
    connect(m_retry, &QPushButton::clicked, this, &ProfileView::start);
    connect(m_grid->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) { showColumn(current.row()); });
}

void ProfileView::showPart(const Warehouse& warehouse, const SnapshotPtr& table,
                           const TablePart& part)
{
    if (table == m_table && part == m_part)
        return;
    m_warehouse = warehouse;
    m_table = table;
    m_part = part;
    start();
}

void ProfileView::stop()
{
    if (m_task->isBusy())
        m_table = nullptr;
    m_task->abandon();
}

void ProfileView::start()
{
    m_card->setTitle("Profile");
    m_grid->setRows({}, {});
    m_grid->setPlaceholder({});
    m_retry->hide();
    m_barsCard->hide();
    m_task->start(
        [warehouse = m_warehouse, name = m_table->name,
         part = m_part](const Job& job) -> Result<TableProfile> {
            ARROW_ASSIGN_OR_RAISE(const OpenTable table, warehouse.openTable(name, job));
            return profileColumns(warehouse.storage(), table, part, job);
        },
        [this](const Result<TableProfile>& profile) {
            if (profile.ok()) {
                m_profile = *profile;
                showProfile();
                return;
            }
            m_grid->setPlaceholder(profile.status().IsCancelled() ? "Cancelled."
                                                                  : qs(profile.status().message()));
            m_retry->show();
        });
}

void ProfileView::showProfile()
{
    QList<SmallGrid::Row> rows;
    for (const ColumnProfile& each : m_profile.columns) {
        QString nulls = countCell(each.nulls);
        if (each.nulls > 0)
            nulls += " (" + qs(formatShare(each.nulls, m_profile.rows)) + ')';
        rows << SmallGrid::Row{qs(each.column.name),
                               qs(each.column.type.name()),
                               "",
                               nulls,
                               (each.isEstimate ? "about " : "") + countCell(each.distinct),
                               valueCell(each.range.min),
                               valueCell(each.range.max)};
    }
    m_card->setTitle("Profile", qs("of " + counted(m_profile.rows, "row")));
    m_grid->setRows({"column", "type", "histogram", "NULLs", "distinct", "min", "max"}, rows);
    makeRoomForRange(*m_grid);
    m_grid->setColumnWidth(barsColumn, 140);
    m_grid->selectRow(0);
}

void ProfileView::showColumn(int index)
{
    static constexpr std::array remarks = {
        "rows in each range", "rows with the commonest values",
        "rows by length, since the values are too many to count"};
    m_barsCard->setVisible(index >= 0);
    if (index < 0)
        return;
    const ColumnProfile& profile = m_profile.columns[index];
    m_barsCard->setTitle(qs(profile.column.name), profile.histogram.empty()
                                                      ? ""
                                                      : remarks[static_cast<size_t>(profile.bars)]);
    m_bars->setHistogram(profile.histogram, "row");
}

} // namespace bucketscope::ui
