#pragma once

#include "core/table/TableDefinition.h"

#include <QDialog>

namespace bucketscope::ui {

class Label;
class SqlText;
class Task;
class Workspace;

/// Takes, changes or forgets the CREATE TABLE by which the selected, browsed table is read.
class DdlDialog : public QDialog {
    Q_OBJECT

public:
    DdlDialog(Workspace* workspace, QWidget* parent);

private:
    /// Keeps the text only if the table opens with it.
    void tryText();
    void keep(const QString& ddl);

    Workspace* m_workspace;
    TableName m_name;
    Task* m_task;
    SqlText* m_text;
    Label* m_message;
};

} // namespace bucketscope::ui
