#pragma once

#include "core/analysis/Distribution.h"

#include <QAbstractItemModel>

namespace bucketscope::ui {

class Workspace;

/// Databases, tables, partition folders and files. What is under a table is built when first shown.
class WarehouseModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum class Kind { Root, Database, Table, Folder, File };
    enum Role {
        FigureRole = Qt::UserRole, ///< Rows, or bytes while they are not counted.
        BarRole,                   ///< From 0 to 1, against the largest of its siblings.
        OverfullRole,
        TroubleRole, ///< It, or a file in it, cannot be read.
    };

    struct Item {
        Kind kind = Kind::Root;
        TableName name;
        TablePart part;
    };

    WarehouseModel(const Workspace* workspace, QObject* parent);

    /// Keeps the tables, or else the partitions, whose names contain `text`.
    void setFilter(const QString& text);
    bool showsAllOf(const TableName& name) const { return matches(name.text()); }
    Item itemAt(const QModelIndex& index) const;
    /// The deepest item that holds `part`.
    QModelIndex indexOf(const TableName& name, const TablePart& part = {}) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    bool hasChildren(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    /// Before the rows under a table are replaced.
    void aboutToRenew(const QModelIndex& table);

private:
    struct Node {
        Kind kind = Kind::Root;
        Node* parent = nullptr;
        std::string path; ///< A name, or the path within the table.
        SnapshotPtr table;
        /// The partitions of a table or folder, from `first` to before `end`. A file is `first`.
        int first = 0;
        int end = 0;
        Amount amount;
        bool isCounted = false;
        bool isBuilt = false;
        /// Never resized once built, since indices point into it.
        std::vector<Node> children;
        Amount largestChild;
    };

    void rebuild();
    void updateTable(const TableName& name);
    void renew(const QModelIndex& index, const SnapshotPtr& table);
    /// Takes the figures of all that is built under an item from its table.
    void recount(const QModelIndex& index);
    void describeTable(Node& node, const SnapshotPtr& table) const;
    Node& nodeAt(const QModelIndex& index) const;
    Node& built(const QModelIndex& index) const;
    std::vector<Node> childrenOf(Node& node) const;
    bool matches(std::string_view text) const;
    QString figureOf(const QModelIndex& index) const;
    QString tipOf(const QModelIndex& index) const;

    const Workspace* m_workspace;
    QString m_filter;
    mutable Node m_root;
};

} // namespace bucketscope::ui
