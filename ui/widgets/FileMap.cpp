#include "ui/widgets/FileMap.h"

#include "core/base/Text.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace bucketscope::ui {

namespace {

constexpr int smallestCell = 4;
constexpr int tallestCell = 22;
constexpr int widestCell = 120;
constexpr int labelGap = 8;

QColor blend(const QColor& from, const QColor& to, float share)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share),
                            std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

/// How many cells apart labels of this size must be.
int labelStep(double label, double cell)
{
    return std::max(1, static_cast<int>(std::ceil(label / cell)));
}

} // namespace

FileMap::FileMap(Shading shading) : m_shading(shading)
{
    setFont(scaledFont(font(), 0.85));
    setAccessibleName(shading == Shading::Size ? "Heatmap" : "Map of files read");
    if (shading == Shading::Size) {
        setFocusPolicy(Qt::StrongFocus);
        setCursor(Qt::PointingHandCursor);
    }
    makeSavable(this);
}

void FileMap::setGrid(std::shared_ptr<const FileGrid> grid, Measure measure)
{
    m_grid = std::move(grid);
    m_measure = measure;
    arrange();
    updateGeometry();
}

void FileMap::setSelection(const TablePart& part)
{
    m_selection = part;
    m_selectedBins = {};
    update();
    if (!m_grid || part.isWholeTable())
        return;
    const TableSnapshot& table = m_grid->table();
    for (const FileGrid::Cell& cell : m_grid->cells()) {
        // A bucket's later copies are in the cell of its first file.
        const TablePart cellsOf = part.bucket ? TablePart{part.folder, part.bucket} : part;
        if (cellsOf.contains(table, table.files[cell.firstFile]))
            m_selectedBins |=
                QRect(m_binned.columns.of(cell.column), m_binned.rows.of(cell.row), 1, 1);
    }
}

int FileMap::footerHeight() const
{
    return 2 * fontMetrics().height() + 7;
}

QSize FileMap::sizeHint() const
{
    const int rows = m_grid ? m_grid->rowCount() : 0;
    const int cells = std::clamp(rows * (fontMetrics().height() + 1), tallestCell, 170);
    return {300, cells + footerHeight()};
}

QSize FileMap::minimumSizeHint() const
{
    return {120, tallestCell + footerHeight()};
}

void FileMap::arrange()
{
    m_binned = {};
    if (m_grid && !m_grid->cells().empty()) {
        const auto& partitions = m_grid->table().partitions;
        const Bins probes = Bins::atMost(60, partitions.size());
        int left = 0;
        for (int probe = 0; probe < probes.count(); ++probe) {
            const QString label = qs(partitionLabel(partitions[probes.first(probe)]));
            if (!label.isEmpty())
                left = std::max(left, fontMetrics().horizontalAdvance(label) + labelGap + 2);
        }
        m_origin = QPointF(std::clamp(left, 1, std::max(1, width() / 3)), 1);
        const QSizeF room(width() - m_origin.x() - 1, std::max(1, height() - footerHeight()));
        m_binned =
            m_grid->binned(room.height() / smallestCell, room.width() / smallestCell, m_measure);
        m_cell = {std::min<double>(room.width() / m_binned.columns.count(), widestCell),
                  std::min<double>(room.height() / m_binned.rows.count(), tallestCell)};
    }
    setSelection(m_selection);
}

QRectF FileMap::binRect(QPoint bin) const
{
    return {m_origin + QPointF(bin.x() * m_cell.width(), bin.y() * m_cell.height()), m_cell};
}

QRectF FileMap::cellRect(int row, int column) const
{
    return binRect({m_binned.columns.of(column), m_binned.rows.of(row)});
}

const FileGrid::Cell* FileMap::cellAt(QPointF position) const
{
    if (m_binned.cells.empty())
        return nullptr;
    const int column = std::floor((position.x() - m_origin.x()) / m_cell.width());
    const int row = std::floor((position.y() - m_origin.y()) / m_cell.height());
    const QRect all(0, 0, m_binned.columns.count(), m_binned.rows.count());
    return all.contains(column, row) ? m_binned.at(row, column) : nullptr;
}

QColor FileMap::colorOf(const FileGrid::Cell& cell) const
{
    const Theme& colors = theme();
    if (m_shading == Shading::Verdict) {
        if (cell.verdict == Verdict::Read)
            return colors.link;
        return cell.verdict == Verdict::OtherPartition ? colors.line : colors.border;
    }
    const int64_t size = cell.amount.of(m_measure);
    return size == 0 ? colors.page
                     : blend(colors.heatLow, colors.heatHigh, 1.0F * size / m_binned.largest);
}

QString FileMap::tipOf(const FileGrid::Cell& cell) const
{
    const TableSnapshot& table = m_grid->table();
    std::string text = describe(table, m_grid->part(cell)) + "\n";
    if (table.files[cell.firstFile].rows)
        text += cell.amount.text(Measure::Rows) + " · ";
    text += cell.amount.text(Measure::Bytes);
    if (m_shading == Shading::Verdict)
        text += fmt::format("\n{}", describe(cell.verdict));
    return qs(text);
}

bool FileMap::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const FileGrid::Cell* cell = cellAt(help->pos());
    QToolTip::showText(help->globalPos(), cell ? plainTip(tipOf(*cell)) : QString(), this);
    return true;
}

