#pragma once

#include "core/table/TableDefinition.h"
#include "ui/widgets/Controls.h"

class QLineEdit;

namespace bucketscope::ui {

class ColumnPicker;
class Workspace;

/// A new table's name, partitions, buckets and format.
class TableChoices : public Card {
    Q_OBJECT

public:
    explicit TableChoices(const Workspace* workspace);

    /// Offers a name, ready to be typed over.
    void suggestName(const QString& table);
    void setColumns(const std::vector<std::string>& columns);
    /// Off, only the name can be changed.
    void setLayoutEnabled(bool enabled);

    TableName name() const;
    /// Moves the partition columns out of `columns`.
    TableDefinition definition(Schema columns) const;

Q_SIGNALS:
    void changed();

private:
    void adapt();

    QComboBox* m_database;
    QLineEdit* m_name;
    ColumnPicker* m_partitionBy;
    ColumnPicker* m_clusterBy;
    QSpinBox* m_buckets;
    QComboBox* m_hash;
    ColumnPicker* m_sortBy;
    QComboBox* m_format;
    bool m_layoutEnabled = true;
};

} // namespace bucketscope::ui
