#include "ui/learn/JoinView.h"

#include "ui/learn/Chips.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QPainter>

#include <algorithm>

namespace bucketscope::ui {

namespace {

using lessons::JoinScene;

constexpr int workerBand = 2;
constexpr double gap = 6;

QString matchesText(int matches)
{
    return QString::number(matches) + (matches == 1 ? " match" : " matches");
}

} // namespace

JoinView::JoinView(JoinScene scene) : m_scene(std::move(scene)), m_isShuffled(m_scene.pairs.empty())
{
    setAccessibleName("Join");
    setAccessibleDescription(qs(m_scene.reason));
    setMinimumSize(200, 120);
    makeSavable(this);
    m_glide.setDuration(750);
    m_glide.setEasingCurve(QEasingCurve::InOutQuad);
    connect(&m_glide, &QVariantAnimation::valueChanged, this, [this](const QVariant& time) {
        m_time = time.toDouble();
        update();
    });
}

void JoinView::setShuffled(bool isShuffled)
{
    m_isShuffled = isShuffled || m_scene.pairs.empty();
    m_step = 0;
    moveTo(0);
}

int JoinView::steps() const
{
    return m_isShuffled ? m_scene.sides[0].files + m_scene.sides[1].files
                        : static_cast<int>(m_scene.pairs.size());
}

void JoinView::moveTo(int step)
{
    const bool isNext = std::abs(step - m_step) == 1;
    m_glide.stop();
    m_glide.setKeyValues({{0, isNext ? m_time : 1.0 * step}, {1, 1.0 * step}});
    m_step = step;
    if (isNext)
        m_glide.start();
    else
        m_time = step;
    update();
}

int JoinView::stepOf(int side, int file) const
{
    return m_isShuffled && side == 1 ? m_scene.sides[0].files + file : file;
}

QString JoinView::tally() const
{
    const bool isOver = m_step == steps();
    if (m_isShuffled) {
        int moved = 0;
        for (const int side : {0, 1}) {
            moved += std::ranges::count_if(m_scene.sides[side].rows, [&](const auto& row) {
                return stepOf(side, row.file) < m_step;
            });
        }
        return QString("Rows moved: %1 of %2").arg(moved).arg(m_scene.rowCount()) +
               (isOver ? " · " + matchesText(m_scene.allMatches()) : "");
    }
    int matches = 0;
    for (int pair = 0; pair < m_step; ++pair)
        matches += m_scene.pairs[pair].matches;
    const int lost = isOver ? m_scene.allMatches() - matches : 0;
    return QString("Bucket pairs: %1 · Rows moved: %2 · ").arg(m_step).arg(m_scene.rowsMoved()) +
           matchesText(matches) + (lost > 0 ? QString(" · %1 lost (orange)").arg(lost) : "");
}

JoinView::Band JoinView::arrange(int band, const QFontMetricsF& metrics) const
{
    const bool isWorkers = band == workerBand;
    const double tall = (height() - 2) * (m_isShuffled ? (isWorkers ? 0.36 : 0.28) : 0.36);
    const std::array tops = {1.0, height() - 1 - tall, (height() - tall) / 2};
    const int count = isWorkers ? std::ssize(m_scene.workerMatches) : m_scene.sides[band].files;
    const double pitch = (width() - 2 + gap) / count;

    std::vector<JoinScene::Row> rows = m_scene.sides[isWorkers ? 0 : band].rows;
    if (isWorkers)
        rows.insert(rows.end(), m_scene.sides[1].rows.begin(), m_scene.sides[1].rows.end());
    Band places{.chips = QList<QRectF>(rows.size()),
                .fits =
                    !isWorkers || metrics.horizontalAdvance("worker 0: 00 matches") < pitch - 16};
    for (int box = 0; box < count; ++box) {
        QList<qsizetype> members;
        for (qsizetype row = 0; row < std::ssize(rows); ++row) {
            if ((isWorkers ? rows[row].worker : rows[row].file) == box)
                members << row;
        }
        // Matching rows land side by side.
        std::ranges::stable_sort(members, {}, [&](qsizetype row) {
            return std::pair(rows[row].key.size(), rows[row].key);
        });
        QStringList texts;
        for (const qsizetype row : members)
            texts << qs(rows[row].key);
        places.boxes << QRectF(1 + box * pitch, tops[band], pitch - gap, tall);
        const QRectF area = places.boxes.last().adjusted(4, metrics.height() + 4, -4, -2);
        const QList<QRectF> chips = flowChips(texts, area, metrics);
        for (qsizetype member = 0; member < members.size(); ++member)
            places.chips[members[member]] = chips[member];
        places.fits = places.fits && (chips.isEmpty() || chips.last().bottom() <= area.bottom());
    }
    return places;
}

void JoinView::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const int used = m_isShuffled ? bands : workerBand;
    std::array<Band, bands> places;
    for (const QFont& type : fittingFonts(font())) {
        painter.setFont(type);
        for (int band = 0; band < used; ++band)
            places[band] = arrange(band, QFontMetricsF(painter.font()));
        if (std::ranges::all_of(places, &Band::fits))
            break;
    }
    if (!m_isShuffled)
        paintPairs(painter, places[0], places[1]);
    for (int band = 0; band < used; ++band)
        paintBoxes(painter, band, places[band]);
    for (const int side : {0, 1})
        paintRows(painter, side, places[side], places[workerBand]);
}

