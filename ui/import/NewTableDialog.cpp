#include "ui/import/NewTableDialog.h"

#include "core/sql/Parser.h"
#include "core/sql/Printer.h"
#include "ui/import/ColumnTable.h"
#include "ui/import/TableChoices.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/ResultCard.h"
#include "ui/widgets/SqlText.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

NewTableDialog::NewTableDialog(Workspace* workspace, QWidget* parent)
    : JobDialog("New table", "Create", parent), m_workspace(workspace),
      m_columns(new ColumnTable(true)), m_choices(new TableChoices(workspace)),
      m_sql(new SqlText("HiveQL of the table"))
{
    auto* columnsCard = new Card;
    columnsCard->setTitle("Columns", "type in the last row to add one");
    columnsCard->body()->addWidget(m_columns);
    m_sql->setReadOnly(true);
    QVBoxLayout* column = makeColumn(form(), 8);
    column->addWidget(makeRow({m_choices, columnsCard}), 3);
    column->addWidget(m_sql, 2);
    resize(820, 520);

    connect(m_columns, &ColumnTable::itemChanged, this, &NewTableDialog::columnsChanged);
    connect(m_choices, &TableChoices::changed, this, &NewTableDialog::showStatement);
    m_choices->suggestName("new_table");
    m_columns->append("id", "int");
}

Result<sql::CreateTable> NewTableDialog::statement() const
{
    const TableName name = m_choices->name();
    ARROW_RETURN_NOT_OK(checkObjectName("table", name.table));
    Schema columns;
    for (int row = 0; row < m_columns->rowCount(); ++row) {
        const std::string column = m_columns->text(row, ColumnTable::Name);
        if (column.empty())
            continue;
        ARROW_ASSIGN_OR_RAISE(
            Type type, about(column, sql::parseType(m_columns->text(row, ColumnTable::TypeName))));
        columns.push_back({column, std::move(type)});
    }
    sql::CreateTable create{.table = {name}, .definition = m_choices->definition(columns)};
    ARROW_RETURN_NOT_OK(create.definition.validate());
    return create;
}

void NewTableDialog::columnsChanged()
{
    const QSignalBlocker quiet(m_columns);
    if (!m_columns->text(m_columns->rowCount() - 1, ColumnTable::Name).empty())
        m_columns->append({}, "string");
    m_choices->setColumns(m_columns->names());
}

void NewTableDialog::showStatement()
{
    const Result<sql::CreateTable> create = statement();
    m_sql->setPlainText(create.ok() ? qs(sql::print(*create)) + ';' : QString());
    setReadiness(create.status());
}

void NewTableDialog::start()
{
    const Result<sql::CreateTable> create = statement();
    if (!create.ok())
        return;
    task()->start(running(m_workspace->warehouse(), {*create}),
                  [this, name = create->table.name](const Result<StatementResult>& result) {
                      if (!result.ok())
                          return showFailure(result.status());
                      m_workspace->refresh(name);
                      succeed(summarize(*result));
                  });
}

} // namespace bucketscope::ui
