#include "ui/learn/PictureCard.h"

#include "core/base/Text.h"
#include "core/lessons/Pictures.h"
#include "ui/layout/ShareChart.h"
#include "ui/learn/FileBoxesView.h"
#include "ui/learn/JoinView.h"
#include "ui/learn/LanesView.h"
#include "ui/learn/LessonCard.h"
#include "ui/learn/PointGridView.h"
#include "ui/learn/Transport.h"
#include "ui/sample/SummaryChart.h"
#include "ui/widgets/FileMap.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/ResultModel.h"
#include "ui/widgets/ScanView.h"

#include <QEvent>
#include <QHeaderView>

#include <algorithm>
#include <cmath>

namespace bucketscope::ui {

namespace {

/// A Grid whose rows and columns follow the size of the type, which projector mode changes.
class GrowingGrid : public Grid {
public:
    using Grid::Grid;

protected:
    bool event(QEvent* event) override
    {
        const bool handled = Grid::event(event);
        if (event->type() == QEvent::Show && model()) {
            verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
            fitColumns();
        }
        return handled;
    }
};

/// There is no Data tab to go to, so a click only selects.
template <typename View>
View* selectable(View* view)
{
    QObject::connect(view, &View::selected, view, &View::setSelection);
    QObject::connect(view, &View::activated, view, &View::setSelection);
    return view;
}

QWidget* viewOf(const lessons::FileBoxes& boxes)
{
    auto* view = new FileBoxesView;
    view->setBoxes(boxes);
    return view;
}

QWidget* viewOf(const std::shared_ptr<const Distribution>& shares)
{
    auto* chart = new ShareChart;
    chart->setDistribution(shares, Measure::Rows);
    return selectable(chart);
}

QWidget* viewOf(const std::shared_ptr<const FileGrid>& files)
{
    auto* map = new FileMap(FileMap::Shading::Size);
    map->setGrid(files);
    return selectable(map);
}

QWidget* viewOf(const ScanPlan& scan)
{
    auto* view = new ScanView;
    view->setScan(scan);
    static_cast<QBoxLayout*>(view->layout())->setStretch(0, 1);
    return view;
}

QWidget* viewOf(const ResultSetPtr& rows)
{
    auto* grid = new GrowingGrid("Rows");
    auto* model = new ResultModel(grid);
    model->setResult(rows);
    grid->setModel(model);
    grid->setPlaceholder("No rows");
    return grid;
}

QWidget* viewOf(const lessons::Estimates& estimates)
{
    SummaryFigures figures;
    figures.high = 0;
    for (const auto& [label, value, exact] : estimates.rows) {
        const QString text = qs(label + ": " +
                                (std::abs(value) < 100 ? fmt::format("{:.2f}", value)
                                                       : formatCount(std::llround(value))));
        figures.rows.push_back({.group = {text}, .value = value, .exact = exact});
        figures.low = std::min({figures.low, value, exact});
        figures.high = std::max({figures.high, value, exact});
    }
    auto* chart = new SummaryChart;
    chart->setFigures(figures, "The orange mark is the true figure.");
    return chart;
}

QWidget* viewOf(const lessons::HashTrace& trace)
{
    auto* lanes = new LanesView;
    lanes->showTrace(trace);
    return makeScrolling(lanes);
}

QWidget* viewOf(const lessons::PointGrid& grid)
{
    return new PointGridView(grid);
}

void fill(Card* card, const auto& content)
{
    card->body()->addWidget(viewOf(content), 1);
}

void fill(Card* card, const lessons::JoinScene& scene)
{
    auto* view = new JoinView(scene);
    auto* transport = new Transport(1100);
    Label* tally = Label::heading({});
    tally->setAccessibleName("Counts");
    const auto moveTo = [=](int step) {
        view->moveTo(step);
        tally->setText(view->tally());
    };
    const auto start = [=](bool isShuffled) {
        view->setShuffled(isShuffled);
        transport->setSteps(view->steps(), 0);
        moveTo(0);
        transport->play();
    };
    QObject::connect(transport, &Transport::moved, view, moveTo);
    if (!scene.pairs.empty()) {
        auto* method = new Segments({"Pairs", "Shuffle"});
        card->header()->addWidget(method);
        QObject::connect(method, &Segments::changed, view, [=](int index) { start(index == 1); });
    }
    card->header()->addWidget(transport);
    card->body()->addWidget(view, 1);
    card->body()->addWidget(tally);
    start(false);
}

} // namespace

Card* makePictureCard(const lessons::Picture& picture)
{
    auto* card = new LessonCard(qs(picture.title));
    card->setCaption(qs(picture.title), qs(picture.remark));
    // Pictures share what room there is, and never ask for more.
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    std::visit([card](const auto& content) { fill(card, content); }, picture.content);
    return card;
}

} // namespace bucketscope::ui
