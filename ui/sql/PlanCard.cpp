#include "ui/sql/PlanCard.h"

#include "core/base/Text.h"
#include "ui/sql/JoinDiagram.h"
#include "ui/widgets/ScanView.h"

#include <ranges>

namespace bucketscope::ui {

namespace {

/// A union of hundreds of tables would take long to lay out. The steps still name them all.
constexpr int mostDrawn = 12;

void addJoin(QVBoxLayout* column, const JoinPlan& join)
{
    const bool byBucket =
        join.method == JoinPlan::Method::BucketMerge || join.method == JoinPlan::Method::BucketHash;
    column->addWidget(Label::heading(byBucket ? "Joined bucket by bucket" : "Ordinary join"));
    if (byBucket)
        column->addWidget(new JoinDiagram(join));
    column->addWidget(Label::paragraph(qs(join.reason)));
    column->addSpacing(8);
}

void addScan(QVBoxLayout* column, const ScanPlan& scan)
{
    Label* amount = Label::elided();
    amount->setText(ScanView::files(scan) + " · " + ScanView::bytes(scan));
    auto* view = new ScanView;
    view->setScan(scan);
    column->addWidget(makeRow({Label::heading(qs(scan.table->name.text())), amount, nullptr}));
    column->addWidget(view);
    column->addSpacing(8);
}

} // namespace

PlanCard::PlanCard() : Card("Plan")
{
    setMinimumWidth(240);
    setPlan({});
}

void PlanCard::setPlan(const QueryPlan& plan)
{
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page, 3);
    for (const JoinPlan& join : plan.joins | std::views::take(mostDrawn))
        addJoin(column, join);
    for (const ScanPlan& scan : plan.scans | std::views::take(mostDrawn))
        addScan(column, scan);
    if (plan.lines.empty()) {
        column->addWidget(
            Label::paragraph("After a query, this shows which files it read and why."));
    } else {
        column->addWidget(Label::heading("Steps"));
        column->addWidget(Label::paragraph(qs(joined(plan.lines, "\n")), Label::Tone::Plain));
    }
    column->addStretch(1);
    delete m_page;
    m_page = makeScrolling(page);
    body()->addWidget(m_page, 1);
}

} // namespace bucketscope::ui
