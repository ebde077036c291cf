#include "ui/design/AdvicePage.h"

#include "core/base/Text.h"
#include "ui/design/DesignForm.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/ColumnPicker.h"
#include "ui/widgets/Task.h"

#include <QSpinBox>

namespace bucketscope::ui {

AdvicePage::AdvicePage(const Workspace* workspace)
    : DesignPage(workspace), m_filtered(new ColumnPicker("I filter on", "nothing")),
      m_joined(new ColumnPicker("I join on", "nothing")),
      m_target(makeNumber("Target file size", 1, 16384, AdviceRequest().targetBytes >> 20)),
      m_summary(Label::paragraph())
{
    setTitle("Recommended keys", "the best first");
    m_target->setSuffix(" MB");
    m_target->setKeyboardTracking(false);
    auto* page = new QWidget;
    m_list = makeColumn(page, 2);
    body()->addWidget(makeRow({new Label("I filter on"), m_filtered, new Label("join on"), m_joined,
                               new Label("and want files of"), m_target, nullptr}));
    body()->addWidget(new BusyBar(task(), "Reading the keys"));
    body()->addWidget(m_summary);
    body()->addWidget(makeScrolling(page), 1);
    for (const ColumnPicker* picker : {m_filtered, m_joined})
        connect(picker, &ColumnPicker::changed, this, &AdvicePage::outdate);
    connect(m_target, &QSpinBox::valueChanged, this, &AdvicePage::outdate);
}

void AdvicePage::setPlanned(const SnapshotPtr& planned)
{
    m_planned = planned;
    if (planned)
        outdate();
}

void AdvicePage::assumeUse(std::vector<std::string> filtered, std::vector<std::string> joined)
{
    adoptTable();
    m_filtered->setPicked(std::move(filtered));
    m_joined->setPicked(std::move(joined));
}

void AdvicePage::reset()
{
    for (ColumnPicker* picker : {m_filtered, m_joined}) {
        const QSignalBlocker quiet(picker);
        picker->setColumns(plainColumns(*table()));
        picker->setPicked({});
    }
}

void AdvicePage::clearList()
{
    while (const QLayoutItem* item = m_list->takeAt(0)) {
        delete item->widget();
        delete item;
    }
    m_summary->say({});
}

void AdvicePage::refresh()
{
    const std::vector<std::string> partitions = design().partitionNames();
    const auto fits = [&](const SnapshotPtr& layout) {
        return layout && columnNames(layout->definition->partitionColumns) == partitions;
    };
    // Until the form's partitions are predicted, today's are all that there is to go by.
    const SnapshotPtr planned = !fits(table()) && fits(m_planned) ? m_planned : table();
    const auto question =
        std::tuple(table(), design().hash, columnNames(planned->definition->partitionColumns),
                   m_filtered->picked(), m_joined->picked(), m_target->value());
    if (std::exchange(m_asked, question) == question)
        return;
    clearList();
    const AdviceRequest request{.hash = design().hash,
                                .targetBytes = int64_t{m_target->value()} << 20,
                                .filterColumns = m_filtered->picked(),
                                .joinColumns = m_joined->picked(),
                                .planned = planned};
    task()->start(
        [warehouse = workspace()->warehouse(), name = table()->name,
         request](const Job& job) -> Result<Advice> {
            ARROW_ASSIGN_OR_RAISE(const OpenTable opened, warehouse.openTable(name, job));
            return advise(warehouse.storage(), opened, request, job);
        },
        [this](const Result<Advice>& advice) {
            if (advice.ok())
                return showAdvice(*advice);
            m_asked.reset();
            sayFailure(m_summary, advice.status());
        });
}

QPushButton* AdvicePage::makeUse(const QString& caption, const KeyCandidate& candidate)
{
    QPushButton* button = makeButton(caption, Look::Link);
    if (!candidate.key.empty())
        button->setAccessibleName(qs("Try " + joined(candidate.key, ", ")));
    connect(button, &QPushButton::clicked, this,
            [this, key = candidate.key, count = candidate.buckets] {
                Design chosen = design();
                chosen.key = key;
                chosen.buckets = key.empty() ? chosen.buckets : count;
                Q_EMIT designChosen(table()->name, chosen);
            });
    return button;
}

void AdvicePage::showAdvice(const Advice& advice)
{
    m_summary->say(qs(advice.summary), Label::Tone::Plain);
    if (advice.verdict == Advice::Verdict::DoNotBucket)
        m_list->addWidget(makeRow({makeUse("Try no buckets", {}), nullptr}));
    int rank = 0;
    for (const KeyCandidate& candidate : advice.candidates) {
        const std::string title = fmt::format("{}. {} into {}", ++rank, joined(candidate.key, ", "),
                                              counted(candidate.buckets, "bucket"));
        m_list->addSpacing(6);
        m_list->addWidget(
            makeRow({Label::heading(qs(title)), makeUse("Try it", candidate), nullptr}));
        m_list->addWidget(Label::paragraph(qs(candidate.reason)));
    }
    m_list->addStretch();
}

} // namespace bucketscope::ui
