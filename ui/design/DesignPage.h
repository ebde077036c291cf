#pragma once

#include "core/analysis/design/Design.h"
#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

class Task;
class Workspace;

/// A page about the table and the design in the form. It does no work while hidden.
class DesignPage : public Card {
    Q_OBJECT

public:
    void setInput(const SnapshotPtr& table, const Design& design);

Q_SIGNALS:
    void designChosen(const bucketscope::TableName& table, const bucketscope::Design& design);
    void sqlRequested(const QString& text);

protected:
    explicit DesignPage(const Workspace* workspace);

    const Workspace* workspace() const { return m_workspace; }
    Task* task() const { return m_task; }
    const SnapshotPtr& table() const { return m_table; }
    const Design& design() const { return m_design; }

    /// table() is another table, or has other columns. refresh() follows.
    virtual void reset() {}
    virtual void refresh() = 0;
    /// Has refresh() called now, or else when the page is next shown.
    void outdate();
    /// Calls reset() if it is due.
    void adoptTable();
    void showEvent(QShowEvent* event) override;

    static void sayFailure(Label* label, const Status& status);

private:
    void catchUp();

    const Workspace* m_workspace;
    Task* m_task;
    SnapshotPtr m_table;
    SnapshotPtr m_resetFor;
    Design m_design;
    bool m_behind = false;
};

/// Whether the two are the same table with the same definition, whatever their files.
bool isSameLayout(const SnapshotPtr& a, const SnapshotPtr& b);

} // namespace bucketscope::ui
