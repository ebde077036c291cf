#include "ui/tree/TreeMenu.h"

#include "core/base/Text.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"
#include "core/warehouse/Trash.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/ResultCard.h"
#include "ui/widgets/Task.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

#include <algorithm>

namespace bucketscope::ui {

namespace {

using Kind = WarehouseModel::Kind;

constexpr int queriedRows = 100;

std::string nameFrom(const QString& typed)
{
    return lowerCase(trimmed(typed.toStdString()));
}

Status checkNewName(std::string_view what, const std::string& name, bool isTaken)
{
    ARROW_RETURN_NOT_OK(checkObjectName(what, name));
    return isTaken ? fail("There is already a {} named {}.", what, name) : Status::OK();
}

/// From "price decimal(8,2)".
Result<Column> newColumn(const TableDefinition& table, const QString& typed)
{
    const QString declaration = typed.simplified();
    const std::string name = nameFrom(declaration.section(' ', 0, 0));
    if (findColumn(table.allColumns(), name))
        return fail("There is already a column named {}.", name);
    if (!declaration.contains(' '))
        return fail("Its type comes after the name.");
    ARROW_ASSIGN_OR_RAISE(Type type, sql::parseType(declaration.section(' ', 1).toStdString()));
    return Column{name, std::move(type)};
}

std::string lossOf(const SnapshotPtr& table, const TablePart& part, bool dropsTable = false)
{
    if (!table)
        return "Its files will go to the trash, unless it is external.";
    if (table->definition->external)
        return "The table is external, so its files stay where they are.";
    const Amount amount = amountOf(*table, part);
    std::string_view fate = "go to the trash";
    if (table->definition->delta && !dropsTable)
        fate = "leave the table. RESTORE TABLE brings them back, until a VACUUM";
    else if (purgesAtOnce(*table->definition))
        fate = "be deleted. The table has auto.purge, so this cannot be undone";
    return fmt::format("{} in {} will {}.",
                       amount.text(table->rows() ? Measure::Rows : Measure::Bytes),
                       counted(amount.files, "file"), fate);
}

sql::PartitionSpec specOf(const std::string& folder)
{
    sql::PartitionSpec spec;
    for (const QString& level : qs(folder).split('/')) {
        const PartitionFolder parsed = parsePartitionFolder(level.toStdString()).value();
        const std::string value = parsed.value.value_or(std::string(defaultPartitionName));
        spec.push_back({parsed.column, sql::Expr::string(value)});
    }
    return spec;
}

} // namespace

TreeMenu::TreeMenu(Workspace* workspace, QWidget* window)
    : QObject(window), m_workspace(workspace), m_window(window),
      m_task(new Task(this, Task::Effect::Writes))
{
}

void TreeMenu::popUp(const WarehouseModel::Item& item, QPoint position)
{
    auto* menu = new QMenu(m_window);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (m_workspace->warehouse().isBrowsed())
        addBrowsingActions(menu, item);
    else if (item.kind <= Kind::Database)
        addDatabaseActions(menu, item.name.database);
    else if (item.kind == Kind::Table)
        addTableActions(menu, item.name);
    else if (const SnapshotPtr table = m_workspace->stateOf(item.name).snapshot)
        addPartActions(menu, table, item.part);
    for (QAction* action : menu->actions())
        action->setEnabled(action->isEnabled() && m_workspace->isOpen() && !m_task->isBusy());
    menu->popup(position);
}

void TreeMenu::createDatabase()
{
    askText(
        m_window, "New database", "Name", {},
        [this](const QString& name) { run(sql::CreateDatabase{nameFrom(name)}); },
        [this](const QString& typed) {
            const std::string name = nameFrom(typed);
            return checkNewName("database", name,
                                std::ranges::count(m_workspace->databases(), name) > 0);
        });
}

void TreeMenu::addBrowsingActions(QMenu* menu, const WarehouseModel::Item& item)
{
    if (const SnapshotPtr table = m_workspace->stateOf(item.name).snapshot)
        addReadingActions(menu, table, item.part);
    menu->addSeparator();
    menu->addAction("This folder is open read-only")->setEnabled(false);
}

void TreeMenu::addDatabaseActions(QMenu* menu, const std::string& database)
{
    menu->addAction("Import CSV…", this, &TreeMenu::importRequested);
    menu->addAction("New table…", this, &TreeMenu::newTableRequested);
    menu->addAction("New database…", this, &TreeMenu::createDatabase);
    if (database.empty() || database == "default")
        return;
    const auto tables = std::ranges::count_if(
        m_workspace->tables(), [&](const auto& table) { return table.first.database == database; });
    menu->addSeparator();
    addDestructive(menu, "Drop database", database,
                   tables == 0 ? "It is empty."
                               : counted(tables, "table") +
                                     " will go to the trash too, with all files but external ones.",
                   sql::DropDatabase{.name = database, .cascade = tables > 0});
}

void TreeMenu::addTableActions(QMenu* menu, const TableName& name)
{
    const SnapshotPtr table = m_workspace->stateOf(name).snapshot;
    if (table) {
        addReadingActions(menu, table, {});
        menu->addSeparator();
        addTableChanges(menu, table);
    }
    addDestructive(menu, "Drop table", name.text(), lossOf(table, {}, true),
                   sql::DropTable{{name}});
}

void TreeMenu::addTableChanges(QMenu* menu, const SnapshotPtr& table)
{
    const TableName name = table->name;
    menu->addAction("Rename…", this, [this, name] { rename(name); });
    menu->addAction("Add column…", this, [this, table] { addColumn(table); });
    if (!table->definition->partitionColumns.empty() && !table->definition->delta)
        menu->addAction("Find new partition folders", this,
                        [this, name] { run(sql::RepairTable{{name}}); });
    menu->addSeparator();
    if (!table->definition->external)
        addDestructive(menu, "Truncate table", name.text(), lossOf(table, {}),
                       sql::Truncate{{name}});
}

void TreeMenu::addReadingActions(QMenu* menu, const SnapshotPtr& table, const TablePart& part)
{
    menu->addAction("Query in SQL", this, [this, table, part] {
        Q_EMIT sqlRequested(qs(sql::print(rowsQuery(*table, part, queriedRows))) + ';');
    });
    menu->addAction("Copy path", this, [table, part] {
        const std::string path =
            childPath(table->folder, part.file.empty() ? part.folder : part.file);
        QApplication::clipboard()->setText(qs(path));
    });
    if (!part.isWholeTable())
        return;
    menu->addAction("Show CREATE TABLE", this, [this, table] {
        const sql::CreateTable create{.table = {table->name}, .definition = *table->definition};
        Q_EMIT sqlRequested(qs(sql::print(create)) + ';');
    });
}

void TreeMenu::addPartActions(QMenu* menu, const SnapshotPtr& table, const TablePart& part)
{
    addReadingActions(menu, table, part);
    if (part.folder.empty() || !part.file.empty())
        return;
    menu->addSeparator();
    addDestructive(
        menu, "Drop partition", part.folder + " of " + table->name.text(), lossOf(table, part),
        sql::DropPartitions{.table = {table->name}, .partitions = {specOf(part.folder)}});
}

void TreeMenu::rename(const TableName& name)
{
    askText(
        m_window, "Rename table", "New name", qs(name.table),
        [this, name](const QString& typed) {
            const TableName renamed{name.database, nameFrom(typed)};
            run(sql::RenameTable{{name}, renamed}, renamed);
        },
        [this, name](const QString& typed) {
            const TableName renamed{name.database, nameFrom(typed)};
            return checkNewName("table", renamed.table, m_workspace->tables().contains(renamed));
        });
}

void TreeMenu::addColumn(const SnapshotPtr& table)
{
    askText(
        m_window, "Add column", "Name and type, such as: price decimal(8,2)", {},
        [this, table](const QString& typed) {
            run(sql::AddColumns{{table->name}, {*newColumn(*table->definition, typed)}});
        },
        [table](const QString& typed) { return newColumn(*table->definition, typed).status(); });
}

void TreeMenu::addDestructive(QMenu* menu, const QString& verb, const std::string& subject,
                              const std::string& loss, const sql::Statement& statement)
{
    menu->addAction(verb + "…", this, [=, this] {
        confirm(m_window, verb + ' ' + qs(subject) + '?', qs(loss), verb,
                [=, this] { run(statement); });
    });
}

void TreeMenu::run(const sql::Statement& statement, const TableName& selectAfter)
{
    m_workspace->stopReading();
    m_task->start(running(m_workspace->warehouse(), {statement}),
                  [this, selectAfter](const Result<StatementResult>& result) {
                      m_workspace->refresh(result.ok() ? selectAfter : TableName());
                      if (result.ok())
                          Q_EMIT finished(summarize(*result));
                      else if (!result.status().IsCancelled())
                          showFailure(m_window, "The change failed.",
                                      qs(result.status().message()));
                  });
}

} // namespace bucketscope::ui
