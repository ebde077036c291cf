#include "ui/widgets/Task.h"

#include "core/base/s3/Visit.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

namespace bucketscope::ui {

namespace {

/// Tasks mostly wait for the engine's own threads, and a quick one must not queue behind slow ones.
constexpr int maxTasks = 32;

} // namespace

void Task::abandon()
{
    m_stop.request_stop();
    setProgress(nullptr);
}

Progress::State Task::progress() const
{
    return m_progress ? m_progress->state() : Progress::State();
}

void Task::launch(std::function<void(const Job&)> work, std::function<void(const Status&)> failed,
                  std::function<void()> done)
{
    m_stop.request_stop();
    m_stop = std::stop_source();
    const Job job{.stop = m_stop.get_token()};
    setProgress(job.progress);

    auto deliver = [self = QPointer(this), progress = job.progress, done = std::move(done)] {
        if (!self || self->m_progress != progress)
            return;
        self->setProgress(nullptr);
        done();
    };
    QThreadPool* pool = QThreadPool::globalInstance();
    pool->setMaxThreadCount(maxTasks);
    pool->start(
        [job, work = std::move(work), failed = std::move(failed), deliver = std::move(deliver)] {
            try {
                const Visit::Scope visit(job);
                work(job);
            } catch (const std::exception& error) {
                failed(fail("The work stopped unexpectedly: {}", error.what()));
            }
            QMetaObject::invokeMethod(QCoreApplication::instance(), deliver, Qt::QueuedConnection);
        });
}

void Task::setProgress(std::shared_ptr<Progress> progress)
{
    const bool wasBusy = isBusy();
    m_progress = std::move(progress);
    if (wasBusy != isBusy())
        Q_EMIT busyChanged(isBusy());
}

} // namespace bucketscope::ui
