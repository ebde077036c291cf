#pragma once

#include "core/analysis/sample/SampleForm.h"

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
    void setTable(const TableSnapshot& table);
    /// Only the members that concern the method.
    SampleForm form() const;
    void setForm(const SampleForm& form);

Q_SIGNALS:
    void changed();

private:
    /// A number, and what it counts.
    struct Size {
        QDoubleSpinBox* number;
        QComboBox* unit;
    };

    static Size makeSize(int family);
    void adapt();

    Segments* m_family;
    QSpinBox* m_bucket;
    QSpinBox* m_outOf;
    ColumnPicker* m_key;
    QComboBox* m_ending;
    ColumnPicker* m_strata;
    QSpinBox* m_seed;
    QWidget* m_seedRow = nullptr;
    std::map<int, Size> m_sizes; ///< Of each family but the first.
    std::vector<QWidget*> m_pages;
};

} // namespace bucketscope::ui
