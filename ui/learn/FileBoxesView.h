#pragma once

#include "core/lessons/FileBox.h"

#include <QHash>
#include <QVariantAnimation>
#include <QWidget>

namespace bucketscope::ui {

/// Files as boxes, with their values in them. When the boxes change, each value glides to its new
/// place.
class FileBoxesView : public QWidget {
    Q_OBJECT

public:
    FileBoxesView();

    void setBoxes(lessons::FileBoxes boxes);
    const lessons::FileBoxes& boxes() const { return m_boxes; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Arrangement {
        QFont font;
        /// One for each box.
        QList<QRectF> cells;
        /// Above 1, something does not fit.
        double crowding = 0;
    };

    Arrangement arrange(const QFont& font, int columns) const;
    Arrangement bestArrangement() const;
    void paintHeadings(QPainter& painter, const QList<QRectF>& cells) const;
    void paintFrame(QPainter& painter, const lessons::FileBox& box, const QRectF& cell) const;
    void paintChips(QPainter& painter, const lessons::FileBox& box, const QRectF& cell);

    lessons::FileBoxes m_boxes;
    QVariantAnimation m_glide;
    /// Where each text was drawn last, and where it was when the boxes changed.
    QMultiHash<QString, QPointF> m_drawn;
    QMultiHash<QString, QPointF> m_from;
};

} // namespace bucketscope::ui
