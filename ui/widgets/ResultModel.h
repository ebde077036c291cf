#pragma once

#include "core/query/ResultSet.h"

#include <QAbstractTableModel>
#include <QCache>
#include <QTimer>

namespace bucketscope::ui {

class Task;

/// A ResultSet as text, read a page at a time as cells are asked for. A page that is on disk is
/// read in the background, and its cells show "…" until then. Only Qt::EditRole waits for it.
class ResultModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// A view counts its height in pixels with an int, so it cannot scroll through more.
    static constexpr int maxRows = 20'000'000;

    explicit ResultModel(QObject* parent);

    /// May be null.
    void setResult(ResultSetPtr result);
    const ResultSetPtr& result() const { return m_result; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Page {
        Result<Batch> rows;
        std::vector<QStringList> columns; ///< Each is formatted when first shown.
    };

    /// Null if it is on disk and the caller does not wait.
    Page* page(int number, bool waits) const;
    Page* keep(int number, Result<Batch> rows) const;
    void fetchMissing();
    /// A null QString for NULL.
    QString text(int row, int column, bool waits) const;
    QVariant alignment(int column) const;

    ResultSetPtr m_result;
    mutable QCache<int, Page> m_pages{8};
    Task* m_fetching;
    /// The page that was last asked for in vain. A view asks again for any other that it needs.
    mutable int m_missing = 0;
    mutable QTimer m_fetchSoon;
};

} // namespace bucketscope::ui