void FileMap::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(theme().muted);
    if (m_binned.cells.empty()) {
        painter.drawText(rect(), Qt::AlignCenter, m_grid ? "No files" : "");
        return;
    }
    paintLabels(painter);
    paintLegend(painter);
    paintCells(painter);
    if (m_selectedBins.isValid()) {
        painter.setPen(QPen(hasFocus() ? theme().hot : theme().text, 1.5));
        painter.setBrush(Qt::NoBrush);
        const QRectF frame =
            binRect(m_selectedBins.topLeft()) | binRect(m_selectedBins.bottomRight());
        painter.drawRoundedRect(frame, 2, 2);
    }
}

void FileMap::paintCells(QPainter& painter) const
{
    const bool roomy = std::min(m_cell.width(), m_cell.height()) >= 8;
    painter.setRenderHint(QPainter::Antialiasing, roomy);
    painter.setPen(Qt::NoPen);
    for (int row = 0; row < m_binned.rows.count(); ++row) {
        for (int column = 0; column < m_binned.columns.count(); ++column) {
            const FileGrid::Cell* cell = m_binned.at(row, column);
            if (!cell)
                continue;
            const QRectF area = binRect({column, row});
            if (roomy) {
                painter.setBrush(colorOf(*cell));
                painter.drawRoundedRect(area.adjusted(0.8, 0.8, -0.8, -0.8), 2, 2);
            } else {
                painter.fillRect(area.adjusted(0, 0, m_cell.width() >= 8 ? -1 : 0, 0),
                                 colorOf(*cell));
            }
        }
    }
}

void FileMap::paintLabels(QPainter& painter) const
{
    const QFontMetrics metrics = fontMetrics();
    const int line = metrics.height();
    const double room = m_origin.x() - labelGap;
    const int rowStep = labelStep(line - 2, m_cell.height());
    for (int row = 0; row < m_binned.rows.count(); row += rowStep) {
        const Partition& partition = m_grid->partitionAt(m_binned.rows.first(row));
        const double top = std::max(0.0, binRect({0, row}).center().y() - line / 2.0);
        painter.drawText(QRectF(0, top, room, line), Qt::AlignRight | Qt::TextSingleLine,
                         metrics.elidedText(qs(partitionLabel(partition)), Qt::ElideMiddle, room));
    }
    if (!m_grid->columnsAreBuckets())
        return;
    const int widest = metrics.horizontalAdvance(QString::number(m_grid->columnCount())) + 6;
    const int columnStep = labelStep(widest * (m_cell.width() < 10 ? 2 : 1), m_cell.width());
    for (int column = 0; column < m_binned.columns.count(); column += columnStep) {
        const QRectF below = binRect({column, m_binned.rows.count()});
        const QRectF area(below.center().x() - widest / 2.0, below.top() + 1, widest, line);
        if (area.right() <= width() + 3)
            painter.drawText(area, Qt::AlignCenter,
                             QString::number(m_binned.columns.first(column) + 1));
    }
}

void FileMap::paintLegend(QPainter& painter) const
{
    const Theme& colors = theme();
    const int line = fontMetrics().height();
    const double bottom = binRect({0, m_binned.rows.count()}).top();
    QPointF place(m_origin.x(), bottom + 5 + (m_grid->columnsAreBuckets() ? line : 0));
    const auto write = [&](const QString& text) {
        painter.drawText(QRectF(place, QSizeF(width(), line)), text);
        place.rx() += fontMetrics().horizontalAdvance(text) + labelGap;
    };
    const auto swatch = [&](const QColor& color, int length) {
        painter.fillRect(QRectF(place + QPointF(0, 2), QSizeF(length, line - 4)), color);
        place.rx() += length;
    };
    if (m_shading == Shading::Size) {
        write("0");
        for (int step = 0; step <= 10; ++step)
            swatch(blend(colors.heatLow, colors.heatHigh, step / 10.0F), 6);
        write("  " + qs(Amount{m_binned.largest, m_binned.largest}.text(m_measure)));
    } else {
        swatch(colors.link, 10);
        write(" read ");
        swatch(colors.border, 10);
        write(" skipped ");
        if (m_grid->rowCount() > 1) {
            swatch(colors.line, 10);
            write(" other partition ");
        }
    }
    if (const int merged = m_binned.rows.width * m_binned.columns.width; merged > 1) {
        const QStringList notes =
            m_shading == Shading::Size
                ? QStringList{"· a cell shows the largest of %1", "· largest of %1"}
                : QStringList{"· %1 to a cell"};
        for (const QString& note : notes) {
            if (place.x() + fontMetrics().horizontalAdvance(note.arg(merged)) <= width())
                return write(note.arg(merged));
        }
    }
}

void FileMap::resizeEvent(QResizeEvent*)
{
    arrange();
}

void FileMap::mouseReleaseEvent(QMouseEvent* event)
{
    const FileGrid::Cell* cell = cellAt(event->position());
    if (cell && event->button() == Qt::LeftButton)
        Q_EMIT activated(m_grid->part(*cell));
}

void FileMap::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const QPoint step((key == Qt::Key_Right) - (key == Qt::Key_Left),
                      (key == Qt::Key_Down) - (key == Qt::Key_Up));
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        Q_EMIT activated(TablePart(m_selection));
    } else if (step.isNull()) {
        QWidget::keyPressEvent(event);
    } else {
        const QRect all(0, 0, m_binned.columns.count(), m_binned.rows.count());
        QPoint bin = m_selectedBins.isValid() ? m_selectedBins.topLeft() + step : QPoint();
        while (all.contains(bin) && !m_binned.at(bin.y(), bin.x()))
            bin += step;
        if (all.contains(bin))
            Q_EMIT selected(m_grid->part(*m_binned.at(bin.y(), bin.x())));
    }
}

} // namespace bucketscope::ui
