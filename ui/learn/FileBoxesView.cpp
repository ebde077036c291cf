#include "ui/learn/FileBoxesView.h"

#include "core/base/Text.h"
#include "ui/learn/Chips.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QPainter>

#include <algorithm>
#include <ranges>

namespace bucketscope::ui {

namespace {

using lessons::FileBox;

constexpr double gap = 8;
constexpr double padding = 5;

QStringList textsOf(const FileBox& box)
{
    constexpr int mostChips = 200;
    QStringList texts;
    for (const FileBox::Chip& chip : box.chips | std::views::take(mostChips))
        texts << qs(chip.text) + (chip.count > 1 ? " ×" + qs(formatCount(chip.count)) : "");
    return texts;
}

QString remarkOn(const FileBox& box)
{
    if (box.use == FileBox::Use::Unknown)
        return qs(counted(box.rows, "row"));
    return box.use == FileBox::Use::Read ? "read" : "skipped";
}

/// The file within a cell, under its heading.
QRectF sheetOf(const FileBox& box, const QRectF& cell, double line)
{
    const double inset = box.isInFolder ? 4 : 0;
    return cell.adjusted(inset, box.heading.empty() ? 0 : line + 3, -inset, -inset);
}

QRectF chipAreaOf(const FileBox& box, const QRectF& cell, double line)
{
    return sheetOf(box, cell, line).adjusted(padding, line + padding, -padding, -padding);
}

void drawFolder(QPainter& painter, const QRectF& cell, double tabWidth, double line)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().line);
    painter.drawRoundedRect(QRectF(cell.topLeft(), QSizeF(tabWidth, 2 * line)), 5, 5);
    painter.drawRoundedRect(cell.adjusted(0, line - 1, 0, 0), 6, 6);
}

bool shareFolder(const FileBox& a, const FileBox& b)
{
    return a.isInFolder && a.heading == b.heading;
}

/// Each box's column and row. A folder's files stay on one row, if they fit on any.
QList<QPoint> spotsOf(const lessons::FileBoxes& boxes, int columns)
{
    QList<QPoint> spots;
    QPoint next;
    for (size_t index = 0; index < boxes.size(); ++index) {
        const auto isFellow = [&](const FileBox& box) { return shareFolder(boxes[index], box); };
        const bool isFirst = index == 0 || !isFellow(boxes[index - 1]);
        const int run = isFirst ? std::ranges::count_if(boxes, isFellow) : 1;
        if (next.x() > 0 && next.x() + std::max(run, 1) > columns)
            next = {0, next.y() + 1};
        spots << next;
        ++next.rx();
    }
    return spots;
}

/// A skipped file must still be legible through a projector.
double opacityOf(const FileBox& box)
{
    return box.use == FileBox::Use::Skipped ? 0.72 : 1;
}

} // namespace

FileBoxesView::FileBoxesView()
{
    setAccessibleName("Files");
    setMinimumSize(120, 70);
    makeSavable(this);
    m_glide.setStartValue(0.0);
    m_glide.setEndValue(1.0);
    m_glide.setDuration(450);
    m_glide.setEasingCurve(QEasingCurve::InOutCubic);
    connect(&m_glide, &QVariantAnimation::valueChanged, this, [this] { update(); });
    connect(&m_glide, &QVariantAnimation::finished, this, [this] { update(); });
}

void FileBoxesView::setBoxes(lessons::FileBoxes boxes)
{
    m_glide.stop();
    if (!m_boxes.empty() && isVisible())
        m_glide.start();
    m_from = m_drawn;
    m_boxes = std::move(boxes);
    QStringList lines;
    for (const FileBox& box : m_boxes) {
        lines << QString("%1 %2, %3: %4")
                     .arg(qs(box.heading), qs(box.name), remarkOn(box), textsOf(box).join(", "));
    }
    setAccessibleDescription(lines.join('\n'));
    update();
}

FileBoxesView::Arrangement FileBoxesView::arrange(const QFont& font, int columns) const
{
    const QFontMetricsF metrics(font);
    const double line = metrics.height();
    const QList<QPoint> spots = spotsOf(m_boxes, columns);
    const int rows = spots.last().y() + 1;
    const QSizeF room((width() - 2 + gap) / columns - gap, (height() - 2 + gap) / rows - gap);
    QSizeF needed;
    for (const FileBox& box : m_boxes) {
        const QRectF area = chipAreaOf(box, QRectF({}, room), line);
        const QStringList texts = textsOf(box);
        // An empty box keeps room for a chip.
        const double bottom = flowChips(texts.isEmpty() ? QStringList("") : texts, area, metrics)
                                  .constLast()
                                  .bottom();
        double widest = std::max(metrics.horizontalAdvance(qs(box.heading)),
                                 metrics.horizontalAdvance(qs(box.name) + "  00 rows"));
        for (const QString& text : texts)
            widest = std::max(widest, metrics.horizontalAdvance(text) + line / 2);
        needed = needed.expandedTo(
            {widest + room.width() - area.width(), bottom + room.height() - area.bottom()});
    }
    Arrangement places{.font = font,
                       .crowding = std::max(needed.width() / std::max(1.0, room.width()),
                                            needed.height() / std::max(1.0, room.height()))};
    const QSizeF cell(room.width(), std::min(room.height(), needed.height() + line));
    for (const QPoint spot : spots) {
        places.cells << QRectF(
            {1 + spot.x() * (cell.width() + gap), 1 + spot.y() * (cell.height() + gap)}, cell);
    }
    return places;
}

