#pragma once

#include "core/warehouse/TableSnapshot.h"

#include <QWidget>

namespace bucketscope::ui {

class Label;
class Workspace;

/// A tab about the selected table. It does no work while hidden, and says what to do when there is
/// no table.
class TableTab : public QWidget {
    Q_OBJECT

protected:
    explicit TableTab(Workspace* workspace);

    Workspace* workspace() const { return m_workspace; }
    /// Where a subclass puts its widgets.
    QWidget* content() const { return m_content; }
    /// The table on show, or null.
    const SnapshotPtr& table() const { return m_table; }

    /// table() is new, and not null. showSelection() follows.
    virtual void showTable() {}
    virtual void showSelection() {}

    void showEvent(QShowEvent* event) override;

private:
    void catchUp();

    Workspace* m_workspace;
    QWidget* m_content;
    Label* m_advice;
    SnapshotPtr m_table;
    bool m_behind = true;
};

} // namespace bucketscope::ui
