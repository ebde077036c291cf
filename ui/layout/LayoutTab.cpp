#include "ui/layout/LayoutTab.h"

#include "core/analysis/Findings.h"
#include "core/base/Text.h"
#include "ui/layout/ShareChart.h"
#include "ui/layout/TopKeysCard.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/FileMap.h"
#include "ui/widgets/Grid.h"

#include <QGridLayout>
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

Label* titleOf(const Finding& finding)
{
    // The sign says what the colour says.
    static constexpr std::array signs = {"✓ ", "● ", "▲ "};
    static constexpr std::array tones = {Label::Tone::Good, Label::Tone::Plain,
                                         Label::Tone::Warning};
    const auto severity = static_cast<size_t>(finding.severity);
    Label* title = Label::heading(signs[severity] + qs(finding.title));
    title->setTone(tones[severity]);
    return title;
}

} // namespace

LayoutTab::LayoutTab(Workspace* workspace)
    : TableTab(workspace), m_title(Label::heading({}, 1.4)), m_facts(Label::elided()),
      m_cards(new QGridLayout), m_chartCard(new Card("Shares")),
      m_measure(new Segments({"Rows", "Bytes"})), m_chart(new ShareChart),
      m_mapCard(new Card("Files")), m_map(new FileMap(FileMap::Shading::Size)),
      m_topKeys(new TopKeysCard(workspace)), m_columnsCard(new Card("Columns")),
      m_columns(new SmallGrid("Columns"))
{
    m_chartCard->header()->addWidget(m_measure);
    m_chartCard->body()->addWidget(m_chart, 1);
    setFocusProxy(m_chart);
    m_mapCard->body()->addWidget(m_map, 1);
    m_columns->horizontalHeader()->setStretchLastSection(true);
    m_columnsCard->body()->addWidget(m_columns, 1);

    QVBoxLayout* column = makeColumn(content(), gap);
    m_facts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_facts->setIndent(8);
    m_title->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    column->addWidget(makeRow({m_title, m_facts}));
    column->addWidget(makeFigures());
    column->addLayout(m_cards, 1);
    m_cards->setSpacing(gap);
    m_cards->addWidget(m_chartCard, 0, 0);
    m_cards->addWidget(makeFindings(), 0, 1);
    m_cards->addWidget(m_mapCard, 1, 0);
    m_cards->addWidget(m_topKeys, 1, 1);
    m_cards->addWidget(m_columnsCard, 1, 0);
    for (int index = 0; index < m_cards->count(); ++index)
        m_cards->itemAt(index)->widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_cards->setColumnStretch(0, 64);
    m_cards->setColumnStretch(1, 36);
    m_cards->setRowStretch(0, 1);
    m_cards->setRowStretch(1, 1);

    connect(m_measure, &Segments::changed, this, [this] {
        showMeasure();
        showSelection();
    });
    connect(m_chart, &ShareChart::selected, workspace, &Workspace::selectPart);
    connect(m_map, &FileMap::selected, workspace, &Workspace::selectPart);
    connect(m_chart, &ShareChart::activated, this, &LayoutTab::activate);
    connect(m_map, &FileMap::activated, this, &LayoutTab::activate);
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
    m_figures.back().caption->setText("Skew: largest ÷ average");
    return row;
}

QWidget* LayoutTab::makeFindings()
{
    auto* card = new Card("Findings");
    auto* page = new QWidget;
    m_findings = makeColumn(page, 2);
    card->body()->addWidget(makeScrolling(page), 1);
    return card;
}

Measure LayoutTab::measure() const
{
    return m_measure->current() == 0 && m_distribution->isCounted() ? Measure::Rows
                                                                    : Measure::Bytes;
}

void LayoutTab::showTable()
{
    m_distribution = std::make_shared<Distribution>(table());
    m_files = std::make_shared<FileGrid>(table());
    m_title->setText(qs(table()->name.text()));
    m_facts->setText(qs(describeLayout(*table()->definition)));
    m_measure->setEnabled(m_distribution->isCounted());
    arrangeCards();
    showMeasure();
    showFindings();
    showColumns();
}

/// The columns take the place of whichever lower card would have nothing to show.
void LayoutTab::arrangeCards()
{
    const bool mapped = !table()->definition->partitionColumns.empty() && !table()->files.empty() &&
                        m_files->columnCount() > 1;
    const bool keyed = table()->definition->isBucketed() && !table()->files.empty();
    m_mapCard->setVisible(mapped);
    m_topKeys->setVisible(keyed);
    m_columnsCard->setVisible(!mapped || !keyed);
    m_cards->removeWidget(m_columnsCard);
    m_cards->addWidget(m_columnsCard, 1, mapped ? 1 : 0, 1, mapped || keyed ? 1 : 2);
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
    showFigures();
}

void LayoutTab::showFigures()
{
    const Amount& total = m_distribution->total();
    const bool partitioned = !table()->definition->partitionColumns.empty();
    const std::array<std::string, 5> values = {
        m_distribution->isCounted() ? formatCount(total.rows) : "not counted",
        formatBytes(total.bytes), partitioned ? formatCount(table()->partitions.size()) : "none",
        formatCount(total.files), formatSkew(m_distribution->skew(measure()))};
    for (size_t index = 0; index < values.size(); ++index)
        m_figures[index].value->setText(qs(values[index]));
}

void LayoutTab::showFindings()
{
    while (const QLayoutItem* item = m_findings->takeAt(0)) {
        delete item->widget();
        delete item;
    }
    bool skewed = false;
    for (const Finding& finding : findingsOf(*m_distribution)) {
        m_findings->addWidget(titleOf(finding));
        m_findings->addWidget(Label::paragraph(qs(finding.message), Label::Tone::Plain));
        m_findings->addSpacing(8);
        skewed |= finding.kind == Finding::Kind::Skew;
    }
    m_findings->addStretch();
    m_figures.back().value->setTone(skewed ? Label::Tone::Warning : Label::Tone::Plain);
}

void LayoutTab::showColumns()
{
    if (m_columnsCard->isHidden())
        return;
    const TableDefinition& definition = *table()->definition;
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
    if (!m_topKeys->isHidden()) {
        const int largest = m_distribution->largest(measure()).value_or(0);
        m_topKeys->showBucket(m_distribution, m_distribution->shareOf(part).value_or(largest));
    }
}

void LayoutTab::activate(const TablePart& part)
{
    // Selected while this tab is still in front, it would count keys that nobody sees.
    Q_EMIT rowsRequested();
    workspace()->selectPart(part);
}

} // namespace bucketscope::ui
