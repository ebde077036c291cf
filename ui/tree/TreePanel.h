#pragma once

#include "ui/tree/WarehouseModel.h"

#include <QFrame>

#include <set>

class QLineEdit;
class QTreeView;

namespace bucketscope::ui {

/// The warehouse as a tree under a filter box. It shares the workspace's selection.
class TreePanel : public QFrame {
    Q_OBJECT

public:
    explicit TreePanel(Workspace* workspace);

    void focusFilter();

Q_SIGNALS:
    /// A file was clicked, and is now selected.
    void rowsRequested();
    void menuRequested(const bucketscope::ui::WarehouseModel::Item& item, QPoint position);

private:
    void restoreExpansion();
    void showSelection();
    void rememberExpansion(const QModelIndex& index, bool expanded);

    Workspace* m_workspace;
    WarehouseModel* m_model;
    QLineEdit* m_filter;
    QTreeView* m_view;
    /// Databases that were closed and tables that were opened.
    std::set<TableName> m_toggled;
    bool m_following = false;
};

} // namespace bucketscope::ui
