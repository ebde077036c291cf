#pragma once

#include "core/transfer/Import.h"
#include "ui/import/JobDialog.h"

class QCheckBox;

namespace bucketscope::ui {

class Card;
class ColumnTable;
class CsvChoices;
class SmallGrid;
class TableChoices;
class Workspace;

/// Turns a CSV, Parquet or ORC file into a table: a preview, the columns' types, and the layout.
class ImportDialog : public JobDialog {
    Q_OBJECT

public:
    ImportDialog(Workspace* workspace, const QString& path, QWidget* parent);

private:
    void preview();
    void showPreview();
    /// Points out the choices that the notes or `failure` ask for.
    void showNotes(const Status& failure);
    std::vector<ImportNote> previewNotes() const;
    /// The outcome, and what the preview had not yet said.
    QString describe(const ImportSummary& imported) const;
    void noteChosenType(int row, int field);
    Result<ImportRequest> request() const;
    void check();
    bool tableExists() const;
    void start() override;
    void run(const ImportRequest& request);
    /// Shows a failure, and offers the choice that would get past it.
    void offerRemedy(const Status& failure, ImportRequest request);

    Workspace* m_workspace;
    std::string m_path;
    Task* m_previewing;
    Card* m_fileCard;
    Card* m_columnsCard;
    CsvChoices* m_csv;
    SmallGrid* m_rows;
    Label* m_notes;
    QWidget* m_notesArea;
    ColumnTable* m_columns;
    TableChoices* m_choices;
    QCheckBox* m_append;
    Result<ImportPreview> m_preview;
    /// A table that an import ran into, which the tree may not show yet.
    TableName m_foundTable;
    /// Only these bind the import. The other types are guesses, which it widens to fit all rows.
    std::map<std::string, std::string> m_chosenTypes;
};

} // namespace bucketscope::ui
