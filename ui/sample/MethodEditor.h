#pragma once

#include "core/analysis/SampleForm.h"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QSpinBox;

namespace bucketscope::ui {

class ColumnPicker;
class Segments;

/// The part of the sample form that says how rows are drawn.
class MethodEditor : public QWidget {
    Q_OBJECT

public:
    MethodEditor();

    /// Starts over, with a sample that suits the table.
    void setTable(const TableDefinition& table);
    /// Only the members that concern the method.
    SampleForm form() const;

Q_SIGNALS:
    void changed();

private:
    void adapt();

    Segments* m_family;
    QSpinBox* m_bucket;
    QSpinBox* m_outOf;
    ColumnPicker* m_key;
    QDoubleSpinBox* m_size;
    QComboBox* m_unit;
    QComboBox* m_ending;
    QComboBox* m_randomKind;
    QSpinBox* m_randomRows;
    QSpinBox* m_oneIn;
    std::vector<QWidget*> m_pages;
};

} // namespace bucketscope::ui
