#include "ui/design/LayoutView.h"

#include "core/analysis/Findings.h"
#include "core/base/Text.h"
#include "ui/design/Predicting.h"
#include "ui/layout/HistogramView.h"
#include "ui/layout/ShareChart.h"
#include "ui/widgets/FileMap.h"

namespace bucketscope::ui {

LayoutView::LayoutView(const QString& title)
    : Card(title), m_title(title), m_skew(Label::heading({})), m_files(Label::elided()),
      m_message(Label::paragraph()), m_charts(new QWidget), m_bars(new ShareChart),
      m_lowerTitle(Label::elided()), m_map(new FileMap(FileMap::Shading::Size)),
      m_sizes(new HistogramView("File sizes"))
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_skew->setObjectName(title + " skew");
    m_files->setObjectName(title + " files");
    m_message->setAlignment(Qt::AlignCenter);
    m_bars->viewport()->unsetCursor();
    m_map->unsetCursor();
    m_map->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    header()->addWidget(m_skew);
    QVBoxLayout* column = makeColumn(m_charts, 3);
    column->addWidget(m_files);
    column->addWidget(m_bars, 1);
    column->addWidget(m_lowerTitle);
    column->addWidget(m_map, 1);
    column->addWidget(m_sizes, 1);
    body()->addWidget(m_charts, 1);
    body()->addWidget(m_message, 1);
}

void LayoutView::setPicture(const Picture& picture)
{
    const Distribution& shares = *picture.distribution;
    const TableDefinition& table = *picture.table->definition;
    const Measure measure = shares.isCounted() ? Measure::Rows : Measure::Bytes;
    setTitle(m_title,
             qs(fmt::format("{} per {}", shares.isCounted() ? "rows" : "bytes", shares.noun())));
    const auto largest = shares.largest(Measure::Rows);
    const bool isSkewed = table.isBucketed() && largest &&
                          isOverfull(shares.shares()[*largest].rows,
                                     shares.evenShare(Measure::Rows), table.bucketCount);
    m_skew->say(largest ? qs((isSkewed ? "▲ skew " : "skew ") + formatSkew(shares.skew(measure)))
                        : "",
                isSkewed ? Label::Tone::Warning : Label::Tone::Plain);
    m_files->say(
        qs(fmt::format("{}, {} · median {}, largest {}", counted(shares.total().files, "file"),
                       formatBytes(shares.total().bytes), formatBytes(picture.medianBytes),
                       formatBytes(picture.largestBytes))),
        Label::Tone::Plain);
    m_files->setToolTip(m_files->text());
    m_bars->setDistribution(picture.distribution, measure);
    m_map->setGrid(picture.grid, measure);
    m_sizes->setHistogram(fileSizeHistogram(*picture.table), "file");
    m_hasHeatmap = table.isBucketed() && !table.partitionColumns.empty();
    preferHeatmap(m_prefersHeatmap);
    m_message->hide();
    m_charts->show();
}

void LayoutView::showNothing(const QString& text, Label::Tone tone)
{
    setTitle(m_title);
    m_skew->say({});
    m_charts->hide();
    m_message->say(text, tone);
}

void LayoutView::preferHeatmap(bool prefer)
{
    m_prefersHeatmap = prefer;
    const bool showsMap = prefer && m_hasHeatmap;
    m_map->setVisible(showsMap);
    m_sizes->setVisible(!showsMap);
    m_lowerTitle->setText(showsMap ? "Partitions × buckets" : "Files by size");
}

} // namespace bucketscope::ui
