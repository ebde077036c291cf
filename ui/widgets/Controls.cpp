#include "ui/widgets/Controls.h"

#include "ui/widgets/Theme.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QEvent>
#include <QPainter>
#include <QScrollArea>
#include <QSpinBox>
#include <QStyle>

#include <array>

namespace bucketscope::ui {

QStringList qs(const std::vector<std::string>& texts)
{
    QStringList list;
    for (const std::string& text : texts)
        list << qs(text);
    return list;
}

QString plainTip(const QString& text)
{
    const bool isLong = text.size() > 120;
    return QString("<p style='white-space:%1'>%2</p>")
        .arg(isLong ? "pre-wrap" : "pre", text.toHtmlEscaped());
}

QString plainCaption(QString text)
{
    return text.replace('&', "&&");
}

Label::Label(const QString& text, Tone tone)
{
    setTextFormat(Qt::PlainText);
    setText(text);
    setTone(tone);
}

Label* Label::heading(const QString& text, double scale)
{
    Label* label = elided(Tone::Plain);
    label->setText(text);
    label->setFont(scaledFont(label->font(), scale, true));
    return label;
}

Label* Label::paragraph(const QString& text, Tone tone)
{
    auto* label = new Label(text, tone);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

Label* Label::elided(Tone tone)
{
    auto* label = new Label({}, tone);
    label->m_elides = true;
    return label;
}

void Label::setTone(Tone tone)
{
    static constexpr std::array names = {"plain", "muted", "good", "warning", "error"};
    setProperty("tone", names[static_cast<int>(tone)]);
    if (testAttribute(Qt::WA_WState_Polished)) {
        style()->unpolish(this);
        style()->polish(this);
    }
}

void Label::say(const QString& text, Tone tone)
{
    setText(text);
    setTone(tone);
    setVisible(!text.isEmpty());
}

bool Label::event(QEvent* event)
{
    if (m_elides && event->type() == QEvent::ToolTip)
        setToolTip(sizeHint().width() > width() ? plainTip(text()) : QString());
    return QLabel::event(event);
}

void Label::paintEvent(QPaintEvent* event)
{
    if (!m_elides || sizeHint().width() <= width()) {
        QLabel::paintEvent(event);
        return;
    }
    const QRect area = rect().adjusted(std::max(0, indent()), 0, 0, 0);
    QPainter(this).drawText(area, alignment(),
                            fontMetrics().elidedText(text(), Qt::ElideRight, area.width()));
}

QSize Label::minimumSizeHint() const
{
    // A long path in a paragraph must not widen the window either.
    const QSize size = QLabel::minimumSizeHint();
    return m_elides || wordWrap() ? QSize(0, size.height()) : size;
}

Card::Card(const QString& title)
    : m_title(Label::heading(title)), m_remark(Label::elided()), m_header(new QHBoxLayout),
      m_body(new QVBoxLayout(this))
{
    setObjectName("card");
    setAccessibleName(title);
    m_body->setContentsMargins(13, 9, 13, 10);
    m_body->setSpacing(6);
    m_body->addLayout(m_header);
    m_header->setSpacing(8);
    m_header->addWidget(m_title);
    m_header->addWidget(m_remark, 1);
    m_remark->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_title->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void Card::setTitle(const QString& title, const QString& remark)
{
    m_title->setText(title);
    m_remark->setText(remark);
    setAccessibleDescription(caption());
}

QString Card::caption() const
{
    return (m_title->text() + ' ' + m_remark->text()).trimmed();
}

Segments::Segments(const QStringList& captions) : m_group(new QButtonGroup(this))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(2);
    for (const QString& caption : captions) {
        QPushButton* button = makeButton(caption);
        button->setProperty("look", "segment");
        button->setCheckable(true);
        button->setChecked(row->isEmpty());
        m_group->addButton(button, row->count());
        row->addWidget(button);
    }
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(m_group, &QButtonGroup::idToggled, this, [this](int index, bool down) {
        if (down)
            Q_EMIT changed(index);
    });
}

int Segments::current() const
{
    return m_group->checkedId();
}

void Segments::setCurrent(int index)
{
    m_group->button(index)->setChecked(true);
}

QPushButton* makeButton(const QString& caption, Look look)
{
    static constexpr std::array names = {"plain", "primary", "link", "menu"};
    auto* button = new QPushButton(caption);
    button->setProperty("look", names[static_cast<int>(look)]);
    button->setAutoDefault(false);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QComboBox* makeChoice(const QString& name, const QStringList& items)
{
    auto* choice = new QComboBox;
    choice->setAccessibleName(name);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    choice->setMaxVisibleItems(16);
    choice->setMinimumWidth(56);
    choice->addItems(items);
    return choice;
}

QSpinBox* makeNumber(const QString& name, int minimum, int maximum, int value)
{
    auto* number = new QSpinBox;
    number->setAccessibleName(name);
    number->setRange(minimum, maximum);
    number->setValue(value);
    number->setMinimumWidth(52);
    return number;
}

QWidget* makeRow(std::initializer_list<QWidget*> widgets)
{
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    for (QWidget* widget : widgets) {
        if (widget)
            layout->addWidget(widget);
        else
            layout->addStretch(1);
    }
    return row;
}

QWidget* makeScrolling(QWidget* page)
{
    auto* area = new QScrollArea;
    page->setObjectName("page");
    area->setWidget(page);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

QVBoxLayout* makeColumn(QWidget* parent, int spacing)
{
    auto* column = new QVBoxLayout(parent);
    column->setContentsMargins({});
    column->setSpacing(spacing);
    return column;
}

} // namespace bucketscope::ui
