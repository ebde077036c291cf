#include "ui/sql/PlanCard.h"

#include "core/base/Text.h"
#include "ui/sql/JoinDiagram.h"
#include "ui/widgets/ScanView.h"

#include <ranges>

namespace bucketscope::ui {

namespace {

/// A union of hundreds of tables would take long to lay out.
constexpr int mostDrawn = 12;
constexpr int mostLines = 100;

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

/// A label for each line, so that a detail stays indented where it wraps.
void addSteps(QVBoxLayout* column, const std::vector<std::string>& lines)
{
    for (const std::string& line : lines | std::views::take(mostLines)) {
        const bool isDetail = line.starts_with(' ');
        Label* label =
            Label::paragraph(qs(trimmed(line)), isDetail ? Label::Tone::Muted : Label::Tone::Plain);
        label->setContentsMargins(isDetail ? 14 : 0, 0, 0, 0);
        column->addWidget(label);
    }
    if (std::ssize(lines) > mostLines)
        column->addWidget(Label::paragraph("EXPLAIN lists the rest."));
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
        addSteps(column, plan.lines);
    }
    column->addStretch(1);
    delete m_page;
    m_page = makeScrolling(page);
    body()->addWidget(m_page, 1);
}

} // namespace bucketscope::ui
