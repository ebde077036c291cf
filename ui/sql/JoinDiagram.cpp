#include "ui/sql/JoinDiagram.h"

#include "core/base/Text.h"
#include "ui/widgets/ChartSaving.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QPainter>

namespace bucketscope::ui {

namespace {

constexpr int linkHeight = 34;

/// One table's buckets, as many of the first as fit.
struct Strip {
    std::string name;
    int buckets = 0;
    int shown = 0;
    QRectF area;

    QRectF box(int bucket) const
    {
        const double width = area.width() / shown;
        return {area.left() + bucket * width + 1, area.top(), width - 2, area.height()};
    }

    QString caption() const
    {
        return qs(fmt::format("{} · {}{}", name,
                              shown < buckets ? fmt::format("first {} of ", shown) : "",
                              counted(buckets, "bucket")));
    }
};

} // namespace

JoinDiagram::JoinDiagram(JoinPlan join) : m_join(std::move(join))
{
    setFont(scaledFont(font(), 0.85));
    setFixedHeight(4 * fontMetrics().height() + linkHeight + 18);
    setAccessibleName("Buckets that meet");
    setAccessibleDescription(qs(m_join.reason));
    makeSavable(this);
}

void JoinDiagram::paintEvent(QPaintEvent*)
{
    const int line = fontMetrics().height();
    const int fitting = std::max(1, width() / (fontMetrics().horizontalAdvance("00") + 4));
    const Strip top{m_join.leftName, m_join.leftBuckets, std::min(m_join.leftBuckets, fitting),
                    QRectF(0, line + 3, width(), line + 6)};
    const Strip bottom{m_join.rightName, m_join.rightBuckets,
                       std::min(m_join.rightBuckets, fitting),
                       top.area.translated(0, top.area.height() + linkHeight)};
    const int groups = std::min(top.buckets, bottom.buckets);

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().muted);
    painter.drawText(rect(), Qt::AlignTop, top.caption());
    painter.drawText(rect(), Qt::AlignBottom, bottom.caption());
    // The first group stands out, as an example to follow among crossing lines.
    for (int bucket = 0; bucket < std::max(top.shown, bottom.shown); ++bucket) {
        const QRectF from = top.box(bucket % top.buckets);
        const QRectF to = bottom.box(bucket % bottom.buckets);
        painter.setPen(bucket % groups == 0 ? QPen(theme().hot, 2) : QPen(theme().bar, 1));
        painter.drawLine(QLineF(from.center().x(), from.bottom(), to.center().x(), to.top()));
    }
    for (const Strip& strip : {top, bottom}) {
        for (int bucket = 0; bucket < strip.shown; ++bucket) {
            painter.setPen(bucket % groups == 0 ? QPen(theme().hot, 1.5) : QPen(Qt::NoPen));
            painter.setBrush(theme().selection);
            painter.drawRoundedRect(strip.box(bucket), 3, 3);
            painter.setPen(theme().text);
            painter.drawText(strip.box(bucket), Qt::AlignCenter, QString::number(bucket + 1));
        }
    }
}

} // namespace bucketscope::ui
