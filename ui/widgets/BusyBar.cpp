#include "ui/widgets/BusyBar.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Task.h"

#include <QProgressBar>

namespace bucketscope::ui {

BusyBar::BusyBar(Task* task, QString activity, bool offersCancel)
    : m_task(task), m_activity(std::move(activity)), m_stage(new Label({}, Label::Tone::Muted)),
      m_bar(new QProgressBar)
{
    QPushButton* cancel = makeButton("Cancel", Look::Link);
    cancel->setAccessibleName("Cancel " + m_activity.toLower());
    m_bar->setTextVisible(false);
    m_bar->setAccessibleName(m_activity);
    makeColumn(this)->addWidget(makeRow({m_stage, m_bar, cancel}));
    cancel->setVisible(offersCancel);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    hide();

    m_timer.setInterval(200);
    if (task->isBusy())
        m_timer.start();
    connect(cancel, &QPushButton::clicked, task, &Task::cancel);
    connect(&m_timer, &QTimer::timeout, this, &BusyBar::poll);
    connect(task, &Task::busyChanged, this, [this](bool busy) {
        if (busy) {
            m_timer.start();
        } else {
            m_timer.stop();
            hide();
        }
    });
}

void BusyBar::poll()
{
    constexpr int steps = 1000;
    const Progress::State state = m_task->progress();
    m_stage->setText((state.stage.empty() ? m_activity : qs(state.stage)) + "…");
    m_bar->setMaximum(state.total > 0 ? steps : 0);
    if (state.total > 0)
        m_bar->setValue(static_cast<int>(steps * std::min(1.0, 1.0 * state.done / state.total)));
    show();
}

} // namespace bucketscope::ui
