#pragma once

#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

/// A card for an audience, which can ask for no tool tip: a remark that does not fit beside the
/// title goes below it. Its border shows when the picture in it has the keyboard's focus.
class LessonCard : public Card {
public:
    explicit LessonCard(const QString& title);

    void setCaption(const QString& title, const QString& remark = {});

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void placeRemark();

    QString m_heading;
    QString m_wholeRemark;
    Label* m_below;
};

} // namespace bucketscope::ui
