#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>

#include <string>
#include <vector>

class QButtonGroup;
class QComboBox;
class QSpinBox;

namespace bucketscope::ui {

inline QString qs(std::string_view text)
{
    return QString::fromUtf8(text);
}
QStringList qs(const std::vector<std::string>& texts);

/// Qt takes a tool tip for HTML when it looks like it. This keeps it text.
QString plainTip(const QString& text);
/// Keeps `&` in a menu item or button from marking a shortcut.
QString plainCaption(QString text);

/// Text that is never taken for HTML.
class Label : public QLabel {
    Q_OBJECT

public:
    enum class Tone { Plain, Muted, Good, Warning, Error };

    explicit Label(const QString& text = {}, Tone tone = Tone::Plain);
    static Label* heading(const QString& text, double scale = 1);
    /// Wraps and can be copied.
    static Label* paragraph(const QString& text = {}, Tone tone = Tone::Muted);
    /// One line that gives up its end, rather than widen the window.
    static Label* elided(Tone tone = Tone::Muted);

    void setTone(Tone tone);
    /// Shows `text`, or hides the label when it is empty.
    void say(const QString& text, Tone tone = Tone::Muted);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    QSize minimumSizeHint() const override;

private:
    bool m_elides = false;
};

/// A bordered panel with a title, a remark beside it, and room for controls after that.
class Card : public QFrame {
    Q_OBJECT

public:
    explicit Card(const QString& title = {});

    void setTitle(const QString& title, const QString& remark = {});
    /// The title and the remark.
    QString caption() const;
    QHBoxLayout* header() const { return m_header; }
    QVBoxLayout* body() const { return m_body; }

private:
    Label* m_title;
    Label* m_remark;
    QHBoxLayout* m_header;
    QVBoxLayout* m_body;
};

/// A row of buttons of which one is down.
class Segments : public QWidget {
    Q_OBJECT

public:
    explicit Segments(const QStringList& captions);

    int current() const;
    void setCurrent(int index);

Q_SIGNALS:
    void changed(int index);

private:
    QButtonGroup* m_group;
};

enum class Look { Plain, Primary, Link, Menu };
QPushButton* makeButton(const QString& caption, Look look = Look::Plain);
/// `name` is what a screen reader calls the control.
QComboBox* makeChoice(const QString& name, const QStringList& items = {});
QSpinBox* makeNumber(const QString& name, int minimum, int maximum, int value);

/// Widgets side by side, with no margin. A null stands for stretch.
QWidget* makeRow(std::initializer_list<QWidget*> widgets);
/// Lets `page` scroll up and down when it is too tall.
QWidget* makeScrolling(QWidget* page);
QVBoxLayout* makeColumn(QWidget* parent, int spacing = 6);

} // namespace bucketscope::ui
