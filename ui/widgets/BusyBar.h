#pragma once

#include <QTimer>
#include <QWidget>

class QProgressBar;

namespace bucketscope::ui {

class Label;
class Task;

/// A task's progress, with Cancel. It stays hidden for work that ends in a blink.
class BusyBar : public QWidget {
    Q_OBJECT

public:
    /// `activity` is shown until the work names its stage.
    BusyBar(Task* task, QString activity, bool offersCancel = true);

private:
    void poll();

    Task* m_task;
    QString m_activity;
    Label* m_stage;
    QProgressBar* m_bar;
    QTimer m_timer;
};

} // namespace bucketscope::ui
