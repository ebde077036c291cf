#include "ui/import/ColumnTable.h"

#include "core/base/Text.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QStyledItemDelegate>

namespace bucketscope::ui {

namespace {

class TypeDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem&,
                          const QModelIndex&) const override
    {
        QComboBox* choice = makeChoice("Type", {"string", "int", "bigint", "double",
                                                "decimal(18,2)", "date", "timestamp", "boolean"});
        choice->setParent(parent);
        choice->setEditable(true);
        // Or it would shrink to its items, and no longer fill the cell.
        choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        auto* self = const_cast<TypeDelegate*>(this);
        connect(choice, &QComboBox::activated, self,
                [self, choice] { Q_EMIT self->commitData(choice); });
        return choice;
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        m_arrow.paint(painter, QRect(option.rect.right() - 14, option.rect.center().y() - 4, 9, 9));
    }

private:
    QIcon m_arrow{":/icons/down.svg"};
};

} // namespace

ColumnTable::ColumnTable(bool namesAreEditable)
    : QTableWidget(0, 2), m_namesAreEditable(namesAreEditable)
{
    setAccessibleName("Column types");
    setHorizontalHeaderLabels({"name", "type"});
    setItemDelegateForColumn(TypeName, new TypeDelegate(this));
    setEditTriggers(AllEditTriggers);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setWordWrap(false);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 11);
}

void ColumnTable::append(const QString& name, const QString& type)
{
    const int row = rowCount();
    setRowCount(row + 1);
    setItem(row, TypeName, new QTableWidgetItem(type));
    auto* cell = new QTableWidgetItem(name);
    if (!m_namesAreEditable)
        cell->setFlags(cell->flags() & ~Qt::ItemIsEditable);
    setItem(row, Name, cell);
}

/// Enter edits the cell, and so never presses the dialog's button between two cells.
void ColumnTable::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QTableWidget::keyPressEvent(event);
    else if (state() != EditingState)
        edit(currentIndex(), AllEditTriggers, nullptr);
}

std::string ColumnTable::text(int row, Field field) const
{
    const QTableWidgetItem* cell = item(row, field);
    return cell ? lowerCase(cell->text().trimmed().toStdString()) : "";
}

std::vector<std::string> ColumnTable::names() const
{
    std::vector<std::string> names;
    for (int row = 0; row < rowCount(); ++row) {
        if (!text(row, Name).empty())
            names.push_back(text(row, Name));
    }
    return names;
}

} // namespace bucketscope::ui
