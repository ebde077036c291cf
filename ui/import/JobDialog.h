#pragma once

#include "core/base/Errors.h"

#include <QDialog>

class QPushButton;

namespace bucketscope::ui {

class Label;
class Task;

/// A form whose button starts a change to the warehouse. While that runs, closing cancels it and
/// the dialog stays to say how it ended.
class JobDialog : public QDialog {
    Q_OBJECT

public:
    void reject() override;

Q_SIGNALS:
    void succeeded(const QString& summary);

protected:
    JobDialog(const QString& title, const QString& verb, QWidget* parent);

    virtual void start() = 0;
    /// Where a subclass puts its widgets.
    QWidget* form() const { return m_form; }
    Task* task() const { return m_task; }
    /// Shows why the job cannot start, or lets it.
    void setReadiness(const Status& status);
    void showFailure(const Status& status);
    void succeed(const QString& summary);

private:
    Task* m_task;
    QWidget* m_form;
    Label* m_message;
    QPushButton* m_start;
};

} // namespace bucketscope::ui
