#include "ui/tree/WarehouseModel.h"

#include "core/analysis/Findings.h"
#include "core/base/Text.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Controls.h"

#include <algorithm>
#include <functional>

namespace bucketscope::ui {

namespace {

/// The files of the partitions from `first` to before `end`.
std::span<const DataFile> filesOf(const TableSnapshot& table, int first, int end)
{
    return {std::ranges::lower_bound(table.files, first, {}, &DataFile::partition),
            std::ranges::lower_bound(table.files, end, {}, &DataFile::partition)};
}

/// `path` down to one level below `folder`.
std::string_view levelBelow(std::string_view folder, std::string_view path)
{
    return path.substr(0, path.find('/', folder.size() + 1));
}

bool hasSameFiles(const TableSnapshot& one, const TableSnapshot& other)
{
    return one.definition->partitionColumns == other.definition->partitionColumns &&
           std::ranges::equal(one.partitions, other.partitions, {}, &Partition::path,
                              &Partition::path) &&
           std::ranges::equal(one.files, other.files, {}, &DataFile::path, &DataFile::path);
}

template <typename Node>
void noteLargestChild(Node& node)
{
    node.largestChild = {};
    for (const Node& child : node.children) {
        node.largestChild.rows = std::max(node.largestChild.rows, child.amount.rows);
        node.largestChild.bytes = std::max(node.largestChild.bytes, child.amount.bytes);
    }
}

} // namespace

WarehouseModel::WarehouseModel(const Workspace* workspace, QObject* parent)
    : QAbstractItemModel(parent), m_workspace(workspace)
{
    connect(workspace, &Workspace::catalogChanged, this, &WarehouseModel::rebuild);
    connect(workspace, &Workspace::tableChanged, this, &WarehouseModel::updateTable);
    rebuild();
}

void WarehouseModel::setFilter(const QString& text)
{
    m_filter = text.trimmed();
    rebuild();
}

bool WarehouseModel::matches(std::string_view text) const
{
    return m_filter.isEmpty() || qs(text).contains(m_filter, Qt::CaseInsensitive);
}

void WarehouseModel::rebuild()
{
    beginResetModel();
    m_root = {.isBuilt = true};
    m_root.children.reserve(m_workspace->databases().size());
    for (const std::string& database : m_workspace->databases()) {
        Node& folder = m_root.children.emplace_back(
            Node{.kind = Kind::Database, .parent = &m_root, .path = database, .isBuilt = true});
        for (const auto& [name, state] : m_workspace->tables()) {
            const auto holdsMatch = [&] {
                return state.snapshot &&
                       std::ranges::any_of(state.snapshot->partitions,
                                           [this](const auto& each) { return matches(each.path); });
            };
            if (name.database == database && (showsAllOf(name) || holdsMatch())) {
                folder.children.push_back({Kind::Table, &folder, name.table});
                describeTable(folder.children.back(), state.drawn());
            }
        }
        noteLargestChild(folder);
        if (folder.children.empty() && (!matches(database) || m_workspace->warehouse().isBrowsed()))
            m_root.children.pop_back();
    }
    endResetModel();
}

void WarehouseModel::describeTable(Node& node, const SnapshotPtr& table) const
{
    node.table = table;
    node.end = table ? table->partitions.size() : 0;
    node.amount = table ? amountOf(*table, {}) : Amount();
    node.isCounted = table && table->isCounted();
}

void WarehouseModel::recount(const QModelIndex& index)
{
    Node& node = nodeAt(index);
    for (Node& child : node.children) {
        child.table = node.table;
        child.isCounted = node.isCounted;
        child.amount = {};
        for (const DataFile& file : child.kind == Kind::File
                                        ? std::span(node.table->files).subspan(child.first, 1)
                                        : filesOf(*node.table, child.first, child.end))
            child.amount.add(file);
        recount(createIndex(&child - node.children.data(), 0, &child));
    }
    if (node.children.empty())
        return;
    noteLargestChild(node);
    Q_EMIT dataChanged(this->index(0, 0, index), this->index(node.children.size() - 1, 0, index));
}

void WarehouseModel::updateTable(const TableName& name)
{
    if (!showsAllOf(name)) {
        rebuild(); // Its partitions decide whether it is shown at all.
        return;
    }
    const QModelIndex index = indexOf(name);
    Node& node = nodeAt(index);
    const SnapshotPtr table = m_workspace->stateOf(name).drawn();
    // Counts that come in leave the folders open and the view where it is.
    if (node.table && table && hasSameFiles(*node.table, *table)) {
        describeTable(node, table);
        recount(index);
    } else {
        renew(index, table);
    }
    noteLargestChild(*node.parent);
    Q_EMIT dataChanged(index.siblingAtRow(0), index.siblingAtRow(node.parent->children.size() - 1));
}

void WarehouseModel::renew(const QModelIndex& index, const SnapshotPtr& table)
{
    Node& node = nodeAt(index);
    Q_EMIT aboutToRenew(index);
    if (!node.children.empty()) {
        beginRemoveRows(index, 0, node.children.size() - 1);
        node.children.clear();
        endRemoveRows();
    }
    describeTable(node, table);
    // A view that has asked for the children must be told of the new ones.
    if (auto children = node.isBuilt ? childrenOf(node) : std::vector<Node>(); !children.empty()) {
        beginInsertRows(index, 0, children.size() - 1);
        node.children = std::move(children);
        noteLargestChild(node);
        endInsertRows();
    }
}

std::vector<WarehouseModel::Node> WarehouseModel::childrenOf(Node& node) const
{
    std::vector<Node> children;
    if (node.kind == Kind::File || node.first == node.end)
        return children;
    const TableSnapshot& table = *node.table;
    const std::string folder = node.kind == Kind::Folder ? node.path : "";
    const auto add = [&](Kind kind, std::string_view path, int first, int end) -> Amount& {
        children.push_back(
            {kind, &node, std::string(path), node.table, first, end, {}, node.isCounted});
        return children.back().amount;
    };
    // A folder may hold files of its own as well as partitions.
    int firstBelow = node.first;
    if (table.partitions[node.first].path == folder)
        ++firstBelow;
    const bool showsAll = showsAllOf(table.name);
    for (int first = firstBelow, end = first; first < node.end; first = end) {
        const std::string_view path = levelBelow(folder, table.partitions[first].path);
        bool shown = showsAll;
        for (; end < node.end && levelBelow(folder, table.partitions[end].path) == path; ++end)
            shown = shown || matches(table.partitions[end].path);
        if (!shown)
            continue;
        Amount& amount = add(Kind::Folder, path, first, end);
        for (const DataFile& file : filesOf(table, first, end))
            amount.add(file);
    }
    std::ranges::stable_sort(children, std::bind_front(comesBefore, std::cref(table)),
                             &Node::first);
    if (firstBelow > node.first) {
        for (const DataFile& file : filesOf(table, node.first, firstBelow))
            add(Kind::File, file.path, &file - table.files.data(), 0).add(file);
    }
    return children;
}

WarehouseModel::Node& WarehouseModel::nodeAt(const QModelIndex& index) const
{
    return index.isValid() ? *static_cast<Node*>(index.internalPointer()) : m_root;
}

WarehouseModel::Node& WarehouseModel::built(const QModelIndex& index) const
{
    Node& node = nodeAt(index);
    if (!std::exchange(node.isBuilt, true)) {
        node.children = childrenOf(node);
        noteLargestChild(node);
    }
    return node;
}

WarehouseModel::Item WarehouseModel::itemAt(const QModelIndex& index) const
{
    const Node& node = nodeAt(index);
    switch (node.kind) {
    case Kind::Database:
        return {node.kind, {node.path, ""}};
    case Kind::Table:
        return {node.kind, {node.parent->path, node.path}};
    case Kind::Folder:
        return {node.kind, node.table->name, {.folder = node.path}};
    case Kind::File:
        return {node.kind, node.table->name,
                TablePart::ofFile(*node.table, node.table->files[node.first])};
    case Kind::Root:
        break;
    }
    return {};
}

QModelIndex WarehouseModel::indexOf(const TableName& name, const TablePart& part) const
{
    const std::string path = (part.file.empty() ? part.folder : part.file) + '/';
    const auto holdsIt = [&](const Node& node) {
        if (node.kind == Kind::Database || node.kind == Kind::Table)
            return node.path == (node.kind == Kind::Table ? name.table : name.database);
        return path.starts_with(node.path) && path[node.path.size()] == '/';
    };
    QModelIndex found;
    while (nodeAt(found).kind != Kind::Table || path != "/") {
        const std::vector<Node>& children = built(found).children;
        const auto child = std::ranges::find_if(children, holdsIt);
        if (child == children.end())
            break;
        found = index(child - children.begin(), 0, found);
    }
    return found;
}

QModelIndex WarehouseModel::index(int row, int column, const QModelIndex& parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    return createIndex(row, column, &built(parent).children[row]);
}

QModelIndex WarehouseModel::parent(const QModelIndex& child) const
{
    const Node* above = nodeAt(child).parent;
    if (!above || above == &m_root)
        return {};
    return createIndex(above - above->parent->children.data(), 0, above);
}

int WarehouseModel::rowCount(const QModelIndex& parent) const
{
    return built(parent).children.size();
}

int WarehouseModel::columnCount(const QModelIndex&) const
{
    return 1;
}

bool WarehouseModel::hasChildren(const QModelIndex& parent) const
{
    const Node& node = nodeAt(parent);
    if (node.kind == Kind::File)
        return false;
    return (!node.isBuilt && node.amount.files > 0) || rowCount(parent) > 0;
}

QString WarehouseModel::tipOf(const QModelIndex& index) const
{
    const Node& node = nodeAt(index);
    const Item item = itemAt(index);
    if (!node.table)
        return node.kind == Kind::Table ? m_workspace->stateOf(item.name).error : QString();
    if (node.kind == Kind::File && node.amount.damaged > 0)
        return qs(node.table->files[node.first].problem);
    std::string title =
        node.kind == Kind::Table ? item.name.text() : describe(*node.table, item.part);
    if (withoutUuid(node.path) != node.path)
        title += '\n' + baseName(node.path);
    return qs(fmt::format("{}\n{}{} in {}{}", title,
                          node.amount.uncounted == 0 ? node.amount.text(Measure::Rows) + " · " : "",
                          node.amount.text(Measure::Bytes), counted(node.amount.files, "file"),
                          node.amount.damaged > 0 ? fmt::format(", of which {} cannot be read",
                                                                formatCount(node.amount.damaged))
                                                  : ""));
}

QString WarehouseModel::figureOf(const QModelIndex& index) const
{
    const Node& node = nodeAt(index);
    if (!node.table)
        return tipOf(index).isEmpty() ? "" : "cannot open";
    if (node.kind == Kind::File && node.amount.damaged > 0)
        return "damaged";
    if (node.amount.uncounted > 0)
        return qs(formatBytes(node.amount.bytes));
    return (node.amount.damaged > 0 ? "≥ " : "") + qs(formatCount(node.amount.rows));
}

QVariant WarehouseModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Node& node = nodeAt(index);
    const Measure measure = node.isCounted ? Measure::Rows : Measure::Bytes;
    switch (role) {
    case Qt::DisplayRole:
        return qs(withoutUuid(node.path))
            .section('/', -1)
            .replace(qs(fmt::format("={}", defaultPartitionName)), " is NULL");
    case Qt::AccessibleDescriptionRole:
        return tipOf(index);
    case Qt::ToolTipRole:
        return tipOf(index).isEmpty() ? QVariant() : plainTip(tipOf(index));
    case FigureRole:
        return figureOf(index);
    case TroubleRole:
        return node.table ? node.amount.damaged > 0 : !tipOf(index).isEmpty();
    case BarRole:
        return 1.0 * node.amount.of(measure) /
               std::max<int64_t>(1, node.parent->largestChild.of(measure));
    case OverfullRole: {
        const int buckets =
            node.kind == Kind::File && node.isCounted ? node.table->definition->bucketCount : 0;
        return buckets > 0 &&
               isOverfull(node.amount.rows, 1.0 * node.parent->amount.rows / buckets, buckets);
    }
    default:
        return {};
    }
}

} // namespace bucketscope::ui
