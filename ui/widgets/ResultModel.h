#pragma once

#include "core/query/ResultSet.h"

#include <QAbstractTableModel>
#include <QCache>

namespace bucketscope::ui {

/// A ResultSet as text, read a page at a time as cells are asked for.
class ResultModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// A view counts its height in pixels with an int, so it cannot scroll through more.
    static constexpr int maxRows = 20'000'000;

    using QAbstractTableModel::QAbstractTableModel;

    /// May be null.
    void setResult(ResultSetPtr result);
    const ResultSetPtr& result() const { return m_result; }
    /// A null QString for NULL.
    QString text(int row, int column) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Page {
        Result<Batch> rows;
        std::vector<QStringList> columns; ///< Each is formatted when first shown.
    };

    QVariant alignment(int column) const;

    ResultSetPtr m_result;
    mutable QCache<int, Page> m_pages{8};
};

} // namespace bucketscope::ui
