#include "core/warehouse/FolderMemory.h"

#include "core/table/StatedColumns.h"
#include "core/warehouse/Acid.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/JsonFile.h"

#include <arrow/io/interfaces.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace bucketscope {
namespace {

using nlohmann::json;

uint64_t hashOf(std::string_view text)
{
    return std::hash<std::string_view>()(text);
}

uint64_t hashOf(const DataFile& file)
{
    const std::array<uint64_t, 4> parts = {hashOf(file.path), static_cast<uint64_t>(file.bytes),
                                           static_cast<uint64_t>(file.modified),
                                           static_cast<uint64_t>(file.changed)};
    return hashOf({reinterpret_cast<const char*>(parts.data()), sizeof(parts)});
}

std::string fingerprint(std::string_view text)
{
    return fmt::format("{:016x}", hashOf(text));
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

// The saved form is a line with a fingerprint of the rest, a line of JSON with the shapes, and then
// each file's facts.
FolderMemory::FolderMemory(Storage& storage, const TableSnapshot& table)
{
    m_files.reserve(table.files.size());
    const std::string text = storage.readText(cachePath(table, "files")).ValueOr("");
    std::string_view rest = text;
    const auto takeLine = [&rest] {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        return line;
    };
    if (const std::string_view stated = takeLine(); stated != fingerprint(rest))
        return;
    try {
        for (const json& shape : json::parse(takeLine())) {
            auto decoded = decodeDefinition(shape);
            if (!decoded.ok())
                return;
            m_shapes.push_back(std::move(*decoded));
        }
    } catch (const json::exception&) {
        return;
    }
    for (Facts facts; rest.size() >= sizeof(facts); rest.remove_prefix(sizeof(facts))) {
        std::memcpy(&facts, rest.data(), sizeof(facts));
        if (facts.shape < std::ssize(m_shapes))
            m_files.emplace(facts.file, facts);
    }
}

const FolderMemory::Facts* FolderMemory::find(const DataFile& file) const
{
    const auto found = m_files.find(hashOf(file));
    return found == m_files.end() ? nullptr : &found->second;
}

FolderMemory::Facts& FolderMemory::renew(const DataFile& file)
{
    const uint64_t key = hashOf(file);
    return m_files.try_emplace(key, Facts{key}).first->second;
}

std::optional<int> FolderMemory::shapeOf(const DataFile& file) const
{
    const Facts* facts = find(file);
    return facts && facts->shape >= 0 ? std::optional<int>(facts->shape) : std::nullopt;
}

int FolderMemory::numberOf(const TableDefinition& shape)
{
    const auto number = std::ranges::find(m_shapes, shape) - m_shapes.begin();
    if (number == std::ssize(m_shapes))
        m_shapes.push_back(shape);
    return static_cast<int>(number);
}

void FolderMemory::setShape(const DataFile& file, int shape, std::optional<int64_t> footerRows)
{
    Facts& facts = renew(file);
    facts.shape = shape;
    if (footerRows) {
        facts.rows = *footerRows;
        facts.countedAs = hashOf(formatName(FileFormat::Parquet));
    }
}

void FolderMemory::recall(TableSnapshot& table) const
{
    const uint64_t counting = hashOf(countingFingerprint(table));
    const uint64_t checking = hashOf(checkingFingerprint(table));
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
    const uint64_t counting = hashOf(countingFingerprint(table));
    const uint64_t checking = hashOf(checkingFingerprint(table));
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
    std::string content = toText(shapes) + '\n';
    content.reserve(content.size() + table.files.size() * sizeof(Facts));
    for (const DataFile& file : table.files) {
        if (const Facts* facts = find(file))
            content.append(reinterpret_cast<const char*>(facts), sizeof(Facts));
    }
    std::ignore =
        replaceFile(storage, cachePath(table, "files"), fingerprint(content) + '\n' + content);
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
        fmt::format_to(std::back_inserter(all), "{}\n{} {} {}\n", file.path, file.bytes,
                       file.modified, file.changed);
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
