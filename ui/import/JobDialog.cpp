#include "ui/import/JobDialog.h"

#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

JobDialog::JobDialog(const QString& title, const QString& verb, QWidget* parent)
    : QDialog(parent), m_task(new Task(this, Task::Effect::Writes)), m_form(new QWidget),
      m_message(Label::paragraph()), m_start(makeButton(verb, Look::Primary))
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* cancel = makeButton("Cancel");
    m_start->setFocusPolicy(Qt::StrongFocus); // Taking the focus commits a cell being edited.
    m_message->setAccessibleName("Message");
    m_message->hide();
    auto* column = new QVBoxLayout(this);
    column->setSpacing(8);
    column->addWidget(m_form, 1);
    column->addWidget(m_message);
    column->addWidget(new BusyBar(m_task, "Working", false));
    column->addWidget(makeRow({nullptr, cancel, m_start}));
    m_start->setDefault(true);    // Only a button that is in the dialog can be its default.
    cancel->setAutoDefault(true); // Or Enter on it would start the job.

    connect(cancel, &QPushButton::clicked, this, &JobDialog::reject);
    connect(m_start, &QPushButton::clicked, this, [this] {
        m_message->say({});
        start();
    });
    connect(m_task, &Task::busyChanged, m_form, &QWidget::setDisabled);
    connect(m_task, &Task::busyChanged, m_start, &QWidget::setDisabled);
}

void JobDialog::reject()
{
    if (m_task->isBusy())
        m_task->cancel();
    else
        QDialog::reject();
}

void JobDialog::setReadiness(const Status& status)
{
    if (m_task->isBusy())
        return;
    m_message->say(qs(status.message()), Label::Tone::Warning);
    m_start->setEnabled(status.ok());
}

void JobDialog::showFailure(const Status& status)
{
    if (status.IsCancelled())
        m_message->say("Cancelled. The warehouse is as it was.", Label::Tone::Plain);
    else
        m_message->say(qs(status.message()), Label::Tone::Error);
    // Or a message of several lines would squeeze the fields.
    resize(width(), std::max(height(), heightForWidth(width())));
}

void JobDialog::succeed(const QString& summary)
{
    Q_EMIT succeeded(summary);
    accept();
}

} // namespace bucketscope::ui
