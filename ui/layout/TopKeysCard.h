#pragma once

#include "core/analysis/Distribution.h"
#include "core/query/ResultSet.h"
#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

class SmallGrid;
class Task;
class Workspace;

/// The commonest keys of one bucket.
class TopKeysCard : public Card {
    Q_OBJECT

public:
    explicit TopKeysCard(Workspace* workspace);

    void showBucket(std::shared_ptr<const Distribution> distribution, int bucket);
    /// Or its wrapping note would take height from the cards above it.
    bool hasHeightForWidth() const override { return false; }

private:
    void showKeys(const ResultSetPtr& keys);

    Workspace* m_workspace;
    Task* m_task;
    QSpinBox* m_number;
    SmallGrid* m_grid;
    Label* m_note;
    std::shared_ptr<const Distribution> m_distribution;
    int m_bucket = 0;
};

} // namespace bucketscope::ui
