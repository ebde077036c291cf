#pragma once

#include "core/analysis/design/Design.h"

#include <QWidget>

namespace bucketscope::ui {

class Card;
class LayoutView;
class Predicting;
class SkewCurve;
class Task;

/// Today's layout beside the predicted one, and the skew of every other count.
class PreviewPage : public QWidget {
    Q_OBJECT

public:
    explicit PreviewPage(Predicting* predicting);

    void showToday(const SnapshotPtr& table);
    void showCount(int buckets);
    void preferHeatmap(bool prefer);

Q_SIGNALS:
    void countChosen(int buckets);

private:
    void clearCurve(const QString& text);

    Task* m_drawing;
    LayoutView* m_today;
    LayoutView* m_after;
    Card* m_curveCard;
    SkewCurve* m_curve;
};

} // namespace bucketscope::ui
