#include "ui/layout/TopKeysCard.h"

#include "core/analysis/Findings.h"
#include "core/base/Text.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/ResultModel.h"
#include "ui/widgets/Task.h"

#include <QSpinBox>

namespace bucketscope::ui {

namespace {

constexpr int keysShown = 20;

} // namespace

TopKeysCard::TopKeysCard(Workspace* workspace)
    : Card("Top keys"), m_workspace(workspace), m_task(new Task(this)),
      m_number(makeNumber("Bucket of the top keys", 1, 1, 1)), m_grid(new SmallGrid("Top keys")),
      m_note(Label::paragraph())
{
    m_number->setKeyboardTracking(false);
    header()->addWidget(new Label("in bucket", Label::Tone::Muted));
    header()->addWidget(m_number);
    body()->addWidget(new BusyBar(m_task, "Counting keys"));
    body()->addWidget(m_note);
    body()->addWidget(m_grid, 1);
    connect(m_number, &QSpinBox::valueChanged, workspace,
            [workspace](int number) { workspace->selectPart({.bucket = number - 1}); });
}

void TopKeysCard::showBucket(std::shared_ptr<const Distribution> distribution, int bucket)
{
    if (distribution == m_distribution && bucket == m_bucket)
        return;
    m_distribution = std::move(distribution);
    m_bucket = bucket;
    const QSignalBlocker quiet(m_number);
    m_number->setMaximum(m_distribution->shares().size());
    m_number->setValue(bucket + 1);
    m_grid->setRows({}, {});
    m_grid->setPlaceholder({});
    m_note->say({});

    const sql::Query query = topKeysQuery(m_distribution->table(), {.bucket = bucket}, keysShown);
    m_task->start(running(m_workspace->warehouse(), {query}),
                  [this](const Result<StatementResult>& result) {
                      if (result.ok())
                          showKeys(result->rows);
                      else
                          m_grid->setPlaceholder(qs(result.status().message()));
                  });
}

void TopKeysCard::showKeys(const ResultSetPtr& keys)
{
    ResultModel model;
    model.setResult(keys);
    const int countColumn = model.columnCount() - 1;
    const bool counted = m_distribution->isCounted();
    QList<SmallGrid::Row> rows(model.rowCount());
    for (int row = 0; row < model.rowCount(); ++row) {
        for (int column = 0; column < countColumn; ++column)
            rows[row] << model.text(row, column);
        const int64_t count = model.text(row, countColumn).toLongLong();
        rows[row] << qs(formatCount(count))
                  << (counted ? qs(formatShare(count, m_distribution->shares()[m_bucket].rows))
                              : "");
        if (row == 0 && counted)
            m_note->say(qs(explainTopKey(*m_distribution, m_bucket, count)), Label::Tone::Warning);
    }
    m_grid->setRows(qs(m_distribution->table().definition->bucketColumns) << "rows" << "share",
                    rows, 2);
    m_grid->fillWidth();
    m_grid->setPlaceholder("This bucket is empty.");
}

} // namespace bucketscope::ui
