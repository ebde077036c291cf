#pragma once

#include "core/analysis/design/Rewrite.h"
#include "ui/import/JobDialog.h"

class QCheckBox;
class QLineEdit;

namespace bucketscope::ui {

class RunOnButton;
class Segments;
class Workspace;

/// Asks whether a design is for the table itself or for a copy, and writes it here or on a cluster.
class RewriteDialog : public JobDialog {
    Q_OBJECT

public:
    /// `after` is the prediction. `alteredColumn` is a partition column with empty text, or "".
    /// The copy of a browsed table goes to the warehouse at `ownFolder`.
    RewriteDialog(Workspace* workspace, const TableSnapshot& table, const Design& design,
                  const TableSnapshot& after, const std::string& alteredColumn, QString ownFolder,
                  QWidget* parent);

Q_SIGNALS:
    /// The new table is in the warehouse at `ownFolder`, which is not the open one.
    void copiedElsewhere(const bucketscope::TableName& table);

private:
    void start() override;
    void startOnCluster();
    void adapt();
    RewriteRequest request() const;

    Workspace* m_workspace;
    SnapshotPtr m_table;
    Design m_design;
    QString m_ownFolder;
    Status m_rewritable;
    Segments* m_where;
    QLineEdit* m_name;
    RunOnButton* m_runOn;
    Label* m_effect;
    QCheckBox* m_emptyAsNull;
};

} // namespace bucketscope::ui
