#include "ui/learn/LessonCard.h"

#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QPainter>

namespace bucketscope::ui {

LessonCard::LessonCard(const QString& title)
    : Card(title), m_heading(title), m_below(Label::paragraph())
{
    body()->addWidget(m_below);
    m_below->hide();
    connect(qApp, &QApplication::focusChanged, this, [this] { update(); });
}

void LessonCard::setCaption(const QString& title, const QString& remark)
{
    m_heading = title;
    m_wholeRemark = remark;
    m_below->setText(remark);
    placeRemark();
}

void LessonCard::placeRemark()
{
    const QWidget* beside = header()->itemAt(1)->widget();
    const bool fits = m_wholeRemark.isEmpty() ||
                      beside->fontMetrics().horizontalAdvance(m_wholeRemark) < beside->width();
    setTitle(m_heading, fits ? m_wholeRemark : QString());
    if (m_below->isHidden() != fits)
        m_below->setHidden(fits);
}

bool LessonCard::event(QEvent* event)
{
    const bool handled = Card::event(event);
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)
        placeRemark();
    return handled;
}

/// Here and not in the picture, which would be saved with it.
void LessonCard::paintEvent(QPaintEvent* event)
{
    Card::paintEvent(event);
    const QWidget* focused = QApplication::focusWidget();
    // Pictures are what has a menu of actions. Controls show their own focus.
    if (!isAncestorOf(focused) || focused->contextMenuPolicy() != Qt::ActionsContextMenu)
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().link, 1.5));
    painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 6, 6);
}

} // namespace bucketscope::ui
