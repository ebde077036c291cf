#include "ui/layout/DeltaCard.h"

#include "core/base/Text.h"
#include "core/sql/Printer.h"
#include "core/warehouse/delta/DeltaTable.h"
#include "ui/layout/RangeView.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Task.h"

#include <QComboBox>
#include <QSlider>

#include <algorithm>

namespace bucketscope::ui {

DeltaCard::DeltaCard()
    : Card("Files by range"), m_historyTask(new Task(this)), m_rangesTask(new Task(this)),
      m_across(makeChoice("Column across")), m_up(makeChoice("Column up")),
      m_optimize(makeButton("Z-order…")), m_view(new RangeView), m_outcome(Label::elided()),
      m_showQuery(makeButton("Show query", Look::Link)), m_clear(makeButton("Clear", Look::Link)),
      m_slider(new QSlider(Qt::Horizontal)), m_version(Label::elided(Label::Tone::Plain))
{
    header()->addWidget(m_across);
    header()->addWidget(new Label("×", Label::Tone::Muted));
    header()->addWidget(m_up);
    header()->addWidget(m_optimize);
    for (QComboBox* choice : {m_across, m_up}) {
        choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        choice->setMaximumWidth(150);
        connect(choice, &QComboBox::currentIndexChanged, this, &DeltaCard::loadRanges);
    }
    m_optimize->setToolTip("Writes OPTIMIZE ... ZORDER BY for these columns in the SQL tab");
    m_slider->setAccessibleName("Version");
    m_slider->setPageStep(1);
    m_slider->setFixedWidth(120);
    for (Label* label : {m_outcome, m_version})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (QPushButton* button : {m_showQuery, m_clear}) {
        QSizePolicy policy = button->sizePolicy();
        policy.setHorizontalPolicy(QSizePolicy::Fixed);
        button->setSizePolicy(policy);
    }
    QWidget* outcome = makeRow({m_outcome, m_showQuery, m_clear});
    outcome->setFixedHeight(m_clear->sizeHint().height());
    setFocusEntry(this, m_view);
    body()->addWidget(m_view, 1);
    body()->addWidget(outcome);
    body()->addWidget(makeRow({m_slider, m_version}));

    connect(m_slider, &QSlider::valueChanged, this, &DeltaCard::loadRanges);
    connect(m_view, &RangeView::queryChanged, this, &DeltaCard::showQuery);
    connect(m_view, &RangeView::selected, this, [this](const TablePart& part) {
        if (isInNewest(part))
            Q_EMIT selected(part);
    });
    connect(m_view, &RangeView::activated, this, [this](const TablePart& part) {
        if (isInNewest(part))
            Q_EMIT activated(part);
    });
    connect(m_clear, &QPushButton::clicked, this, [this] { m_view->setQuery({}); });
    connect(m_showQuery, &QPushButton::clicked, this, [this] {
        Q_EMIT statementOffered(qs(sql::print(m_view->ranges()->queryOf(*m_view->query()))) + ';');
    });
    connect(m_optimize, &QPushButton::clicked, this, &DeltaCard::offerOptimize);
    showQuery();
}

void DeltaCard::setTable(StoragePtr storage, SnapshotPtr table)
{
    const bool isSame = m_table && m_table->delta->metadata.id == table->delta->metadata.id &&
                        m_table->folder == table->folder && m_table->part == table->part;
    const bool isUnchanged = isSame && m_table->generation == table->generation;
    m_storage = std::move(storage);
    m_table = std::move(table);
    m_optimize->setVisible(!m_table->readOnly);
    if (isUnchanged)
        return;
    m_rangesTask->abandon();
    m_earlier = nullptr;
    if (!isSame) {
        m_view->setQuery({});
        m_view->setMessage("Reading the log…");
    }
    m_historyTask->start(
        [log = DeltaLog(m_storage, m_table->folder)](const Job& job) {
            constexpr int mostVersions = 1000;
            return log.history(mostVersions, job);
        },
        [this, isSame](const Result<std::vector<DeltaVersion>>& history) {
            adopt(history.ValueOr(std::vector<DeltaVersion>()), isSame);
        });
}

void DeltaCard::adopt(std::vector<DeltaVersion> history, bool keepsColumns)
{
    const int64_t newest = m_table->generation;
    std::erase_if(history, [newest](const DeltaVersion& other) { return other.number > newest; });
    if (history.empty() || history.front().number != newest)
        history.insert(history.begin(), {newest});
    m_history = std::move(history);

    const QStringList columns = qs(drawableColumns(*m_table->definition));
    QStringList wanted = qs(lastZOrder(m_history));
    if (keepsColumns && lastZOrder({m_history.front()}).empty())
        wanted = {m_across->currentText(), m_up->currentText()};
    wanted.removeIf([&](const QString& name) { return !columns.contains(name); });
    wanted += columns;
    wanted.removeDuplicates();
    for (QComboBox* choice : {m_across, m_up}) {
        const QSignalBlocker quiet(choice);
        choice->clear();
        choice->addItems(columns);
        choice->setCurrentText(wanted.value(choice == m_up && wanted.size() > 1 ? 1 : 0));
    }
    {
        const QSignalBlocker quiet(m_slider);
        m_slider->setRange(0, static_cast<int>(m_history.size()) - 1);
        m_slider->setValue(m_slider->maximum());
        m_slider->setEnabled(m_history.size() > 1);
    }
    loadRanges();
}

void DeltaCard::loadRanges()
{
    if (m_history.empty() || m_historyTask->isBusy())
        return;
    const DeltaVersion& version = m_history[m_slider->maximum() - m_slider->value()];
    QStringList facts = {QString("Version %1 of %2").arg(version.number).arg(m_table->generation),
                         qs(describe(version))};
    if (version.operation.time)
        facts << qs(version.operation.timeText()).section('.', 0, 0) + " UTC";
    facts.removeAll(QString());
    m_version->setText(facts.join(" · "));
    m_slider->setToolTip(plainTip(facts.join('\n')));
    if (m_across->count() == 0) {
        m_view->setMessage("This table has no column whose values have an order.");
        return;
    }
    const std::array columns = {m_across->currentText().toStdString(),
                                m_up->currentText().toStdString()};
    m_rangesTask->start(
        [storage = m_storage, table = m_table, number = version.number,
         columns](const Job& job) -> Result<std::shared_ptr<const FileRanges>> {
            ARROW_ASSIGN_OR_RAISE(
                SnapshotPtr then,
                number == table->generation ? table : readDeltaTable(storage, *table, number, job));
            ARROW_ASSIGN_OR_RAISE(FileRanges ranges, FileRanges::of(std::move(then), columns));
            return std::make_shared<const FileRanges>(std::move(ranges));
        },
        [this](const Result<std::shared_ptr<const FileRanges>>& ranges) {
            const bool isEarlier =
                ranges.ok() && (*ranges)->table->generation != m_table->generation;
            m_earlier = isEarlier ? (*ranges)->table : nullptr;
            Q_EMIT versionChanged();
            if (ranges.ok()) {
                m_view->setRanges(*ranges);
                return;
            }
            m_view->setQuery({});
            m_view->setMessage(qs(ranges.status().message()));
            m_outcome->clear();
        });
}

void DeltaCard::showQuery()
{
    const bool hasQuery = m_view->query().has_value();
    m_showQuery->setVisible(hasQuery);
    m_clear->setVisible(hasQuery);
    m_outcome->setTone(hasQuery ? Label::Tone::Plain : Label::Tone::Muted);
    if (!m_view->ranges())
        return;
    const TableSnapshot& table = *m_view->ranges()->table;
    const std::string all = counted(std::ssize(table.files), "file");
    if (table.files.empty()) {
        m_outcome->clear();
        return;
    }
    if (!hasQuery) {
        m_outcome->setText(qs(all + ". Drag a box to see which of them a query for it reads."));
        return;
    }
    int64_t files = 0;
    int64_t bytes = 0;
    for (size_t i = 0; i < table.files.size(); ++i) {
        files += m_view->touched()[i] ? 1 : 0;
        bytes += m_view->touched()[i] ? table.files[i].bytes : 0;
    }
    m_outcome->setText(qs(fmt::format("The query reads {} of {}: {} of {}.", formatCount(files),
                                      all, formatBytes(bytes), formatBytes(table.bytes()))));
}

void DeltaCard::offerOptimize()
{
    sql::Optimize optimize{{m_table->name}};
    for (const QComboBox* choice : {m_across, m_up}) {
        const std::string name = choice->currentText().toStdString();
        if (findColumn(m_table->definition->columns, name) &&
            std::ranges::count(optimize.zOrderBy, name) == 0)
            optimize.zOrderBy.push_back(name);
    }
    Q_EMIT statementOffered(qs(sql::print(optimize)) + ';');
}

void DeltaCard::setSelection(const TablePart& part)
{
    m_view->setSelection(part);
}

bool DeltaCard::isInNewest(const TablePart& part) const
{
    return m_table->delta->files.contains(part.file);
}

} // namespace bucketscope::ui
