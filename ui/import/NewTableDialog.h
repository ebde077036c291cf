#pragma once

#include "core/sql/Statement.h"
#include "ui/import/JobDialog.h"

namespace bucketscope::ui {

class ColumnTable;
class SqlText;
class TableChoices;
class Workspace;

/// A form for CREATE TABLE.
class NewTableDialog : public JobDialog {
    Q_OBJECT

public:
    NewTableDialog(Workspace* workspace, QWidget* parent);

private:
    Result<sql::CreateTable> statement() const;
    void columnsChanged();
    void showStatement();
    void start() override;

    Workspace* m_workspace;
    ColumnTable* m_columns;
    TableChoices* m_choices;
    SqlText* m_sql;
};

} // namespace bucketscope::ui
