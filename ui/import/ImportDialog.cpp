#include "ui/import/ImportDialog.h"

#include "core/base/Text.h"
#include "core/sql/Parser.h"
#include "ui/import/ColumnTable.h"
#include "ui/import/CsvChoices.h"
#include "ui/import/TableChoices.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/Task.h"

#include <QCheckBox>
#include <QRegularExpression>

namespace bucketscope::ui {

namespace {

constexpr size_t mostPreviewedColumns = 200;

/// Messages name the command line's flags, which mean nothing beside the form's own choices.
QString withoutFlags(const std::string& message)
{
    static const QRegularExpression flag(R"( \(--[^)]*\))");
    return qs(message).remove(flag);
}

Status withoutFlags(const Status& status)
{
    return status.ok() ? status : status.WithMessage(withoutFlags(status.message()).toStdString());
}

} // namespace

ImportDialog::ImportDialog(Workspace* workspace, const QString& path, QWidget* parent)
    : JobDialog("Import CSV", "Import", parent), m_workspace(workspace), m_path(path.toStdString()),
      m_previewing(new Task(this)), m_fileCard(new Card(qs(baseName(m_path)))),
      m_csv(new CsvChoices), m_rows(new SmallGrid("Preview")),
      m_notes(Label::paragraph({}, Label::Tone::Warning)), m_notesArea(makeScrolling(m_notes)),
      m_columns(new ColumnTable(false)), m_choices(new TableChoices(workspace)),
      m_append(new QCheckBox("Add the rows to this table")), m_preview(fail("Reading the file…"))
{
    m_fileCard->body()->addWidget(m_csv);
    m_notes->setAlignment(Qt::AlignTop);
    m_notesArea->setFixedWidth(300);
    m_fileCard->body()->addWidget(makeRow({m_rows, m_notesArea}), 1);
    auto* columnsCard = new Card;
    columnsCard->setTitle("Columns", "guessed types widen if later rows need it");
    columnsCard->body()->addWidget(m_columns);
    m_choices->header()->addWidget(m_append);
    m_choices->setName(qs(suggestTableName(m_path)));
    m_choices->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    QVBoxLayout* column = makeColumn(form(), 8);
    column->addWidget(m_fileCard, 1);
    column->addWidget(makeRow({columnsCard, m_choices}), 1);
    resize(980, 620);
    m_choices->setFocus();

    connect(m_csv, &CsvChoices::changed, this, &ImportDialog::preview);
    connect(m_columns, &ColumnTable::cellChanged, this, &ImportDialog::noteChosenType);
    connect(m_choices, &TableChoices::changed, this, &ImportDialog::check);
    connect(m_append, &QCheckBox::toggled, this, &ImportDialog::check);
    check();
    preview();
}

void ImportDialog::preview()
{
    m_previewing->start(
        [storage = m_workspace->warehouse().storage(), path = m_path,
         options = m_csv->options()](const Job&) { return previewCsv(storage, path, options); },
        [this](const Result<CsvPreview>& preview) {
            m_preview = preview;
            showPreview();
            check();
        });
}

void ImportDialog::showPreview()
{
    const QSignalBlocker quiet(m_columns);
    m_columns->setRowCount(0);
    m_notesArea->hide();
    m_rows->setRows({}, {});
    if (!m_preview.ok())
        return;
    m_fileCard->setTitle(qs(baseName(m_path)),
                         qs(formatBytes(m_preview->fileBytes) + " · " +
                            counted(m_preview->columns.size(), "column") + " · preview of " +
                            counted(m_preview->rows.size(), "row")));
    m_csv->showFound(m_preview->options);
    QStringList notes;
    for (const CsvColumn& column : m_preview->columns) {
        const auto chosen = m_chosenTypes.find(column.name);
        m_columns->append(qs(column.name),
                          qs(chosen == m_chosenTypes.end() ? column.type.name() : chosen->second));
        if (!column.note.empty())
            notes << withoutFlags(column.note);
    }
    m_notes->setText(notes.join("\n\n"));
    m_notesArea->setVisible(!notes.isEmpty());
    QList<SmallGrid::Row> rows;
    for (const auto& fields : m_preview->rows) {
        SmallGrid::Row& row = rows.emplace_back();
        for (size_t index = 0; index < std::min(fields.size(), mostPreviewedColumns); ++index)
            row << (fields[index] ? qs(*fields[index]) : QString());
    }
    m_rows->setRows(qs(m_columns->names()).mid(0, mostPreviewedColumns), rows);
    m_choices->setColumns(m_columns->names());
}

void ImportDialog::noteChosenType(int row, int field)
{
    if (field != ColumnTable::TypeName)
        return;
    m_chosenTypes[m_preview->columns[row].name] = m_columns->text(row, ColumnTable::TypeName);
    check();
}

Result<ImportRequest> ImportDialog::request() const
{
    ARROW_RETURN_NOT_OK(m_preview);
    ImportRequest request{.path = m_path, .csv = m_csv->options(), .table = m_choices->name()};
    ARROW_RETURN_NOT_OK(checkObjectName("table", request.table.table));
    if (m_workspace->tables().contains(request.table)) {
        request.append = true;
        if (m_append->isChecked())
            return request;
        return fail("{} exists. Choose another name, or add the rows to it.", request.table.text());
    }
    Schema columns;
    for (const CsvColumn& column : m_preview->columns) {
        columns.push_back({column.name, column.type});
        if (const auto chosen = m_chosenTypes.find(column.name); chosen != m_chosenTypes.end()) {
            ARROW_ASSIGN_OR_RAISE(request.types[column.name],
                                  about(column.name, sql::parseType(chosen->second)));
        }
    }
    const TableDefinition table = m_choices->definition(columns);
    ARROW_RETURN_NOT_OK(table.validate());
    request.partitionBy = columnNames(table.partitionColumns);
    request.clusterBy = table.bucketColumns;
    request.buckets = table.bucketCount;
    for (const SortColumn& column : table.sortColumns)
        request.sortBy.push_back(column.name);
    request.hash = table.hash;
    request.format = table.format;
    return request;
}

void ImportDialog::check()
{
    const bool exists = m_workspace->tables().contains(m_choices->name());
    const bool appends = exists && m_append->isChecked();
    m_append->setVisible(exists);
    m_choices->setLayoutEnabled(!appends);
    m_columns->setEnabled(!appends);
    setReadiness(withoutFlags(request().status()));
}

void ImportDialog::start()
{
    const Result<ImportRequest> chosen = request();
    if (!chosen.ok())
        return;
    task()->start(
        [warehouse = m_workspace->warehouse(), request = *chosen](const Job& job) {
            return importCsv(warehouse, request, job);
        },
        [this, name = chosen->table](const Result<ImportSummary>& imported) {
            if (!imported.ok())
                return showFailure(withoutFlags(imported.status()));
            m_workspace->refresh(name);
            succeed(
                withoutFlags(imported->summary + '\n' + joined(imported->notes, "\n")).trimmed());
        });
}

} // namespace bucketscope::ui
