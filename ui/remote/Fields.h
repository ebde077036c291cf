#pragma once

#include "ui/widgets/Controls.h"

#include <QFormLayout>
#include <QLineEdit>

namespace bucketscope::ui {

/// A form's row, whose label is also what a screen reader calls the field.
inline QLineEdit* addField(QFormLayout* form, const QString& label, std::string_view text,
                           const QString& hint = {}, QLineEdit::EchoMode echo = QLineEdit::Normal)
{
    auto* field = new QLineEdit(qs(text));
    field->setAccessibleName(label);
    field->setPlaceholderText(hint);
    field->setEchoMode(echo);
    form->addRow(label, field);
    return field;
}

inline std::string typedIn(const QLineEdit* field)
{
    return field->text().trimmed().toStdString();
}

inline QFormLayout* makeForm(QWidget* parent)
{
    auto* form = new QFormLayout(parent);
    form->setContentsMargins({});
    form->setSpacing(8);
    return form;
}

} // namespace bucketscope::ui
