#include "core/warehouse/FolderMemory.h"

#include "core/table/StatedColumns.h"
#include "core/warehouse/Acid.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/JsonFile.h"

#include <arrow/io/interfaces.h>

#include <algorithm>

namespace bucketscope {
namespace {

using nlohmann::json;

std::string fingerprint(std::string_view text)
{
    return fmt::format("{:016x}", std::hash<std::string_view>()(text));
}

std::string toText(const json& content)
{
    return content.dump(-1, ' ', false, json::error_handler_t::replace);
}

/// Empty when there is no cache folder, or it lies in the folder that must not change.
std::string cachePath(const TableSnapshot& table, std::string_view kind)
{
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    if ((!cache || *cache == 0) && !home)
        return "";
    const std::string folder =
        absolutePath(cache && *cache != 0 ? cache : childPath(home, ".cache"));
    const std::string opened = childPath(table.folder, table.part);
    if (folder == opened || folders::isInside(folder, opened))
        return "";
    return fmt::format("{}/bucketscope/folders/{}.{}", folder,
                       fingerprint(opened + BUCKETSCOPE_VERSION), kind);
}

Status replaceFile(Storage& storage, const std::string& path, std::string_view content)
{
    if (path.empty())
        return Status::OK();
    const std::string draft = path + "." + uniqueToken();
    ARROW_RETURN_NOT_OK(storage.makeFolder(parentPath(path)));
    ARROW_ASSIGN_OR_RAISE(const auto file, storage.openWrite(draft));
    const Status written = file->Write(content);
    return written.ok() && file->Close().ok() ? storage.rename(draft, path) : storage.remove(draft);
}

/// Of what decides a file's row count, besides the file.
std::string countingFingerprint(const TableSnapshot& table)
{
    const TableDefinition& definition = *table.definition;
    if (table.acid)
        return table.acid->fingerprint();
    if (isColumnar(definition.format))
        return std::string(formatName(definition.format));
    return fingerprint(toText(
        {formatName(definition.format), definition.serdeProperties, definition.tableProperties}));
}

std::string checkingFingerprint(const TableSnapshot& table)
{
    return fingerprint(toText(encodeDefinition(*table.definition)) + countingFingerprint(table));
}

std::string resultFingerprint(const TableSnapshot& table)
{
    return checkingFingerprint(table) + fingerprintOf(table.files) + "\n";
}

} // namespace

FolderMemory::FolderMemory(Storage& storage, const TableSnapshot& table)
{
    const std::string path = cachePath(table, "files");
    const auto content =
        readJson<json>(storage, path, [](const json& all) -> Result<json> { return all; });
    if (!content.ok())
        return;
    try {
        for (const json& shape : content->at("shapes")) {
            auto decoded = decodeDefinition(shape);
            if (!decoded.ok())
                return;
            m_shapes.push_back(std::move(*decoded));
        }
        for (const json& file : content->at("files")) {
            if (file.at(3).get<int>() < std::ssize(m_shapes))
                m_files[file.at(0)] = {file.at(1), file.at(2), file.at(3),
                                       file.at(4), file.at(5), file.at(6)};
        }
    } catch (const json::exception&) {
        m_files.clear();
    }
}

const FolderMemory::Facts* FolderMemory::find(const DataFile& file) const
{
    const auto found = m_files.find(file.path);
    const bool holds = found != m_files.end() && found->second.bytes == file.bytes &&
                       found->second.modified == file.modified;
    return holds ? &found->second : nullptr;
}

FolderMemory::Facts& FolderMemory::renew(const DataFile& file)
{
    if (!find(file))
        m_files[file.path] = {file.bytes, file.modified};
    return m_files[file.path];
}

std::optional<int> FolderMemory::shapeOf(const DataFile& file) const
{
    const Facts* facts = find(file);
    return facts && facts->shape >= 0 ? std::optional(facts->shape) : std::nullopt;
}

int FolderMemory::setShape(const DataFile& file, const TableDefinition& shape)
{
    const auto number = std::ranges::find(m_shapes, shape) - m_shapes.begin();
    if (number == std::ssize(m_shapes))
        m_shapes.push_back(shape);
    return renew(file).shape = static_cast<int>(number);
}

void FolderMemory::recall(TableSnapshot& table) const
{
    const std::string counting = countingFingerprint(table);
    const std::string checking = checkingFingerprint(table);
    for (DataFile& file : table.files) {
        const Facts* facts = find(file);
        if (!facts || !file.problem.empty())
            continue;
        if (!file.rows && facts->rows >= 0 && facts->countedAs == counting)
            file.rows = facts->rows;
        if (facts->checkedAs == checking && file.bucket &&
            *file.bucket < table.definition->bucketCount)
            file.verified = true;
    }
}

void FolderMemory::learn(const TableSnapshot& table)
{
    const std::string counting = countingFingerprint(table);
    const std::string checking = checkingFingerprint(table);
    for (const DataFile& file : table.files) {
        Facts& facts = renew(file);
        if (file.rows) {
            facts.rows = *file.rows;
            facts.countedAs = counting;
        }
        if (file.verified)
            facts.checkedAs = checking;
    }
}

void FolderMemory::save(Storage& storage, const TableSnapshot& table) const
{
    json shapes = json::array();
    std::ranges::transform(m_shapes, std::back_inserter(shapes), encodeDefinition);
    json files = json::array();
    for (const DataFile& file : table.files) {
        if (const Facts* f = find(file))
            files.push_back(json::array(
                {file.path, f->bytes, f->modified, f->shape, f->rows, f->countedAs, f->checkedAs}));
    }
    std::ignore = replaceFile(storage, cachePath(table, "files"),
                              toText({{"shapes", shapes}, {"files", std::move(files)}}));
}

void rememberFiles(Storage& storage, const TableSnapshot& table)
{
    FolderMemory memory(storage, table);
    memory.learn(table);
    memory.save(storage, table);
}

std::string fingerprintOf(std::span<const DataFile> files)
{
    std::string all;
    for (const DataFile& file : files)
        fmt::format_to(std::back_inserter(all), "{}\n{} {}\n", file.path, file.bytes,
                       file.modified);
    return fingerprint(all);
}

std::optional<std::string> recallResult(Storage& storage, const TableSnapshot& table,
                                        std::string_view kind)
{
    const std::string heading = resultFingerprint(table);
    const Result<std::string> text = storage.readText(cachePath(table, kind));
    if (!text.ok() || !text->starts_with(heading))
        return std::nullopt;
    return text->substr(heading.size());
}

void rememberResult(Storage& storage, const TableSnapshot& table, std::string_view kind,
                    const std::string& result)
{
    std::ignore = replaceFile(storage, cachePath(table, kind), resultFingerprint(table) + result);
}

} // namespace bucketscope
