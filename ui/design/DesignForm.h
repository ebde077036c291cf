#pragma once

#include "core/analysis/design/Design.h"

#include <QWidget>

class QComboBox;
class QSlider;
class QSpinBox;

namespace bucketscope::ui {

class ColumnPicker;

/// The fields of a Design.
class DesignForm : public QWidget {
    Q_OBJECT

public:
    DesignForm();

    /// Offers the table's columns. setDesign() follows.
    void setTable(const TableSnapshot& table);
    void setDesign(const Design& design);
    Design design() const;

Q_SIGNALS:
    void changed();

private:
    void adapt();

    ColumnPicker* m_partitionBy;
    ColumnPicker* m_key;
    QSpinBox* m_buckets;
    QSlider* m_slider;
    QComboBox* m_hash;
    ColumnPicker* m_sortBy;
    QComboBox* m_format;
    std::vector<PartitionLevel> m_levels;
    /// A descending column stays so for as long as it is picked.
    std::vector<SortColumn> m_givenOrder;
    bool m_filling = false;
};

/// The columns that can be a key or be sorted by.
std::vector<std::string> plainColumns(const TableSnapshot& table);

} // namespace bucketscope::ui
