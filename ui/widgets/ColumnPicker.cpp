#include "ui/widgets/ColumnPicker.h"

#include "ui/widgets/Controls.h"

#include <QEvent>
#include <QMenu>

#include <algorithm>
#include <ranges>

namespace bucketscope::ui {

ColumnPicker::ColumnPicker(const QString& name, QString whenNone) : m_whenNone(std::move(whenNone))
{
    setAccessibleName(name);
    setProperty("look", "menu");
    setAutoDefault(false);
    setMinimumWidth(70);
    setMenu(new QMenu(this));
    menu()->setStyleSheet("QMenu { menu-scrollable: 1; }");
    menu()->installEventFilter(this);
    // Only now, since a table may have thousands of columns, and most pickers are never opened.
    connect(menu(), &QMenu::aboutToShow, this, [this] {
        for (const std::string& column : m_columns | std::views::drop(menu()->actions().size())) {
            QAction* action = menu()->addAction(plainCaption(qs(column)));
            action->setCheckable(true);
            action->setChecked(std::ranges::count(m_picked, column) > 0);
            connect(action, &QAction::triggered, this, [this, column] { toggle(column); });
        }
    });
    setPicked({});
}

void ColumnPicker::setColumns(const std::vector<std::string>& columns)
{
    m_columns = columns;
    menu()->clear();
    setPicked(m_picked);
}

void ColumnPicker::setPicked(std::vector<std::string> picked)
{
    std::erase_if(picked,
                  [this](const auto& name) { return std::ranges::count(m_columns, name) == 0; });
    m_picked = std::move(picked);
    const QList<QAction*> actions = menu()->actions();
    for (int index = 0; index < actions.size(); ++index)
        actions[index]->setChecked(std::ranges::count(m_picked, m_columns[index]) > 0);
    const QString caption = m_picked.empty() ? m_whenNone : qs(m_picked).join(", ");
    // The style ignores the padding of a button that has a menu arrow.
    setText(' ' + plainCaption(fontMetrics().elidedText(caption, Qt::ElideRight, 220)));
    setToolTip(m_picked.size() > 1 ? plainTip(caption) : QString());
    Q_EMIT changed();
}

void ColumnPicker::toggle(const std::string& column)
{
    std::vector<std::string> picked = m_picked;
    if (std::erase(picked, column) == 0)
        picked.push_back(column);
    setPicked(std::move(picked));
}

/// The menu stays open, so that several columns can be picked in one go.
bool ColumnPicker::eventFilter(QObject*, QEvent* event)
{
    if (event->type() != QEvent::MouseButtonRelease || !menu()->activeAction())
        return false;
    menu()->activeAction()->trigger();
    return true;
}

} // namespace bucketscope::ui
