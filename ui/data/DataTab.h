#pragma once

#include "ui/shell/TableTab.h"

class QPushButton;

namespace bucketscope::ui {

class ResultCard;
class Task;

/// The rows of the selection: the first at once, and all on request.
class DataTab : public TableTab {
    Q_OBJECT

public:
    static constexpr int firstRows = 1000;

    explicit DataTab(Workspace* workspace);

private:
    void showSelection() override;
    void load(std::optional<int64_t> limit);

    Task* m_task;
    Label* m_title;
    Label* m_part;
    QPushButton* m_wholeTable;
    QPushButton* m_loadAll;
    ResultCard* m_result;
};

} // namespace bucketscope::ui