void JoinView::paintBoxes(QPainter& painter, int band, const Band& places) const
{
    const QFontMetricsF metrics(painter.font());
    for (int box = 0; box < places.boxes.size(); ++box) {
        const QRectF frame = places.boxes[box];
        const QRectF top(frame.left() + 5, frame.top() + 2, frame.width() - 10, metrics.height());
        QString caption = QString("worker %1").arg(box + 1);
        bool isLit = m_step == steps();
        if (band != workerBand) {
            const JoinScene::Side& side = m_scene.sides[band];
            const QString number = QString::number(box + 1);
            caption = qs(side.name) + (side.isBucketed ? ", bucket " : ", file ") + number;
            for (const QString& shorter : {QString(qs(side.name) + ' ' + number), number}) {
                if (metrics.horizontalAdvance(caption) > top.width())
                    caption = shorter;
            }
            isLit = m_step > 0 && (m_isShuffled ? stepOf(band, box) == m_step - 1 && !isLit
                                                : (m_step - 1) % side.files == box);
        } else if (isLit) {
            caption += ": " + matchesText(m_scene.workerMatches[box]);
        }
        drawBox(painter, frame, isLit);
        drawLine(painter, top, caption, theme().muted);
    }
}

void JoinView::paintPairs(QPainter& painter, const Band& top, const Band& bottom) const
{
    for (const bool isLine : {true, false}) {
        for (int index = 0; index < steps() && index < m_time; ++index) {
            const JoinScene::Pair& pair = m_scene.pairs[index];
            const QRectF from = top.boxes[pair.left];
            const QRectF to = bottom.boxes[pair.right];
            const QLineF link(from.center().x(), from.bottom(), to.center().x(), to.top());
            const double share = std::min(1.0, m_time - index);
            if (isLine) {
                painter.setPen(QPen(theme().link, index == m_step - 1 ? 3 : 1.5));
                painter.drawLine(link.p1(), link.pointAt(share));
            } else if (share == 1) {
                const QString text = matchesText(pair.matches);
                QRectF tag = flowChips({text}, rect(), QFontMetricsF(painter.font())).first();
                // At the side with more buckets, where no two lines end together.
                const qsizetype more = bottom.boxes.size() - top.boxes.size();
                tag.moveCenter(link.pointAt(more == 0 ? 0.5 : (more > 0 ? 1 : 0)));
                tag.moveTop(std::max(from.bottom(), std::min(tag.top(), to.top() - tag.height())));
                drawChip(painter, tag, text, ChipLook::Light);
            }
        }
    }
}

void JoinView::paintRows(QPainter& painter, int side, const Band& home, const Band& workers) const
{
    const std::vector<JoinScene::Row>& rows = m_scene.sides[side].rows;
    const qsizetype first = side == 0 ? 0 : std::ssize(m_scene.sides[0].rows);
    for (qsizetype index = 0; index < std::ssize(rows); ++index) {
        const JoinScene::Row& row = rows[index];
        const double share = std::clamp(m_time - stepOf(side, row.file), 0.0, 1.0);
        ChipLook look = side == 0 ? ChipLook::Solid : ChipLook::Light;
        QRectF place = home.chips[index];
        if (m_isShuffled) {
            painter.setOpacity(0.25);
            drawChip(painter, place, qs(row.key), look);
            painter.setOpacity(1);
            place.translate((workers.chips[first + index].topLeft() - place.topLeft()) * share);
        } else if (row.isLost && share == 1) {
            look = ChipLook::Hot;
        }
        drawChip(painter, place, qs(row.key), look);
    }
}

} // namespace bucketscope::ui
