#include "ui/widgets/Focus.h"

#include "ui/widgets/Theme.h"

#include <QFocusEvent>
#include <QFocusFrame>
#include <QPainter>
#include <QPointer>

#include <functional>

namespace bucketscope::ui {

namespace {

/// Reports its parent's gain and loss of the focus.
class FocusWatch : public QObject {
public:
    using Listener = std::function<void(const QFocusEvent&)>;

    FocusWatch(QWidget* widget, Listener listener)
        : QObject(widget), m_listener(std::move(listener))
    {
        widget->installEventFilter(this);
    }

    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
            m_listener(*static_cast<QFocusEvent*>(event));
        return false;
    }

private:
    Listener m_listener;
};

/// It lies outside its widget, and so is in no picture that is saved of it.
class Frame : public QFocusFrame {
protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setPen(theme().link);
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
};

} // namespace

void setFocusEntry(QWidget* container, QWidget* entry)
{
    const QString name = "focus entry";
    delete container->findChild<QObject*>(name, Qt::FindDirectChildrenOnly);
    auto* watch = new FocusWatch(container, [entry](const QFocusEvent& event) {
        if (event.gotFocus())
            entry->setFocus();
    });
    watch->setObjectName(name);
}

void frameOnFocus(QWidget* widget)
{
    new FocusWatch(widget, [widget, frame = QPointer<Frame>()](const QFocusEvent& event) mutable {
        const bool isFramed = event.gotFocus() && event.reason() != Qt::MouseFocusReason;
        if (isFramed && !frame)
            frame = new Frame; // setWidget() gives it the widget's parent.
        if (frame)
            frame->setWidget(isFramed ? widget : nullptr);
    });
}

} // namespace bucketscope::ui
