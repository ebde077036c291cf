#pragma once

#include "core/warehouse/Warehouse.h"
#include "ui/import/JobDialog.h"

class QLineEdit;

namespace bucketscope {
struct Registration;
}

namespace bucketscope::ui {

class RunOnButton;
class Segments;
class SqlText;

/// Shows the DDL that makes a table known to Spark or Hive, and copies it or runs it there.
class RegisterDialog : public JobDialog {
    Q_OBJECT

public:
    RegisterDialog(Warehouse warehouse, SnapshotPtr table, QWidget* parent);

private:
    void start() override;
    void adapt();
    Registration registration() const;

    Warehouse m_warehouse;
    SnapshotPtr m_table;
    QLineEdit* m_name = nullptr;
    QLineEdit* m_location = nullptr;
    Segments* m_engine;
    RunOnButton* m_runOn;
    QPushButton* m_copy;
    SqlText* m_script;
};

} // namespace bucketscope::ui
