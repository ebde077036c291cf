#pragma once

#include "core/analysis/sample/SampleForm.h"

#include <QWidget>

class QComboBox;
class QSpinBox;

namespace bucketscope::ui {

class ColumnPicker;
class Segments;

/// The part of the sample form that says what is shown: rows or a summary, in what order.
class ShowEditor : public QWidget {
    Q_OBJECT

public:
    ShowEditor();

    /// Keeps the choices that still apply.
    void setColumns(const Schema& columns);
    /// Sets the members that concern it.
    void fill(SampleForm& form) const;
    void setForm(const SampleForm& form);

Q_SIGNALS:
    void changed();

private:
    SampleForm::Summary summary() const;
    void adapt();

    Schema m_schema;
    Segments* m_kind;
    ColumnPicker* m_columns;
    QComboBox* m_function;
    QComboBox* m_measured;
    ColumnPicker* m_groups;
    QWidget* m_groupsRow = nullptr;
    QWidget* m_summaryRow = nullptr;
    QComboBox* m_order;
    QComboBox* m_direction;
    QSpinBox* m_limit;
};

} // namespace bucketscope::ui
