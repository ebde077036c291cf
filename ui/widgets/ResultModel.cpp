#include "ui/widgets/ResultModel.h"

#include "core/formats/ValueText.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Discard.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/Task.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

namespace bucketscope::ui {

namespace {

constexpr int pageRows = 512;
constexpr int longestTip = 2000;

Result<QStringList> formatColumn(const Result<Batch>& rows, int column, const Type& type)
{
    ARROW_RETURN_NOT_OK(rows);
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr formatted, formatValues((*rows)->column(column), type));
    const auto& values = static_cast<const arrow::StringArray&>(*formatted);
    QStringList texts(values.length());
    for (int row = 0; row < texts.size(); ++row) {
        if (values.IsNull(row))
            continue;
        const QByteArrayView bytes(values.GetView(row));
        if (type.is(TypeKind::Binary) && (!bytes.isValidUtf8() || bytes.contains('\0')))
            texts[row] = "0x" + QString::fromLatin1(bytes.toByteArray().toHex());
        else
            texts[row] = bytes.isEmpty() ? QString("") : QString::fromUtf8(bytes);
    }
    return texts;
}

} // namespace

ResultModel::ResultModel(QObject* parent) : QAbstractTableModel(parent), m_fetching(new Task(this))
{
    m_fetchSoon.setSingleShot(true);
    connect(&m_fetchSoon, &QTimer::timeout, this, &ResultModel::fetchMissing);
}

void ResultModel::setResult(ResultSetPtr result)
{
    beginResetModel();
    m_fetchSoon.stop();
    m_fetching->abandon();
    discard(std::exchange(m_result, std::move(result)));
    m_pages.clear();
    endResetModel();
}

ResultModel::Page* ResultModel::page(int number, bool waits) const
{
    if (Page* known = m_pages.object(number))
        return known;
    const int64_t first = int64_t{number} * pageRows;
    if (waits || m_result->isInMemory(first, pageRows))
        return keep(number, m_result->rows(first, pageRows));
    m_missing = number;
    if (!m_fetching->isBusy() && !m_fetchSoon.isActive())
        m_fetchSoon.start();
    return nullptr;
}

ResultModel::Page* ResultModel::keep(int number, Result<Batch> rows) const
{
    m_pages.insert(number, new Page{std::move(rows), std::vector<QStringList>(columnCount())});
    return m_pages.object(number);
}

void ResultModel::fetchMissing()
{
    const auto read = [result = m_result, first = int64_t{m_missing} * pageRows](const Job&) {
        return result->rows(first, pageRows);
    };
    m_fetching->start(read, [this, number = m_missing](const Result<Batch>& rows) {
        keep(number, rows);
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    });
}

QString ResultModel::text(int row, int column, bool waits) const
{
    Page* page = this->page(row / pageRows, waits);
    if (!page)
        return "…";
    QStringList& texts = page->columns[column];
    if (texts.isEmpty()) {
        const auto formatted = formatColumn(page->rows, column, m_result->schema()[column].type);
        if (!formatted.ok())
            return "Cannot be read: " + qs(formatted.status().message());
        texts = *formatted;
    }
    return texts.value(row % pageRows);
}

int ResultModel::rowCount(const QModelIndex& parent) const
{
    return m_result && !parent.isValid() ? std::min<int64_t>(m_result->rowCount(), maxRows) : 0;
}

int ResultModel::columnCount(const QModelIndex& parent) const
{
    return m_result && !parent.isValid() ? m_result->schema().size() : 0;
}

QVariant ResultModel::alignment(int column) const
{
    const bool isNumber = m_result->schema()[column].type.isNumber();
    return (Qt::AlignVCenter | (isNumber ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

QVariant ResultModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto value = [&] { return text(index.row(), index.column(), role == Qt::EditRole); };
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return value();
    case nullRole:
        return value().isNull();
    case Qt::AccessibleTextRole:
        return value().isNull() ? "NULL" : value();
    case Qt::ToolTipRole:
        return value().size() > 40 ? plainTip(value().left(longestTip)) : QVariant();
    case Qt::TextAlignmentRole:
        return alignment(index.column());
    default:
        return {};
    }
}

QVariant ResultModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical || section < 0 || section >= columnCount())
        return QAbstractTableModel::headerData(section, orientation, role);
    const Column& column = m_result->schema()[section];
    if (role == Qt::DisplayRole)
        return qs(column.name);
    if (role == Qt::ToolTipRole)
        return plainTip(qs(column.type.name()));
    return role == Qt::TextAlignmentRole ? alignment(section) : QVariant();
}

} // namespace bucketscope::ui
