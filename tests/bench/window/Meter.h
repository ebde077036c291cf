#pragma once

#include <QApplication>

#include <functional>

namespace bucketscope::bench {

/// Seconds on the clock, and of the GUI thread's own processor time. On a busy machine only the
/// second is steady.
struct Spent {
    double wall = 0;
    double cpu = 0;

    /// Since some fixed moment, and since the thread began.
    static Spent soFar();
    Spent operator-(const Spent& earlier) const { return {wall - earlier.wall, cpu - earlier.cpu}; }
};

struct Reading {
    double seconds = 0;
    /// What the GUI thread spent on events.
    double cpu = 0;
    /// The longest run of events with no pause between them, by each clock.
    Spent stall;
};

/// The application, timing each event that the GUI thread handles.
class Meter : public QApplication {
public:
    using QApplication::QApplication;

    static Meter& get() { return *static_cast<Meter*>(instance()); }

    void restart();
    Reading read() const;
    /// Calls `then` once, when a widget of that class has next been painted.
    void afterPaintOf(const QMetaObject& type, std::function<void()> then);

    bool notify(QObject* receiver, QEvent* event) override;

private:
    void noteBusy(Spent begin, Spent end);

    double m_start = 0;
    Reading m_reading;
    Spent m_stretchBegin;
    Spent m_stretchEnd;
    int m_depth = 0;
    const QMetaObject* m_awaited = nullptr;
    bool m_wasPainted = false;
    std::function<void()> m_afterPaint;
};

} // namespace bucketscope::bench
