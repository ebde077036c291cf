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

FileBoxesView::Arrangement FileBoxesView::arrange(const QFont& font, int rows) const
{
    const QFontMetricsF metrics(font);
    const double line = metrics.height();
    const int columns = (std::ssize(m_boxes) + rows - 1) / rows;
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
    return {font,
            columns,
            {room.width(), std::min(room.height(), needed.height() + line)},
            std::max(needed.width() / std::max(1.0, room.width()),
                     needed.height() / std::max(1.0, room.height()))};
}

FileBoxesView::Arrangement FileBoxesView::bestArrangement() const
{
    Arrangement best{.crowding = std::numeric_limits<double>::max()};
    for (const double scale : fittingScales) {
        for (int rows = 1; rows <= std::min<int>(m_boxes.size(), 8); ++rows) {
            Arrangement tried = arrange(scaledFont(font(), scale), rows);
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
    m_drawn.clear();
    // Chips come last, so that they pass over the boxes on their way.
    for (const bool isFrame : {true, false}) {
        for (int index = 0; index < std::ssize(m_boxes); ++index) {
            const auto [row, column] = std::div(index, places.columns);
            const QRectF cell(QPointF(1 + column * (places.cell.width() + gap),
                                      1 + row * (places.cell.height() + gap)),
                              places.cell);
            painter.setOpacity(m_boxes[index].use == FileBox::Use::Skipped ? 0.5 : 1);
            if (isFrame)
                paintFrame(painter, m_boxes[index], cell);
            else
                paintChips(painter, m_boxes[index], cell);
        }
    }
}

void FileBoxesView::paintFrame(QPainter& painter, const FileBox& box, const QRectF& cell) const
{
    const QFontMetricsF metrics(painter.font());
    const double line = metrics.height();
    const bool isRead = box.use == FileBox::Use::Read;
    const QString heading = qs(box.heading);
    if (box.isInFolder)
        drawFolder(painter, cell,
                   std::min(cell.width(), metrics.horizontalAdvance(heading) + 3 * padding), line);
    drawLine(painter, {cell.left() + padding + 1, cell.top() + 1, cell.width() - 2 * padding, line},
             heading, theme().text);

    const QRectF sheet = sheetOf(box, cell, line);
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
