#pragma once

#include <QTimer>
#include <QWidget>

class QPushButton;
class QSlider;

namespace bucketscope::ui {

/// Play, pause, step and drag through an animation's steps. It pauses when it is hidden.
class Transport : public QWidget {
    Q_OBJECT

public:
    explicit Transport(int millisecondsPerStep);

    /// Positions run from 0 to `steps`. Pauses, and does not signal.
    void setSteps(int steps, int position);
    int position() const;
    bool isAtEnd() const;
    /// From the start, if it is at the end.
    void play();

Q_SIGNALS:
    void moved(int position);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void pause();
    void showState();

    QTimer m_clock;
    QPushButton* m_back;
    QPushButton* m_play;
    QPushButton* m_forward;
    QSlider* m_slider;
};

} // namespace bucketscope::ui
