#include "ui/tree/TreePanel.h"

#include "ui/shell/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QLineEdit>
#include <QPainter>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QStyledItemDelegate>
#include <QTreeView>

namespace bucketscope::ui {

namespace {

using Kind = WarehouseModel::Kind;

/// A name, its rows, and a small bar.
class RowDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        return {100, option.fontMetrics.height() + 10};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        constexpr int barWidth = 34;
        painter->save();
        QRect area = option.rect.adjusted(2, 0, -barWidth - 14, 0);
        if (const double share = index.data(WarehouseModel::BarRole).toDouble(); share > 0) {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(index.data(WarehouseModel::OverfullRole).toBool() ? theme().hot
                                                                                : theme().bar);
            painter->drawRoundedRect(
                QRectF(area.right() + 7, area.center().y() - 2, std::max(2.0, share * barWidth), 6),
                2, 2);
        }
        const QString figure = index.data(WarehouseModel::FigureRole).toString();
        painter->setFont(scaledFont(option.font, 0.9));
        painter->setPen(index.data(WarehouseModel::TroubleRole).toBool() ? theme().error
                                                                         : theme().muted);
        painter->drawText(area, Qt::AlignRight | Qt::AlignVCenter, figure);
        area.setRight(area.right() - painter->fontMetrics().horizontalAdvance(figure) - 6);

        painter->setFont(scaledFont(option.font, 1, !index.parent().isValid()));
        painter->setPen(theme().text);
        const QString name = index.data().toString();
        const auto elision = name.contains(u'…') ? Qt::ElideRight : Qt::ElideMiddle;
        painter->drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                          painter->fontMetrics().elidedText(name, elision, area.width()));
        painter->restore();
    }
};

/// Draws the selection across the whole row, with the branch's arrow on it.
class Tree : public QTreeView {
protected:
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override
    {
        const QRect row(0, option.rect.top(), viewport()->width(), option.rect.height());
        if (selectionModel()->isSelected(index)) {
            painter->fillRect(row, theme().selection);
            if (hasFocus())
                painter->fillRect(QRect(row.topLeft(), QSize(3, row.height())), theme().link);
        }
        QStyleOptionViewItem item = option;
        item.rect = visualRect(index);
        if (model()->hasChildren(index)) {
            const QRect arrow(item.rect.left() - 12, row.center().y() - 4, 10, 10);
            (isExpanded(index) ? m_open : m_closed).paint(painter, arrow);
        }
        itemDelegate()->paint(painter, item, index);
    }

private:
    QIcon m_open{":/icons/down.svg"};
    QIcon m_closed{":/icons/right.svg"};
};

} // namespace

TreePanel::TreePanel(Workspace* workspace)
    : m_workspace(workspace), m_model(new WarehouseModel(workspace, this)), m_filter(new QLineEdit),
      m_view(new Tree)
{
    setObjectName("sidebar");
    setMinimumWidth(190);
    m_filter->setPlaceholderText("Filter tables and partitions");
    m_filter->setAccessibleName("Filter");
    m_filter->setClearButtonEnabled(true);
    m_view->setAccessibleName("Warehouse");
    m_view->setHeaderHidden(true);
    m_view->setUniformRowHeights(true);
    m_view->setIndentation(16);
    m_view->setItemDelegate(new RowDelegate(this));
    m_view->setContextMenuPolicy(Qt::CustomContextMenu);
    m_view->setModel(m_model);

    QWidget* filterRow = makeRow({m_filter});
    filterRow->layout()->setContentsMargins(9, 9, 9, 0);
    QVBoxLayout* column = makeColumn(this);
    column->addWidget(filterRow);
    column->addWidget(m_view);

    connect(m_filter, &QLineEdit::textChanged, m_model, &WarehouseModel::setFilter);
    const auto enterTree = [this] {
        // The filter may have hidden the selection.
        if (!m_view->selectionModel()->hasSelection())
            m_view->setCurrentIndex(m_model->index(0, 0, m_model->index(0, 0)));
        m_view->setFocus();
    };
    connect(m_filter, &QLineEdit::returnPressed, this, enterTree);
    new QShortcut(Qt::Key_Down, m_filter, enterTree, Qt::WidgetShortcut);
    connect(m_model, &WarehouseModel::modelReset, this, &TreePanel::restoreExpansion);
    // Or the view would move to a neighbour of a vanishing row, as if the user had.
    connect(m_model, &WarehouseModel::aboutToRenew, this, [this](const QModelIndex& table) {
        if (m_model->itemAt(table).name == m_workspace->selectedName())
            m_view->selectionModel()->clear();
    });
    connect(workspace, &Workspace::selectionChanged, this, &TreePanel::showSelection);
    connect(m_view, &QTreeView::expanded, this,
            [this](const auto& index) { rememberExpansion(index, true); });
    connect(m_view, &QTreeView::collapsed, this,
            [this](const auto& index) { rememberExpansion(index, false); });

    const auto select = [this](const QModelIndex& index) {
        const WarehouseModel::Item item = m_model->itemAt(index);
        if (!m_following && index.isValid())
            m_workspace->select(item.name, item.part);
    };
    const auto open = [this, select](const QModelIndex& index) {
        const bool isFile = m_model->itemAt(index).kind == Kind::File;
        select(index);
        if (isFile)
            Q_EMIT rowsRequested();
    };
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [select](const QItemSelection& selection) { select(selection.indexes().value(0)); });
    connect(m_view, &QTreeView::clicked, this, open);
    connect(m_view, &QTreeView::activated, this, open);
    connect(m_view, &QTreeView::customContextMenuRequested, this, [this](QPoint position) {
        Q_EMIT menuRequested(m_model->itemAt(m_view->indexAt(position)),
                             m_view->viewport()->mapToGlobal(position));
    });
}

void TreePanel::focusFilter()
{
    m_filter->setFocus();
    m_filter->selectAll();
}

void TreePanel::rememberExpansion(const QModelIndex& index, bool expanded)
{
    const WarehouseModel::Item item = m_model->itemAt(index);
    if (m_following || item.kind > Kind::Table)
        return;
    if (expanded == (item.kind == Kind::Table))
        m_toggled.insert(item.name);
    else
        m_toggled.erase(item.name);
}

void TreePanel::restoreExpansion()
{
    const QScopedValueRollback following(m_following, true);
    const QString filter = m_filter->text().trimmed();
    for (int row = 0; row < m_model->rowCount(); ++row) {
        const QModelIndex database = m_model->index(row, 0);
        m_view->setExpanded(database, !filter.isEmpty() ||
                                          !m_toggled.contains(m_model->itemAt(database).name));
        for (int child = 0; child < m_model->rowCount(database); ++child) {
            const QModelIndex table = m_model->index(child, 0, database);
            const TableName name = m_model->itemAt(table).name;
            const bool isAlone =
                m_workspace->warehouse().isBrowsed() && m_workspace->tables().size() == 1;
            if (isAlone || m_toggled.contains(name) || !m_model->showsAllOf(name))
                m_view->expand(table);
        }
    }
    showSelection();
}

void TreePanel::showSelection()
{
    const QScopedValueRollback following(m_following, true);
    const QModelIndex index =
        m_model->indexOf(m_workspace->selectedName(), m_workspace->selectedPart());
    if (m_model->itemAt(index).name == m_workspace->selectedName())
        m_view->setCurrentIndex(index);
    else
        m_view->clearSelection();
}

} // namespace bucketscope::ui
