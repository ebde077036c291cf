#include "ui/layout/TopKeysCard.h"

#include "core/analysis/check/TableCheck.h"
#include "core/base/Text.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Grid.h"

#include <QSpinBox>

namespace bucketscope::ui {

TopKeysCard::TopKeysCard(Workspace* workspace)
    : Card("Top keys"), m_workspace(workspace),
      m_number(makeNumber("Bucket of the top keys", 1, 1, 1)), m_grid(new SmallGrid("Top keys"))
{
    m_number->setKeyboardTracking(false);
    header()->addWidget(new Label("in bucket", Label::Tone::Muted));
    header()->addWidget(m_number);
    body()->addWidget(m_grid, 1);
    connect(m_number, &QSpinBox::valueChanged, workspace,
            [workspace](int number) { workspace->selectPart({.bucket = number - 1}); });
}

void TopKeysCard::showBucket(int bucket)
{
    const TableState state = m_workspace->selectedState();
    const SnapshotPtr table = state.drawn();
    const QSignalBlocker quiet(m_number);
    m_number->setMaximum(table->definition->bucketCount);
    m_number->setValue(bucket + 1);
    if (!state.check || bucket >= std::ssize(state.check->census.buckets)) {
        setTitle("Top keys");
        m_grid->setRows({}, {});
        m_grid->setPlaceholder("The keys appear once the rows are checked.");
        return;
    }
    const KeyCensus::Bucket& census = state.check->census.buckets[bucket];
    QList<SmallGrid::Row> rows;
    for (const KeyCensus::TopKey& key : census.top) {
        rows << SmallGrid::Row{key.isNull ? QString() : qs(key.text), qs(formatCount(key.rows)),
                               qs(formatShare(key.rows, census.rows))};
    }
    setTitle("Top keys", "of " + qs(formatCount(census.keys)));
    m_grid->setRows({qs(table->definition->bucketColumns).join(", "), "rows", "share"}, rows, 2);
    m_grid->fillWidth();
    m_grid->setPlaceholder("No key hashes to this bucket.");
}

} // namespace bucketscope::ui
