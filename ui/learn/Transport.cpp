#include "ui/learn/Transport.h"

#include "ui/widgets/Controls.h"

#include <QPushButton>
#include <QSlider>

namespace bucketscope::ui {

Transport::Transport(int millisecondsPerStep)
    : m_back(makeButton("‹")), m_play(makeButton("Play", Look::Primary)),
      m_forward(makeButton("›")), m_slider(new QSlider(Qt::Horizontal))
{
    m_back->setAccessibleName("Step back");
    m_forward->setAccessibleName("Step forward");
    m_slider->setAccessibleName("Position");
    m_slider->setPageStep(1);
    m_slider->setMinimumWidth(60);
    makeColumn(this)->addWidget(makeRow({m_back, m_play, m_forward, m_slider}));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

    for (const auto& [button, step] : {std::pair(m_back, -1), std::pair(m_forward, 1)}) {
        button->setToolTip(button->accessibleName());
        connect(button, &QPushButton::clicked, this, [this, step] {
            pause();
            m_slider->setValue(position() + step);
        });
    }
    m_clock.setInterval(millisecondsPerStep);
    connect(&m_clock, &QTimer::timeout, this, [this] { m_slider->setValue(position() + 1); });
    connect(m_play, &QPushButton::clicked, this, [this] { m_clock.isActive() ? pause() : play(); });
    connect(m_slider, &QSlider::sliderPressed, this, &Transport::pause);
    connect(m_slider, &QSlider::valueChanged, this, [this](int value) {
        if (isAtEnd())
            m_clock.stop();
        showState();
        Q_EMIT moved(value);
    });
}

void Transport::setSteps(int steps, int position)
{
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, steps);
    m_slider->setValue(position);
    pause();
}

int Transport::position() const
{
    return m_slider->value();
}

bool Transport::isAtEnd() const
{
    return position() == m_slider->maximum();
}

void Transport::play()
{
    if (isAtEnd())
        m_slider->setValue(0);
    m_clock.start();
    showState();
}

void Transport::pause()
{
    m_clock.stop();
    showState();
}

void Transport::showState()
{
    // The buttons beside it stay under the pointer.
    m_play->setMinimumWidth(m_play->fontMetrics().horizontalAdvance("Pause") + 26);
    m_play->setText(m_clock.isActive() ? "Pause" : "Play");
    m_back->setEnabled(position() > 0);
    m_forward->setEnabled(!isAtEnd());
}

void Transport::hideEvent(QHideEvent*)
{
    pause();
}

} // namespace bucketscope::ui
