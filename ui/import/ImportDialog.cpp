#include "ui/import/ImportDialog.h"

#include "core/base/Text.h"
#include "core/sql/Parser.h"
#include "ui/import/ColumnTable.h"
#include "ui/import/CsvChoices.h"
#include "ui/import/TableChoices.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/Task.h"

#include <QCheckBox>

#include <algorithm>

namespace bucketscope::ui {

namespace {

constexpr size_t mostPreviewedColumns = 200;

} // namespace

ImportDialog::ImportDialog(Workspace* workspace, const QString& path, QWidget* parent)
    : JobDialog("Import CSV", "Import", parent), m_workspace(workspace), m_path(path.toStdString()),
      m_previewing(new Task(this)), m_fileCard(new Card(qs(baseName(m_path)))),
      m_columnsCard(new Card("Columns")), m_csv(new CsvChoices), m_rows(new SmallGrid("Preview")),
      m_notes(Label::paragraph({}, Label::Tone::Warning)), m_notesArea(makeScrolling(m_notes)),
      m_columns(new ColumnTable(false)), m_choices(new TableChoices(workspace)),
      m_append(new QCheckBox("Add the rows to this table")), m_preview(fail("Reading the file…"))
{
    m_fileCard->body()->addWidget(m_csv);
    m_notes->setAlignment(Qt::AlignTop);
    m_notesArea->setFixedWidth(300);
    m_notesArea->setAccessibleName("Notes");
    m_notesArea->setFocusPolicy(Qt::TabFocus);
    m_notesArea->setStyleSheet("QScrollArea:focus { border: 1px solid palette(highlight); }");
    m_fileCard->body()->addWidget(makeRow({m_rows, m_notesArea}), 1);
    m_columnsCard->body()->addWidget(m_columns);
    m_choices->header()->addWidget(m_append);
    m_choices->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    QVBoxLayout* column = makeColumn(form(), 8);
    column->addWidget(m_fileCard, 1);
    column->addWidget(makeRow({m_columnsCard, m_choices}), 1);
    resize(1100, 620);
    m_choices->suggestName(qs(suggestTableName(m_path)));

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
         options = m_csv->options()](const Job&) { return previewImport(storage, path, options); },
        [this](const Result<ImportPreview>& preview) {
            m_preview = preview;
            showPreview();
            showNotes(preview.status());
            check();
        });
}

void ImportDialog::showPreview()
{
    const QSignalBlocker quiet(m_columns);
    m_columns->setRowCount(0);
    m_rows->setRows({}, {});
    m_rows->setPlaceholder(m_preview.ok() ? "The file has no rows."
                                          : "No preview. The message below says why.");
    if (!m_preview.ok()) {
        m_fileCard->setTitle(qs(baseName(m_path)));
        m_csv->showFound({});
        return;
    }
    m_fileCard->setTitle(qs(baseName(m_path)),
                         qs(formatBytes(m_preview->fileBytes) + " · " +
                            counted(m_preview->columns.size(), "column") + " · preview of " +
                            counted(m_preview->rows.size(), "row")));
    const bool isCsv = m_preview->format == FileFormat::Csv;
    m_csv->setVisible(isCsv);
    m_csv->showFound(m_preview->options);
    m_columnsCard->setTitle("Columns", isCsv ? "guessed types widen if later rows need it"
                                             : "with the types that the file states");
    for (const ImportColumn& column : m_preview->columns) {
        const auto chosen = m_chosenTypes.find(column.name);
        m_columns->append(qs(column.name),
                          qs(chosen == m_chosenTypes.end() ? column.type.name() : chosen->second));
    }
    QList<SmallGrid::Row> rows;
    for (const auto& fields : m_preview->rows) {
        SmallGrid::Row& row = rows.emplace_back();
        for (size_t index = 0; index < std::min(fields.size(), mostPreviewedColumns); ++index)
            row << (fields[index] ? qs(*fields[index]) : QString());
    }
    m_rows->setRows(qs(m_columns->names()).mid(0, mostPreviewedColumns), rows);
    m_choices->setColumns(m_columns->names());
}

void ImportDialog::showNotes(const Status& failure)
{
    std::set asked = {choiceAskedBy(failure)};
    QStringList notes;
    for (const ImportNote& note : previewNotes()) {
        asked.insert(note.choice);
        if (!note.text.empty())
            notes << qs(note.text);
    }
    m_csv->pointOut(asked);
    m_notes->setText(notes.join("\n\n"));
    m_notesArea->setVisible(!notes.isEmpty());
}

std::vector<ImportNote> ImportDialog::previewNotes() const
{
    if (!m_preview.ok())
        return {};
    std::vector<ImportNote> notes = m_preview->notes;
    std::ranges::transform(m_preview->columns, std::back_inserter(notes), &ImportColumn::note);
    return notes;
}

QString ImportDialog::describe(const ImportSummary& imported) const
{
    const std::vector<ImportNote> seen = previewNotes();
    QStringList lines(qs(imported.summary));
    for (const ImportNote& note : imported.notes) {
        if (std::ranges::count(seen, note.text, &ImportNote::text) > 0)
            continue;
        const QString control = m_csv->nameOf(note.choice);
        lines << (control.isEmpty()
                      ? qs(note.text)
                      : qs(note.text).chopped(1) + " (“" + control + "” in a new import).");
    }
    return lines.join('\n');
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
    if (tableExists()) {
        request.append = true;
        if (m_append->isChecked())
            return request;
        return fail("{} exists. Choose another name, or add the rows to it.", request.table.text());
    }
    Schema columns;
    for (const ImportColumn& column : m_preview->columns) {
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
    const bool exists = tableExists();
    const bool appends = exists && m_append->isChecked();
    m_append->setVisible(exists);
    m_choices->setLayoutEnabled(!appends);
    m_columns->setEnabled(!appends);
    setReadiness(request().status());
}

bool ImportDialog::tableExists() const
{
    return m_choices->name() == m_foundTable || m_workspace->tables().contains(m_choices->name());
}

void ImportDialog::start()
{
    if (const Result<ImportRequest> chosen = request(); chosen.ok())
        run(*chosen);
}

void ImportDialog::run(const ImportRequest& request)
{
    task()->start([warehouse = m_workspace->warehouse(),
                   request](const Job& job) { return importFile(warehouse, request, job); },
                  [this, request](const Result<ImportSummary>& imported) {
                      if (!imported.ok())
                          return offerRemedy(imported.status(), request);
                      m_workspace->refresh(request.table);
                      succeed(describe(*imported));
                  });
}

void ImportDialog::offerRemedy(const Status& failure, ImportRequest request)
{
    const ImportChoice choice = choiceAskedBy(failure);
    showFailure(failure);
    showNotes(failure);
    const auto offer = [&](const QString& question, const QString& verb) {
        confirm(this, question, qs(failure.message()), verb, [this, request] {
            showFailure(Status::OK());
            run(request);
        });
    };
    if (choice == ImportChoice::Append) {
        m_foundTable = request.table;
        check();
    } else if (choice == ImportChoice::EmptyPartition) {
        request.emptyPartitionAsNull = true;
        offer("Store empty text as NULL?", "Store as NULL");
    } else if (choice == ImportChoice::CutTimestamps) {
        request.cutTimestamps = true;
        offer("Cut timestamps to microseconds?", "Cut them");
    }
}

} // namespace bucketscope::ui
