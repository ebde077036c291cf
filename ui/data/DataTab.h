#pragma once

#include "ui/shell/TableTab.h"

class QPushButton;

namespace bucketscope::ui {

class FileCard;
class ProfileView;
class ResultCard;
class Segments;
class Task;

/// The rows of the selection: the first at once, and all on request. Or their profile.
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
    Segments* m_view;
    ProfileView* m_profile;
    FileCard* m_file;
};

} // namespace bucketscope::ui
