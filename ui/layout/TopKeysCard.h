#pragma once

#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

class SmallGrid;
class Workspace;

/// The commonest keys of one bucket of the selected table, as its check counted them.
class TopKeysCard : public Card {
    Q_OBJECT

public:
    explicit TopKeysCard(Workspace* workspace);

    void showBucket(int bucket);

private:
    Workspace* m_workspace;
    QSpinBox* m_number;
    SmallGrid* m_grid;
};

} // namespace bucketscope::ui
