#include "tests/bench/window/Meter.h"

#include <QThread>

#include <algorithm>
#include <ctime>
#include <utility>

namespace bucketscope::bench {

namespace {

double secondsOf(clockid_t clock)
{
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

} // namespace

Spent Spent::soFar()
{
    return {secondsOf(CLOCK_MONOTONIC), secondsOf(CLOCK_THREAD_CPUTIME_ID)};
}

void Meter::restart()
{
    m_start = Spent::soFar().wall;
    m_reading = {};
    m_stretchEnd = {};
}

Reading Meter::read() const
{
    return {Spent::soFar().wall - m_start, m_reading.cpu, m_reading.stall};
}

void Meter::afterPaintOf(const QMetaObject& type, std::function<void()> then)
{
    m_awaited = &type;
    m_afterPaint = std::move(then);
}

bool Meter::notify(QObject* receiver, QEvent* event)
{
    if (!QThread::isMainThread())
        return QApplication::notify(receiver, event);
    // A view is painted through its viewport.
    if (m_awaited && event->type() == QEvent::Paint &&
        (m_awaited->cast(receiver) || m_awaited->cast(receiver->parent()))) {
        m_awaited = nullptr;
        m_wasPainted = true;
    }
    const Spent begin = m_depth++ == 0 ? Spent::soFar() : Spent();
    const bool isHandled = QApplication::notify(receiver, event);
    if (--m_depth == 0) {
        noteBusy(begin, Spent::soFar());
        if (std::exchange(m_wasPainted, false))
            m_afterPaint();
    }
    return isHandled;
}

void Meter::noteBusy(Spent begin, Spent end)
{
    // Events that follow each other at once, such as an answer and its paint, are one stall.
    constexpr double pause = 0.0005;
    if (begin.wall - m_stretchEnd.wall > pause)
        m_stretchBegin = begin;
    m_stretchEnd = end;
    const Spent stretch = end - m_stretchBegin;
    m_reading.cpu += (end - begin).cpu;
    m_reading.stall = {std::max(m_reading.stall.wall, stretch.wall),
                       std::max(m_reading.stall.cpu, stretch.cpu)};
}

} // namespace bucketscope::bench
