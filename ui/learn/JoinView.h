#pragma once

#include "core/lessons/JoinScene.h"

#include <QVariantAnimation>
#include <QWidget>

namespace bucketscope::ui {

/// A join in motion. One table's files are along the top and the other's along the bottom. Either
/// they meet in pairs, or their rows fly to the workers in the middle, a file at each step.
class JoinView : public QWidget {
    Q_OBJECT

public:
    explicit JoinView(lessons::JoinScene scene);

    /// Goes back to the start. A scene with no pairs can only be shuffled.
    void setShuffled(bool isShuffled);
    int steps() const;
    void moveTo(int step);
    /// The counts so far: pairs, rows moved and matches.
    QString tally() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// The top, the bottom and the workers.
    static constexpr int bands = 3;

    struct Band {
        QList<QRectF> boxes;
        /// For each row of the table. The workers have the top table's, then the bottom's.
        QList<QRectF> chips;
        bool fits = true;
    };

    Band arrange(int band, const QFontMetricsF& metrics) const;
    /// The step that takes up a file, from 0.
    int stepOf(int side, int file) const;
    void paintBoxes(QPainter& painter, int band, const Band& places) const;
    void paintPairs(QPainter& painter, const Band& top, const Band& bottom) const;
    void paintRows(QPainter& painter, int side, const Band& home, const Band& workers) const;

    lessons::JoinScene m_scene;
    bool m_isShuffled = false;
    int m_step = 0;
    /// Follows m_step smoothly.
    double m_time = 0;
    QVariantAnimation m_glide;
};

} // namespace bucketscope::ui
