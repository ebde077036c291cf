#include "ui/widgets/Grid.h"

#include "core/transfer/SpreadsheetCell.h"
#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScreen>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace bucketscope::ui {

namespace {

constexpr int widestColumn = 360;
constexpr int longestCell = 300;
constexpr qint64 mostCopiedCells = 200'000;

class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), theme().line);
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        option->text = option->text.left(longestCell).replace(QChar::LineSeparator, u'↵');
        if (index.data(nullRole).toBool()) {
            option->text = "NULL";
            option->features |= QStyleOptionViewItem::HasDisplay;
            option->font.setItalic(true);
            option->palette.setColor(QPalette::Text, theme().faint);
        }
    }
};

/// A cell as a spreadsheet will read it back: one cell, and not a formula.
QString pasteable(const QModelIndex& index)
{
    const std::string text = index.data(Qt::EditRole).toString().toStdString();
    return QString::fromStdString(spreadsheetCell(text, needsQuotesToPaste(text), isFormula(text)));
}

} // namespace

Grid::Grid(const QString& name)
{
    setAccessibleName(name);
    setItemDelegate(new CellDelegate(this));
    setEditTriggers(NoEditTriggers);
    setSelectionMode(ContiguousSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setMinimumHeight(60);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setResizeContentsPrecision(60);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);

    verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);

    m_widening.setSingleShot(true);
    m_widening.setInterval(120);
    connect(&m_widening, &QTimer::timeout, this, &Grid::widenVisibleColumns);
    for (const QScrollBar* bar : {verticalScrollBar(), horizontalScrollBar()})
        connect(bar, &QScrollBar::valueChanged, &m_widening, qOverload<>(&QTimer::start));
}

void Grid::setModel(QAbstractItemModel* model)
{
    if (model == this->model())
        return;
    QTableView::setModel(model);
    connect(model, &QAbstractItemModel::dataChanged, &m_widening, qOverload<>(&QTimer::start));
    // A header that shares the selection walks through every selected row, of millions, to paint.
    horizontalHeader()->setSelectionModel(new QItemSelectionModel(model, this));
}

void Grid::setPlaceholder(const QString& text)
{
    m_placeholder = text;
    viewport()->update();
}

void Grid::fitColumns()
{
    // The others are widened when they scroll into view.
    const int room = std::max(window()->width(), screen()->size().width());
    for (int column = 0, width = 0; column < model()->columnCount() && width < room;
         width += columnWidth(column++))
        setColumnWidth(column, fittingWidth(column));
}

int Grid::fittingWidth(int column) const
{
    const int width =
        std::max(sizeHintForColumn(column), horizontalHeader()->sectionSizeHint(column));
    return std::min(width + 4, widestColumn);
}

/// Later rows often hold longer values than the first did.
void Grid::widenVisibleColumns()
{
    for (int column = std::max(0, columnAt(0));
         column < model()->columnCount() && columnViewportPosition(column) < viewport()->width();
         ++column)
        setColumnWidth(column, std::max(columnWidth(column), fittingWidth(column)));
}

void Grid::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy))
        copy();
    else
        QTableView::keyPressEvent(event);
}

void Grid::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (model() && model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(theme().muted);
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
}

void Grid::copy()
{
    if (!selectionModel() || !selectionModel()->hasSelection())
        return;
    const QItemSelectionRange range = selectionModel()->selection().constFirst();
    if (qint64{range.width()} * range.height() > mostCopiedCells) {
        QToolTip::showText(mapToGlobal(rect().center()),
                           "Too many cells. Use Copy all rows, or export.", this);
        return;
    }
    QStringList lines;
    for (int row = range.top(); row <= range.bottom(); ++row) {
        QStringList cells;
        for (int column = range.left(); column <= range.right(); ++column)
            cells << pasteable(model()->index(row, column));
        lines << cells.join('\t');
    }
    QApplication::clipboard()->setText(lines.join('\n'));
}

void SmallGrid::setRows(const QStringList& headings, const QList<Row>& rows, int numbers)
{
    setModel(&m_model);
    m_model.clear();
    m_model.setHorizontalHeaderLabels(headings);
    const auto alignment = [&](int column) {
        return Qt::AlignVCenter |
               (column >= headings.size() - numbers ? Qt::AlignRight : Qt::AlignLeft);
    };
    for (int column = 0; column < headings.size(); ++column)
        m_model.horizontalHeaderItem(column)->setTextAlignment(alignment(column));
    for (const Row& row : rows) {
        QList<QStandardItem*> items;
        for (const QString& text : row) {
            auto* item = new QStandardItem(text);
            item->setData(text.isNull(), nullRole);
            item->setTextAlignment(alignment(items.size()));
            items << item;
        }
        m_model.appendRow(items);
    }
    fitColumns();
}

void SmallGrid::fillWidth()
{
    verticalHeader()->hide();
    if (m_model.columnCount() > 0)
        horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
}

} // namespace bucketscope::ui
