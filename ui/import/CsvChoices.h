#pragma once

#include "core/transfer/Import.h"

#include <QWidget>

#include <map>
#include <set>

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace bucketscope::ui {

class Label;

/// How a CSV file is read. Each choice starts as "auto", and shows what was found in the file.
class CsvChoices : public QWidget {
    Q_OBJECT

public:
    CsvChoices();

    CsvOptions options() const;
    void showFound(const CsvOptions& found);
    /// The caption of the choice's control, or nothing if it is not here.
    QString nameOf(ImportChoice choice) const;
    /// Marks those of the choices that are here, as the ones that the file calls for.
    void pointOut(const std::set<ImportChoice>& asked);

Q_SIGNALS:
    void changed();

private:
    QComboBox* m_separator;
    QComboBox* m_header;
    QSpinBox* m_skipLines;
    QComboBox* m_encoding;
    QComboBox* m_decimalMark;
    QComboBox* m_dateOrder;
    QComboBox* m_emptyRows;
    QLineEdit* m_nullTexts;
    std::map<ImportChoice, Label*> m_labels;
};

} // namespace bucketscope::ui
