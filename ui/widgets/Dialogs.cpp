#include "ui/widgets/Dialogs.h"

#include "core/transfer/WholeFile.h"
#include "ui/widgets/Controls.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace bucketscope::ui {

namespace {

QMessageBox* makeMessage(QWidget* parent, const QString& text, const QString& detail)
{
    auto* box = new QMessageBox(QMessageBox::Warning, "Bucketscope", {}, {}, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(text + "\n\n" + detail);
    return box;
}

} // namespace

void choosePath(QWidget* parent, Choose what, const QString& title, const QString& filter,
                const QString& suggestion, const std::function<void(const QString&)>& chosen)
{
    // Apart, or an export would be offered a place among the tables that were last opened.
    const char* key = what == Choose::FileToSave ? "lastSaveFolder" : "lastFolder";
    const QString start = QSettings().value(key, QDir::homePath()).toString();
    auto* dialog = new QFileDialog(parent, title, start, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (what == Choose::FileToSave) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
        dialog->selectFile(suggestion);
    } else {
        dialog->setFileMode(what == Choose::Folder ? QFileDialog::Directory
                                                   : QFileDialog::ExistingFile);
        dialog->setOption(QFileDialog::ShowDirsOnly, what == Choose::Folder);
    }
    // Queued, so that this dialog is gone before the next one opens.
    QObject::connect(
        dialog, &QFileDialog::fileSelected, parent,
        [parent, what, key, chosen](const QString& path) {
            const QString source = parent->window()->property("readOnlyPath").toString();
            if (what == Choose::FileToSave && !source.isEmpty()) {
                if (const Status safe = checkIsOutside(path.toStdString(), source.toStdString());
                    !safe.ok())
                    return showFailure(parent, "Nothing was saved",
                                       QString::fromStdString(safe.message()));
            }
            QSettings().setValue(key, QFileInfo(path).absolutePath());
            chosen(path);
        },
        static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    dialog->open();
}

void confirm(QWidget* parent, const QString& question, const QString& detail, const QString& verb,
             const std::function<void()>& confirmed)
{
    QMessageBox* box = makeMessage(parent, question, detail);
    const QPushButton* proceed = box->addButton(verb, QMessageBox::DestructiveRole);
    box->setDefaultButton(box->addButton(QMessageBox::Cancel));
    QObject::connect(proceed, &QPushButton::clicked, parent, confirmed);
    box->open();
}

void askText(QWidget* parent, const QString& title, const QString& label, const QString& text,
             const std::function<void(const QString&)>& entered,
             const std::function<Status(const QString&)>& check)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* field = new QLineEdit(text);
    field->setAccessibleName(label);
    field->setMinimumWidth(360);
    field->selectAll();
    Label* complaint = Label::paragraph({}, Label::Tone::Warning);
    complaint->setAlignment(Qt::AlignTop);
    complaint->setMinimumHeight(check ? 3 * complaint->fontMetrics().height() : 0);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* column = new QVBoxLayout(dialog);
    for (QWidget* part :
         std::initializer_list<QWidget*>{new Label(label), field, complaint, buttons})
        column->addWidget(part);

    const auto judge = [=](const QString& typed) {
        const Status status = check ? check(typed) : Status::OK();
        buttons->button(QDialogButtonBox::Ok)->setEnabled(status.ok());
        complaint->setText(typed == text ? QString() : qs(status.message()));
    };
    judge(text);
    QObject::connect(field, &QLineEdit::textChanged, dialog, judge);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { entered(field->text()); });
    dialog->open();
}

void showFailure(QWidget* parent, const QString& what, const QString& why)
{
    makeMessage(parent, what, why)->open();
}

} // namespace bucketscope::ui
