#include "ui/layout/TreemapView.h"

#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <ranges>

namespace bucketscope::ui {

namespace {

QRectF toRect(const Box& box)
{
    return {box.x, box.y, box.width, box.height};
}

} // namespace

TreemapView::TreemapView()
{
    setAccessibleName("Treemap");
    setFont(scaledFont(font(), 0.85));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    setMinimumHeight(60);
    makeSavable(this);
}

void TreemapView::setTable(SnapshotPtr table, Measure measure)
{
    m_table = std::move(table);
    m_measure = measure;
    m_tiledSize = {};
    update();
}

void TreemapView::setSelection(const TablePart& part)
{
    m_selection = part;
    update();
}

const std::vector<Tile>& TreemapView::tiles() const
{
    if (m_table && std::exchange(m_tiledSize, size()) != size())
        m_tiles = treemapOf(*m_table, m_measure, {0, 0, 1.0 * width(), 1.0 * height()},
                            fontMetrics().height() + 2);
    return m_tiles;
}

const Tile* TreemapView::selectedTile() const
{
    return m_table ? tileOf(tiles(), *m_table, m_selection) : nullptr;
}

QRectF TreemapView::rectOf(const TablePart& part) const
{
    const Tile* tile = tileOf(tiles(), *m_table, part);
    return tile ? toRect(tile->box) : QRectF();
}

const Tile* TreemapView::tileAt(QPointF position) const
{
    for (const Tile& tile : std::views::reverse(tiles())) {
        if (toRect(tile.box).contains(position))
            return &tile;
    }
    return nullptr;
}

QString TreemapView::tipOf(const Tile& tile) const
{
    const std::string name = describe(*m_table, tile.part);
    return qs((tile.isRun ? tile.label + ", of which the largest is " + name : name) + '\n' +
              tile.amount.text(m_measure));
}

bool TreemapView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Tile* tile = tileAt(help->pos());
    QToolTip::showText(help->globalPos(), tile ? plainTip(tipOf(*tile)) : QString(), this);
    return true;
}

void TreemapView::paintTile(QPainter& painter, const Tile& tile) const
{
    const QRectF area = toRect(tile.box).adjusted(0.5, 0.5, -0.5, -0.5);
    QColor color = tile.isDivided ? theme().heatLow : theme().accent;
    if (tile.amount.damaged > 0 && !tile.isDivided)
        color = theme().hot;
    else if (tile.isRun)
        color = theme().bar;
    painter.setPen(theme().surface);
    painter.setBrush(color);
    painter.drawRect(toRect(tile.box).toRect());

    const QFontMetrics metrics = fontMetrics();
    const QRectF text = area.adjusted(4, 1, -3, 0);
    if (text.width() < 3 * metrics.height() || text.height() < metrics.height())
        return;
    QString label = metrics.elidedText(qs(tile.label).simplified(), Qt::ElideMiddle, text.width());
    const QString size = qs(tile.amount.text(m_measure));
    if (!tile.isDivided && text.height() > 2 * metrics.height() &&
        metrics.horizontalAdvance(size) <= text.width())
        label += '\n' + size;
    painter.setPen(tile.isDivided ? theme().text : QColor(Qt::white));
    painter.drawText(text, Qt::AlignLeft | Qt::AlignTop, label);
}

void TreemapView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (tiles().empty()) {
        painter.setPen(theme().muted);
        painter.drawText(rect(), Qt::AlignCenter, "No data");
    }
    for (const Tile& tile : tiles())
        paintTile(painter, tile);
    if (const Tile* tile = selectedTile()) {
        painter.setPen(
            QPen(theme().hot, hasFocus() ? 3 : 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(toRect(tile->box).adjusted(1, 1, -1, -1));
    }
}

void TreemapView::mousePressEvent(QMouseEvent* event)
{
    if (const Tile* tile = tileAt(event->position()); tile && event->button() == Qt::LeftButton)
        Q_EMIT selected(TablePart(tile->part));
}

void TreemapView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const Tile* tile = tileAt(event->position()); tile && event->button() == Qt::LeftButton)
        Q_EMIT activated(TablePart(tile->part));
}

void TreemapView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const int step =
        (key == Qt::Key_Right || key == Qt::Key_Down) - (key == Qt::Key_Left || key == Qt::Key_Up);
    const Tile* current = selectedTile();
    if (step != 0 && !tiles().empty()) {
        const auto next = current ? current - tiles().data() + step : 0;
        Q_EMIT selected(
            TablePart(tiles()[std::clamp<ptrdiff_t>(next, 0, std::ssize(tiles()) - 1)].part));
    } else if (current && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        Q_EMIT activated(TablePart(m_selection));
    } else {
        event->ignore();
    }
}

} // namespace bucketscope::ui
