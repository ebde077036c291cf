#include "ui/design/JoinPage.h"

#include "ui/design/DesignForm.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/ColumnPicker.h"
#include "ui/widgets/Task.h"

#include <QComboBox>

#include <algorithm>

namespace bucketscope::ui {

namespace {

/// The likeliest join column: one that both have, and a bucket key if possible.
std::vector<std::string> sharedColumn(const TableSnapshot& own, const TableSnapshot& other)
{
    std::vector<std::string> names = own.definition->bucketColumns;
    addNames(names, other.definition->bucketColumns);
    addNames(names, plainColumns(own));
    const Schema ours = own.definition->allColumns();
    const Schema theirs = other.definition->allColumns();
    std::erase_if(names, [&](const std::string& name) {
        return !findColumn(ours, name) || !findColumn(theirs, name);
    });
    names.resize(std::min<size_t>(names.size(), 1));
    return names;
}

} // namespace

JoinPage::JoinPage(const Workspace* workspace)
    : DesignPage(workspace), m_other(makeChoice("Join with")),
      m_ownColumns(new ColumnPicker("This table's columns", "this table's column")),
      m_otherColumns(new ColumnPicker("The other table's columns", "its column")),
      m_verdict(Label::heading({}, 1.15)), m_reason(Label::paragraph()),
      m_remedy(Label::paragraph()), m_changes{makeButton({}), makeButton({})}
{
    setTitle("Can it be joined bucket by bucket?", "as the tables are today");
    body()->addWidget(makeRow({new Label("With"), m_other, new Label("on"), m_ownColumns,
                               new Label("="), m_otherColumns, nullptr}));
    body()->addWidget(new BusyBar(task(), "Planning"));
    body()->addSpacing(6);
    for (Label* label : {m_verdict, m_reason, m_remedy})
        body()->addWidget(label);
    body()->addWidget(makeRow({m_changes[0], m_changes[1], nullptr}));
    body()->addStretch(1);

    for (const ColumnPicker* picker : {m_ownColumns, m_otherColumns})
        connect(picker, &ColumnPicker::changed, this, &JoinPage::outdate);
    connect(m_other, &QComboBox::currentIndexChanged, this, [this] {
        offerColumns();
        outdate();
    });
    for (size_t i = 0; i < m_changes.size(); ++i) {
        connect(m_changes[i], &QPushButton::clicked, this, [this, i] {
            const JoinAdvice::Change change = m_advice.changes[i];
            Q_EMIT designChosen(change.table, change.design);
        });
    }
    connect(workspace, &Workspace::tableChanged, this, [this] {
        if (!isVisible() || m_tables.empty())
            return;
        if (m_otherColumns->picked().empty())
            offerColumns();
        outdate();
    });
}

void JoinPage::reset()
{
    m_tables.clear();
    offerTables();
}

SnapshotPtr JoinPage::drawn(const TableName& name) const
{
    return workspace()->stateOf(name).drawn();
}

void JoinPage::offerTables()
{
    std::vector<TableName> tables;
    for (const auto& [name, state] : workspace()->tables()) {
        if (name != table()->name)
            tables.push_back(name);
    }
    if (tables == m_tables && !tables.empty())
        return;
    m_tables = tables;
    const QSignalBlocker quiet(m_other);
    m_other->clear();
    m_other->parentWidget()->setVisible(!tables.empty());
    for (const TableName& name : tables)
        m_other->addItem(qs(name.text()));
    const auto likely = std::ranges::find_if(tables, [this](const TableName& name) {
        const SnapshotPtr other = drawn(name);
        return other && !sharedColumn(*table(), *other).empty();
    });
    m_other->setCurrentIndex(likely == tables.end() ? 0 : likely - tables.begin());
    offerColumns();
}

void JoinPage::offerColumns()
{
    const SnapshotPtr own = drawn(table()->name);
    const SnapshotPtr other = m_tables.empty() ? nullptr : drawn(m_tables[m_other->currentIndex()]);
    for (const auto& [picker, side] :
         {std::pair(m_ownColumns, table()), std::pair(m_otherColumns, other)}) {
        const QSignalBlocker quiet(picker);
        picker->setColumns(side ? plainColumns(*side) : std::vector<std::string>());
        picker->setPicked(own && other ? sharedColumn(*own, *other) : std::vector<std::string>());
    }
}

void JoinPage::refresh()
{
    offerTables();
    task()->abandon();
    showAdvice({});
    if (m_tables.empty())
        return m_reason->say("There is no other table here. Open the folder that holds both.");
    if (m_ownColumns->picked().empty() || m_otherColumns->picked().empty())
        return m_reason->say("Pick the columns that the join compares.");
    const std::array<JoinSide, 2> sides = {
        JoinSide{table()->name, m_ownColumns->picked()},
        JoinSide{m_tables[m_other->currentIndex()], m_otherColumns->picked()}};
    task()->start([warehouse = workspace()->warehouse(),
                   sides](const Job& job) { return adviseJoin(warehouse, sides, job); },
                  [this](const Result<JoinAdvice>& advice) {
                      if (advice.ok())
                          showAdvice(*advice);
                      else
                          m_reason->say(qs(advice.status().message()), Label::Tone::Warning);
                  });
}

void JoinPage::showAdvice(const JoinAdvice& advice)
{
    m_advice = advice;
    if (advice.goesByBucket)
        m_verdict->say("✓ Yes", Label::Tone::Good);
    else
        m_verdict->say(advice.reason.empty() ? "" : "▲ No", Label::Tone::Warning);
    m_reason->say(qs(advice.reason), Label::Tone::Plain);
    m_remedy->say(advice.remedy.empty() ? "" : "The cheapest change: " + qs(advice.remedy),
                  Label::Tone::Plain);
    for (size_t i = 0; i < m_changes.size(); ++i) {
        m_changes[i]->setVisible(i < advice.changes.size());
        if (i < advice.changes.size())
            m_changes[i]->setText(
                plainCaption(qs("Try that on " + advice.changes[i].table.text())));
    }
}

} // namespace bucketscope::ui
