#pragma once

#include <QDialog>

class QPushButton;

namespace bucketscope::ui {

class SmallGrid;
class TrashActions;

/// Lists the trash, restores any entry of it, and empties it.
class TrashDialog : public QDialog {
    Q_OBJECT

public:
    TrashDialog(TrashActions* trash, QWidget* parent);

private:
    void fill();
    void restoreChosen();

    TrashActions* m_trash;
    SmallGrid* m_grid;
    QPushButton* m_restore;
    QPushButton* m_empty;
    QStringList m_folders; ///< Of the entries shown.
};

} // namespace bucketscope::ui
