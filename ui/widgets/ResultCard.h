#pragma once

#include "core/query/Session.h"
#include "core/transfer/Export.h"
#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

class Grid;
class ResultModel;
class Task;

/// "12 rows · read 2 of 16 files · 14 ms"
QString summarize(const StatementResult& result);

/// A query's rows in a lazy grid, with an export or a copy of those very rows.
class ResultCard : public Card {
    Q_OBJECT

public:
    /// Shows the progress of `query`, the task that fetches the rows.
    ResultCard(const QString& name, Task* query, StoragePtr storage);

    /// `fileName` is suggested for an export, and has no suffix.
    void showResult(const StatementResult& result, const QString& fileName);
    /// No rows, and a hint in their place.
    void showNothing(const QString& hint);
    /// No rows, and why.
    void showFailure(const Status& status);
    /// A line above the rows.
    Label* message() const { return m_message; }

private:
    QPushButton* makeMoreButton();
    void enableExports();
    void chooseExport(ResultFormat format);
    void exportTo(const ResultSetPtr& rows, const QString& path, ResultFormat format);
    void copyAll();
    void showExportFailure(const Status& status);

    StoragePtr m_storage;
    ResultModel* m_model;
    Grid* m_grid;
    Label* m_message;
    QPushButton* m_export;
    QList<QAction*> m_otherExports;
    Task* m_exporting;
    QString m_fileName;
};

} // namespace bucketscope::ui
