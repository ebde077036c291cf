#pragma once

#include "core/analysis/sample/SampleForm.h"

#include <QWidget>

class QComboBox;

namespace bucketscope::ui {

class Label;
class Workspace;

/// Picks a second table, and its column that equals the key of a bucket sample.
class JoinEditor : public QWidget {
    Q_OBJECT

public:
    explicit JoinEditor(const Workspace* workspace);

    /// Offers the tables that the workspace now has, and keeps the choice.
    void listTables();
    /// The other table's column of this name is the one first offered.
    void setKey(const std::string& key) { m_key = key; }
    std::optional<SampleForm::Join> join() const;
    void setJoin(const std::optional<SampleForm::Join>& join);

Q_SIGNALS:
    void changed();

private:
    void listColumns();

    const Workspace* m_workspace;
    QComboBox* m_table;
    Label* m_on;
    QComboBox* m_column;
    std::vector<TableName> m_names;
    std::string m_key;
};

} // namespace bucketscope::ui
