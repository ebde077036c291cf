#include "core/warehouse/Acid.h"

#include "core/base/Text.h"
#include "core/formats/FileReader.h"
#include "core/warehouse/AcidReader.h"
#include "core/warehouse/FolderMemory.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace bucketscope {
namespace {

using Kind = AcidFolder::Kind;

/// The folders that Hive would read, of those in one partition.
std::set<std::string> currentFolders(const std::map<std::string, AcidFolder>& all)
{
    std::vector<std::pair<std::string, AcidFolder>> folders(all.begin(), all.end());
    // The newest base, then the deltas with the widest range first.
    std::ranges::sort(folders, {}, [](const auto& named) {
        const AcidFolder& f = named.second;
        return std::tuple(f.kind != Kind::Base, f.first, -f.last, f.statement, -f.visibility);
    });
    std::set<std::string> current;
    std::set<std::tuple<Kind, int64_t, int64_t, int>> taken;
    AcidFolder latest{.last = -1};
    for (const auto& [path, folder] : folders) {
        const bool isSameWrite = latest.kind != Kind::Base && folder.first == latest.first &&
                                 folder.last == latest.last &&
                                 (folder.statement < 0) == (latest.statement < 0);
        if ((folder.last > latest.last || isSameWrite) &&
            taken.emplace(folder.kind, folder.first, folder.last, folder.statement).second) {
            current.insert(path);
            latest = folder;
        }
    }
    return current;
}

} // namespace

std::optional<AcidFolder> AcidFolder::parse(std::string_view name)
{
    const bool deletes = name.starts_with("delete_delta_");
    if (!deletes && !name.starts_with("delta_") && !name.starts_with("base_"))
        return std::nullopt;
    AcidFolder folder{deletes                     ? Kind::DeleteDelta
                      : name.starts_with("base_") ? Kind::Base
                                                  : Kind::Delta};
    std::vector<int64_t> numbers;
    for (const auto range : std::views::split(name, '_') | std::views::drop(deletes ? 2 : 1)) {
        const std::string_view word(range.begin(), range.end());
        const bool isVisibility = word.starts_with('v');
        const auto number = toNumber<int64_t>(word.substr(isVisibility ? 1 : 0));
        // Hive pads write ids to seven digits, which keeps a table named base_2024 from being one.
        if (!number || (numbers.empty() && word.size() < 7))
            return std::nullopt;
        (isVisibility ? folder.visibility : numbers.emplace_back()) = *number;
    }
    if (folder.kind == Kind::Base)
        numbers.insert(numbers.begin(), 0);
    if (numbers.size() < 2 || numbers.size() > 3)
        return std::nullopt;
    folder.first = numbers[0];
    folder.last = numbers[1];
    folder.statement = numbers.size() > 2 ? static_cast<int>(numbers[2]) : -1;
    return folder;
}

std::optional<AcidFolder> AcidFolder::of(const DataFile& file)
{
    return parse(baseName(parentPath(file.path)));
}

std::optional<Schema> acidRowColumns(const Schema& fileColumns)
{
    if (columnNames(fileColumns) != columnNames(eventColumns({})) ||
        !fileColumns.back().type.is(TypeKind::Struct))
        return std::nullopt;
    const Type& row = fileColumns.back().type;
    Schema columns;
    for (size_t i = 0; i < row.children.size(); ++i)
        columns.push_back({lowerCase(row.fieldNames[i]), row.children[i]});
    return columns;
}

std::shared_ptr<const AcidTable> AcidTable::select(TableSnapshot& table)
{
    std::vector<std::map<std::string, AcidFolder>> folders(table.partitions.size());
    for (const DataFile& file : table.files) {
        if (const auto folder = AcidFolder::of(file))
            folders[file.partition][parentPath(file.path)] = *folder;
    }
    if (std::ranges::all_of(folders, [](const auto& some) { return some.empty(); }))
        return nullptr;

    auto acid = std::make_shared<AcidTable>();
    acid->m_fingerprint = fingerprintOf(table.files);
    std::vector<std::set<std::string>> current;
    std::vector<bool> hasBase;
    for (const auto& some : folders) {
        current.push_back(currentFolders(some));
        hasBase.push_back(
            std::ranges::any_of(some, [](const auto& f) { return f.second.kind == Kind::Base; }));
        acid->m_partitions.push_back(std::make_shared<History>());
    }
    for (DataFile& file : std::exchange(table.files, {})) {
        const auto folder = AcidFolder::of(file);
        const bool isCurrent = folder ? current[file.partition].contains(parentPath(file.path))
                                      : !hasBase[file.partition];
        if (!isCurrent || file.path.ends_with("_flush_length"))
            continue;
        History& history = *acid->m_partitions[file.partition];
        if (!folder)
            history.originals.push_back(file);
        else if (folder->kind != Kind::Base)
            history.deltas.push_back(file);
        if (!folder || folder->kind != Kind::DeleteDelta)
            table.files.push_back(std::move(file));
    }
    return acid;
}

Result<std::shared_ptr<FileReader>> AcidTable::open(const StoragePtr& storage,
                                                    const TableSnapshot& table, size_t index) const
{
    const DataFile& file = table.files[index];
    // Only ORC tables have updates and deletes. The others are insert-only.
    if (table.definition->format != FileFormat::Orc || file.bytes == 0)
        return FileReader::open(storage, file.location, file.bytes, table.definition);
    return openLiveRows(storage, file, table.definition, m_partitions[file.partition]);
}

} // namespace bucketscope
