#pragma once

#include "core/base/Job.h"

#include <QObject>

#include <functional>

namespace bucketscope::ui {

/// Runs one piece of work at a time off the GUI thread. The newest request wins: starting again,
/// or destroying the task, stops the earlier work and drops its answer.
class Task : public QObject {
    Q_OBJECT

public:
    /// The window asks before it drops work that writes.
    enum class Effect { Reads, Writes };

    explicit Task(QObject* parent, Effect effect = Effect::Reads)
        : QObject(parent), m_effect(effect)
    {
    }
    ~Task() override { m_stop.request_stop(); }

    /// `work` takes a Job and returns a Result. It runs on another thread, so it must own all that
    /// it uses. `done` gets that Result on the GUI thread.
    template <typename Work, typename Done>
    void start(Work work, Done done)
    {
        using Answer = std::invoke_result_t<Work&, const Job&>;
        auto answer = std::make_shared<Answer>();
        launch([work = std::move(work), answer](const Job& job) mutable { *answer = work(job); },
               [answer](const Status& failure) { *answer = failure; },
               [done = std::move(done), answer] { done(*answer); });
    }

    /// Asks the work to stop. `done` still hears how it ended, since a write may have gone through.
    void cancel() { m_stop.request_stop(); }
    /// Stops the work and drops its answer.
    void abandon();

    bool isBusy() const { return m_progress != nullptr; }
    bool isWriting() const { return isBusy() && m_effect == Effect::Writes; }
    Progress::State progress() const;

Q_SIGNALS:
    void busyChanged(bool busy);

private:
    void launch(std::function<void(const Job&)> work, std::function<void(const Status&)> failed,
                std::function<void()> done);
    void setProgress(std::shared_ptr<Progress> progress);

    Effect m_effect;
    std::stop_source m_stop;
    /// Of the work whose answer is awaited, which it also identifies.
    std::shared_ptr<Progress> m_progress;
};

} // namespace bucketscope::ui