FileBoxesView::Arrangement FileBoxesView::bestArrangement() const
{
    const int count = std::ssize(m_boxes);
    Arrangement best{.crowding = std::numeric_limits<double>::max()};
    for (const QFont& type : fittingFonts(font())) {
        for (int rows = 1; rows <= std::min(count, 8); ++rows) {
            Arrangement tried = arrange(type, (count + rows - 1) / rows);
            if (tried.crowding <= 1)
                return tried;
            if (tried.crowding < best.crowding)
                best = std::move(tried);
        }
    }
    return best;
}

void FileBoxesView::paintEvent(QPaintEvent*)
{
    if (m_boxes.empty())
        return;
    const Arrangement places = bestArrangement();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(places.font);
    paintHeadings(painter, places.cells);
    for (size_t index = 0; index < m_boxes.size(); ++index)
        paintFrame(painter, m_boxes[index], places.cells[index]);
    // Chips come last, so that they pass over the boxes on their way.
    m_drawn.clear();
    for (size_t index = 0; index < m_boxes.size(); ++index)
        paintChips(painter, m_boxes[index], places.cells[index]);
}

/// One folder is drawn round all of its files that are side by side.
void FileBoxesView::paintHeadings(QPainter& painter, const QList<QRectF>& cells) const
{
    const QFontMetricsF metrics(painter.font());
    const double line = metrics.height();
    for (qsizetype index = 0; index < cells.size();) {
        const FileBox& box = m_boxes[index];
        QRectF area = cells[index];
        double opacity = 0;
        do {
            opacity = std::max(opacity, opacityOf(m_boxes[index]));
            area |= cells[index++];
        } while (index < cells.size() && shareFolder(box, m_boxes[index]) &&
                 cells[index].left() > area.left());

        const QString heading = qs(box.heading);
        painter.setOpacity(1);
        if (box.isInFolder)
            drawFolder(painter, area,
                       std::min(area.width(), metrics.horizontalAdvance(heading) + 3 * padding),
                       line);
        painter.setOpacity(opacity);
        drawLine(painter,
                 {area.left() + padding + 1, area.top() + 1, area.width() - 2 * padding, line},
                 heading, theme().text);
    }
}

void FileBoxesView::paintFrame(QPainter& painter, const FileBox& box, const QRectF& cell) const
{
    const QFontMetricsF metrics(painter.font());
    const double line = metrics.height();
    const bool isRead = box.use == FileBox::Use::Read;
    const QRectF sheet = sheetOf(box, cell, line);
    painter.setOpacity(opacityOf(box));
    drawBox(painter, sheet, isRead);
    const QRectF top(sheet.left() + padding, sheet.top() + 2, sheet.width() - 2 * padding, line);
    drawLine(painter, top, qs(box.name), theme().muted);
    if (metrics.horizontalAdvance(qs(box.name) + remarkOn(box)) < top.width())
        drawLine(painter, top, remarkOn(box), isRead ? theme().link : theme().muted,
                 Qt::AlignRight);
}

void FileBoxesView::paintChips(QPainter& painter, const FileBox& box, const QRectF& cell)
{
    const QFontMetricsF metrics(painter.font());
    const QRectF area = chipAreaOf(box, cell, metrics.height());
    const QStringList texts = textsOf(box);
    const QList<QRectF> places = flowChips(texts, area, metrics);
    const auto fits = [&](qsizetype index) {
        return index < places.size() && places[index].bottom() <= area.bottom() + padding;
    };
    const double toGo =
        m_glide.state() == QAbstractAnimation::Running ? 1 - m_glide.currentValue().toDouble() : 0;
    painter.setOpacity(opacityOf(box));
    for (qsizetype index = 0; fits(index); ++index) {
        QRectF place = places[index];
        if (index + 1 < std::ssize(box.chips) && !fits(index + 1)) {
            drawLine(painter, place, "…", theme().muted, Qt::AlignHCenter);
            return;
        }
        // Equal texts keep their order. One that is new drops in from above.
        const QList<QPointF> earlier = m_from.values(texts[index]);
        const QPointF from = earlier.value(earlier.size() - 1 - m_drawn.count(texts[index]),
                                           QPointF(width() * 0.85, -place.height()));
        place.translate((from - place.topLeft()) * toGo);
        m_drawn.insert(texts[index], place.topLeft());
        drawChip(painter, place, texts[index],
                 box.chips[index].isMarked ? ChipLook::Hot : ChipLook::Light);
    }
}

} // namespace bucketscope::ui
