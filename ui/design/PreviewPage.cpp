#include "ui/design/PreviewPage.h"

#include "ui/design/LayoutView.h"
#include "ui/design/Predicting.h"
#include "ui/design/SkewCurve.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

namespace {

const QString curveTitle = "Skew by bucket count";

QString curveRemark(const KeyFacts& key)
{
    if (key.floorAt(curveCounts().back()) <= 1)
        return "click a count to try it";
    return qs(fmt::format("dashed: the floor set by the key {}, with about {:.3g}% of the rows",
                          key.commonest, 100 * key.commonestShare));
}

} // namespace

PreviewPage::PreviewPage(Predicting* predicting)
    : m_drawing(new Task(this)), m_today(new LayoutView("Today")), m_after(new LayoutView("After")),
      m_curveCard(new Card(curveTitle)), m_curve(new SkewCurve)
{
    m_curveCard->body()->addWidget(m_curve, 1);
    m_curveCard->body()->addWidget(new BusyBar(predicting->curving(), "Trying every count"));
    m_curveCard->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QWidget* both = makeRow({m_today, m_after});
    both->layout()->setSpacing(10);
    QVBoxLayout* column = makeColumn(this, 10);
    column->addWidget(both, 7);
    column->addWidget(m_curveCard, 3);

    connect(m_curve, &SkewCurve::chosen, this, &PreviewPage::countChosen);
    connect(predicting, &Predicting::predicted, m_after, &LayoutView::setPicture);
    connect(predicting, &Predicting::scanStarted, this, [this] {
        m_after->showNothing("Reading the columns…");
        clearCurve({});
    });
    connect(predicting, &Predicting::curveFound, this,
            [this, predicting](const std::vector<SkewPoint>& points) {
                const auto& key = predicting->whatIf()->key();
                if (points.empty())
                    return clearCurve(key ? "Cancelled." : "Pick a bucket key to see its curve.");
                m_curve->setCurve(points, key->commonestShare);
                m_curveCard->setTitle(curveTitle, curveRemark(*key));
            });
    connect(predicting, &Predicting::failed, this, [this, predicting](const Status& status) {
        if (!predicting->whatIf())
            clearCurve("The curve appears once the columns are read.");
        m_after->showNothing(status.IsCancelled() ? "Cancelled. Change the form to try again."
                                                  : qs(status.message()),
                             status.IsCancelled() ? Label::Tone::Muted : Label::Tone::Error);
    });
}

void PreviewPage::clearCurve(const QString& text)
{
    m_curve->showNothing(text);
    m_curveCard->setTitle(curveTitle);
}

void PreviewPage::showToday(const SnapshotPtr& table)
{
    m_drawing->start([table](const Job&) { return Result<Picture>(Picture::of(table)); },
                     [this](const Result<Picture>& picture) {
                         if (picture.ok())
                             m_today->setPicture(*picture);
                     });
}

void PreviewPage::showCount(int buckets)
{
    m_curve->setCurrent(buckets);
}

void PreviewPage::preferHeatmap(bool prefer)
{
    m_today->preferHeatmap(prefer);
    m_after->preferHeatmap(prefer);
}

} // namespace bucketscope::ui
