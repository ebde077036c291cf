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

/// Turns a CSV file into a table: a preview, the columns' types, and the layout.
class ImportDialog : public JobDialog {
    Q_OBJECT

public:
    ImportDialog(Workspace* workspace, const QString& path, QWidget* parent);

private:
    void preview();
    void showPreview();
    void noteChosenType(int row, int field);
    Result<ImportRequest> request() const;
    void check();
    void start() override;

    Workspace* m_workspace;
    std::string m_path;
    Task* m_previewing;
    Card* m_fileCard;
    CsvChoices* m_csv;
    SmallGrid* m_rows;
    Label* m_notes;
    QWidget* m_notesArea;
    ColumnTable* m_columns;
    TableChoices* m_choices;
    QCheckBox* m_append;
    Result<CsvPreview> m_preview;
    /// Only these bind the import. The other types are guesses, which it widens to fit all rows.
    std::map<std::string, std::string> m_chosenTypes;
};

} // namespace bucketscope::ui
