#include "ui/layout/LayoutTab.h"

#include "core/analysis/check/TableCheck.h"
#include "core/base/Text.h"
#include "ui/layout/DeltaCard.h"
#include "ui/layout/FindingsCard.h"
#include "ui/layout/HistogramView.h"
#include "ui/layout/ShareChart.h"
#include "ui/layout/TopKeysCard.h"
#include "ui/layout/TreemapView.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/FileMap.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Grid.h"

#include <QHeaderView>

#include <algorithm>

namespace bucketscope::ui {

namespace {

constexpr int gap = 10;

QString roleOf(const TableDefinition& table, const std::string& column)
{
    QStringList roles;
    if (findColumn(table.partitionColumns, column))
        roles << "partition";
    if (std::ranges::count(table.bucketColumns, column) > 0)
        roles << "bucket key";
    if (std::ranges::count(table.sortColumns, column, &SortColumn::name) > 0)
        roles << "sorted";
    return roles.isEmpty() ? "" : roles.join(", ");
}

} // namespace

LayoutTab::LayoutTab(Workspace* workspace)
    : TableTab(workspace), m_title(Label::heading({}, 1.4)), m_facts(Label::elided()),
      m_verdictText(Label::paragraph()), m_accept(makeButton("Use this layout", Look::Primary)),
      m_chartCard(new Card("Shares")), m_measure(new Segments({"Rows", "Bytes"})),
      m_chart(new ShareChart), m_findings(new FindingsCard(workspace)),
      m_mapCard(new Card("Files")), m_map(new FileMap(FileMap::Shading::Size)),
      m_treemapCard(new Card("Files")), m_treemap(new TreemapView),
      m_topKeys(new TopKeysCard(workspace)), m_sizesCard(new Card("File sizes")),
      m_sizes(new HistogramView("Histogram of file sizes")), m_columnsCard(new Card("Columns")),
      m_columns(new SmallGrid("Columns")), m_deltaView(new Segments({"Ranges", "Sizes"})),
      m_deltaCard(new DeltaCard)
{
    QVBoxLayout* column = makeColumn(content(), gap);
    m_facts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_facts->setIndent(8);
    m_title->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    column->addWidget(makeRow({m_title, m_facts, m_deltaView}));
    column->addWidget(makeFigures());
    column->addWidget(makeVerdict());
    column->addLayout(makeCards(), 1);

    connect(m_measure, &Segments::changed, this, [this] {
        showMeasure();
        showSelection();
    });
    connect(workspace, &Workspace::checkChanged, this, &LayoutTab::showCheck);
    connect(workspace, &Workspace::countsAdvanced, this, [this] {
        if (isVisible() && m_distribution)
            showFigures();
    });
    connect(m_accept, &QPushButton::clicked, this, &LayoutTab::detectedLayoutAccepted);
    connect(m_chart, &ShareChart::selected, workspace, &Workspace::selectPart);
    connect(m_map, &FileMap::selected, workspace, &Workspace::selectPart);
    connect(m_treemap, &TreemapView::selected, workspace, &Workspace::selectPart);
    connect(m_chart, &ShareChart::activated, this, &LayoutTab::activate);
    connect(m_map, &FileMap::activated, this, &LayoutTab::activate);
    connect(m_treemap, &TreemapView::activated, this, &LayoutTab::activate);
    connect(m_deltaView, &Segments::changed, this, &LayoutTab::showTable);
    connect(m_deltaCard, &DeltaCard::versionChanged, this, [this] {
        if (!table() || m_deltaCard->isHidden())
            return;
        showVersion();
        showFigures();
    });
    connect(m_deltaCard, &DeltaCard::selected, workspace, &Workspace::selectPart);
    connect(m_deltaCard, &DeltaCard::activated, this, &LayoutTab::activate);
    connect(m_deltaCard, &DeltaCard::statementOffered, this, &LayoutTab::sqlRequested);
    connect(m_findings, &FindingsCard::activated, this, &LayoutTab::activate);
}

QLayout* LayoutTab::makeCards()
{
    m_chartCard->header()->addWidget(m_measure);
    m_chartCard->body()->addWidget(m_chart, 1);
    m_mapCard->body()->addWidget(m_map, 1);
    m_treemapCard->body()->addWidget(m_treemap, 1);
    m_sizesCard->body()->addWidget(m_sizes, 1);
    m_columns->horizontalHeader()->setStretchLastSection(true);
    m_columnsCard->body()->addWidget(m_columns, 1);

    auto* both = new QHBoxLayout;
    both->setSpacing(gap);
    using Stretched = std::initializer_list<std::pair<QWidget*, int>>;
    const auto addColumn = [both](int width, Stretched cards) {
        auto* column = new QVBoxLayout;
        for (const auto& [card, height] : cards) {
            card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
            column->addWidget(card, height);
        }
        both->addLayout(column, width);
    };
    addColumn(60, {{m_deltaCard, 1},
                   {m_chartCard, 1},
                   {m_mapCard, 1},
                   {m_treemapCard, 1},
                   {m_columnsCard, 1}});
    addColumn(40, {{m_findings, 3}, {m_topKeys, 2}, {m_sizesCard, 2}});
    return both;
}

QWidget* LayoutTab::makeVerdict()
{
    m_verdict = new QFrame;
    m_verdict->setObjectName("card");
    auto* row = new QHBoxLayout(m_verdict);
    row->setContentsMargins(13, 6, 8, 6);
    row->addWidget(m_verdictText, 1);
    row->addWidget(m_accept);
    m_verdictText->setAccessibleName("Detected layout");
    m_accept->setToolTip("Declares it, so that samples and joins may rely on the buckets");
    return m_verdict;
}

QWidget* LayoutTab::makeFigures()
{
    static constexpr std::array captions = {"Rows", "Size", "Partitions", "Files", "Skew"};
    QWidget* row = makeRow({});
    row->layout()->setSpacing(gap);
    for (size_t index = 0; index < captions.size(); ++index) {
        Figure& figure = m_figures[index];
        figure = {Label::elided(), Label::heading({}, 1.65)};
        figure.caption->setText(captions[index]);
        figure.value->setObjectName(captions[index]);
        auto* card = new QFrame;
        card->setObjectName("card");
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QVBoxLayout* column = makeColumn(card, 1);
        column->setContentsMargins(13, 8, 8, 8);
        column->addWidget(figure.caption);
        column->addWidget(figure.value);
        row->layout()->addWidget(card);
    }
    m_figures.back().caption->setText("Skew (1.0× is even)");
    m_figures.back().value->parentWidget()->setToolTip(
        "The largest bucket, or else partition or file, divided by the even share");
    return row;
}

Measure LayoutTab::measure() const
{
    return m_measure->current() == 0 && m_distribution->isCounted() ? Measure::Rows
                                                                    : Measure::Bytes;
}

void LayoutTab::showEvent(QShowEvent* event)
{
    TableTab::showEvent(event);
    showCheck();
}

void LayoutTab::showCheck()
{
    if (!isVisible() || !table())
        return;
    if (m_drawn != workspace()->selectedState().drawn())
        showTable();
    else
        m_findings->showFindings(*m_distribution);
    showSelection();
}

void LayoutTab::showTable()
{
    m_drawn = workspace()->selectedState().drawn();
    m_distribution = std::make_shared<Distribution>(m_drawn);
    m_files = std::make_shared<FileGrid>(m_drawn);
    m_title->setText(qs(table()->name.text()));
    m_measure->setEnabled(m_distribution->isCounted());
    m_findings->showFindings(*m_distribution);
    if (table()->delta)
        m_deltaCard->setTable(workspace()->warehouse().storage(), table());
    arrangeCards();
    showVersion();
    showVerdict();
    showMeasure();
    showColumns();
}

/// The columns take the place of a map that would have nothing to show.
void LayoutTab::arrangeCards()
{
    const bool keyed =
        m_distribution->axis() == Distribution::Axis::Buckets && !m_drawn->files.empty();
    const bool mapped =
        keyed && !m_drawn->definition->partitionColumns.empty() && m_files->columnCount() > 1;
    const bool tiled = !keyed && m_drawn->files.size() > 1;
    const bool ranged = m_drawn->delta && m_deltaView->current() == 0;
    m_deltaView->setVisible(m_drawn->delta != nullptr);
    m_deltaCard->setVisible(ranged);
    m_chartCard->setVisible(!ranged);
    setFocusEntry(this, ranged ? static_cast<QWidget*>(m_deltaCard) : m_chart);
    m_mapCard->setVisible(mapped);
    m_treemapCard->setVisible(tiled && !ranged);
    m_columnsCard->setVisible(!mapped && !tiled && !ranged);
    m_topKeys->setVisible(keyed);
    m_sizesCard->setVisible(tiled);
}

void LayoutTab::showVersion()
{
    const SnapshotPtr earlier = m_deltaCard->isHidden() ? nullptr : m_deltaCard->earlierVersion();
    m_totals = earlier ? std::make_shared<const Distribution>(earlier) : m_distribution;
    m_facts->setText(qs(describeLayout(earlier ? *earlier : *table())));
    m_sizes->setHistogram(fileSizeHistogram(m_totals->table()), "file");
    m_findings->setTitle("Findings",
                         earlier ? QString("of version %1").arg(m_drawn->generation) : QString());
}

/// What the rows say of the buckets, unless that is just what the definition says.
void LayoutTab::showVerdict()
{
    static constexpr std::array leads = {"", "", "Detected, likely. ", "Detected, certain. "};
    const auto check = workspace()->selectedState().check;
    const bool differs = check && check->detected() && check->detected() != check->declared;
    m_verdict->setVisible(
        differs || (check && table()->origin == TableSnapshot::Origin::Files && !table()->delta));
    m_accept->setVisible(differs && workspace()->warehouse().isBrowsed());
    if (check) {
        m_verdictText->say(leads[static_cast<size_t>(check->detection.confidence)] +
                               qs(check->detection.explanation),
                           Label::Tone::Plain);
    }
}

void LayoutTab::showMeasure()
{
    const QString noun = qs(m_distribution->noun());
    const Bins bins = Bins::atMost(ShareChart::maxBars, m_distribution->shares().size());
    m_chartCard->setTitle((measure() == Measure::Rows ? "Rows per " : "Bytes per ") + noun,
                          bins.width > 1 ? QString("a bar shows the largest of %1").arg(bins.width)
                                         : "click a bar to see its rows");
    m_chart->setDistribution(m_distribution, measure());
    m_mapCard->setTitle(m_files->columnsAreBuckets() ? "Partitions × buckets"
                                                     : "Partitions × files",
                        "click a cell to see its rows");
    m_map->setGrid(m_files, measure());
    m_treemapCard->setTitle(
        QString(m_drawn->definition->partitionColumns.empty() ? "Files" : "Partitions and files") +
            (measure() == Measure::Rows ? " by rows" : " by bytes"),
        "double-click a tile to see its rows");
    m_treemap->setTable(m_drawn, measure());
    showFigures();
}

void LayoutTab::showFigures()
{
    const Amount& total = m_totals->total();
    const bool partitioned = !m_totals->table().definition->partitionColumns.empty();
    const SnapshotPtr soFar = workspace()->selectedState().counting;
    const std::string uncounted = soFar ? "≥ " + formatCount(soFar->knownRows()) : "not counted";
    const std::array<std::string, 5> values = {
        m_totals->isCounted() ? formatCount(total.rows) : uncounted, formatBytes(total.bytes),
        partitioned ? formatCount(m_totals->table().partitionCount()) : "none",
        formatCount(total.files),
        formatSkew(m_totals->skew(m_totals->isCounted() ? measure() : Measure::Bytes))};
    for (size_t index = 0; index < values.size(); ++index)
        m_figures[index].value->setText(qs(values[index]));
    const bool isPartial = total.damaged > 0 && m_totals->isCounted();
    m_figures.front().caption->setText(isPartial ? "Rows (partial)" : "Rows");
    m_figures.front().value->setTone(isPartial ? Label::Tone::Error : Label::Tone::Plain);
    const bool isSkewed = m_totals == m_distribution && m_findings->showsSkew();
    m_figures.back().value->setTone(isSkewed ? Label::Tone::Warning : Label::Tone::Plain);
}

void LayoutTab::showColumns()
{
    if (m_columnsCard->isHidden())
        return;
    const TableDefinition& definition = *m_drawn->definition;
    QList<SmallGrid::Row> rows;
    for (const Column& column : definition.allColumns())
        rows << SmallGrid::Row{qs(column.name), qs(column.type.name()),
                               roleOf(definition, column.name), qs(column.comment)};
    m_columns->setRows({"name", "type", "role", "comment"}, rows);
}

void LayoutTab::showSelection()
{
    const TablePart& part = workspace()->selectedPart();
    m_chart->setSelection(part);
    m_map->setSelection(part);
    m_treemap->setSelection(part);
    m_deltaCard->setSelection(part);
    if (!m_topKeys->isHidden()) {
        const int largest = m_distribution->largest(measure()).value_or(0);
        m_topKeys->showBucket(m_distribution->shareOf(part).value_or(largest));
    }
}

void LayoutTab::activate(const TablePart& part)
{
    workspace()->selectPart(part);
    Q_EMIT rowsRequested();
}

} // namespace bucketscope::ui
