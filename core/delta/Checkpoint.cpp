#include "core/delta/Checkpoint.h"

#include "core/base/Columns.h"
#include "core/base/Text.h"
#include "core/formats/FileReader.h"
#include "core/formats/ValueText.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <ranges>

namespace bucketscope {
namespace {

using Apply = std::function<void(DeltaCommit)>;

Type structOf(const Schema& fields)
{
    return {.kind = TypeKind::Struct,
            .children = columnTypes(fields),
            .fieldNames = columnNames(fields)};
}

/// A checkpoint as a table, with the fields that parseDeltaCommit() looks at.
std::shared_ptr<const TableDefinition> actionTable()
{
    const Type text{TypeKind::String};
    const Type number{TypeKind::BigInt};
    const Type names = Type::array(text);
    const Type texts = Type::map(text, text);
    const Column vector{
        "deletionVector",
        structOf({{"storageType", text}, {"pathOrInlineDv", text}, {"offset", number}})};
    Schema actions = {{"add", structOf({{"path", text},
                                        {"partitionValues", texts},
                                        {"size", number},
                                        {"modificationTime", number},
                                        {"stats", text},
                                        {"tags", texts},
                                        vector})},
                      {"remove", structOf({{"path", text}, {"deletionTimestamp", number}, vector})},
                      {"metaData", structOf({{"id", text},
                                             {"name", text},
                                             {"description", text},
                                             {"format", structOf({{"provider", text}})},
                                             {"schemaString", text},
                                             {"partitionColumns", names},
                                             {"configuration", texts},
                                             {"createdTime", number}})},
                      {"protocol", structOf({{"minReaderVersion", number},
                                             {"minWriterVersion", number},
                                             {"readerFeatures", names},
                                             {"writerFeatures", names}})},
                      {"sidecar", structOf({{"path", text}})}};
    return std::make_shared<TableDefinition>(
        TableDefinition{.columns = std::move(actions), .format = FileFormat::Parquet});
}

/// Hive prints a struct as JSON, which makes the rows those of a commit file.
Result<std::string> linesOf(const Batch& rows, const Schema& actions)
{
    std::string lines;
    for (int i = 0; i < rows->num_columns(); ++i) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, formatValues(rows->column(i), actions[i].type));
        for (const auto text : static_cast<const arrow::StringArray&>(*texts)) {
            if (text)
                lines += fmt::format("{{\"{}\":{}}}\n", actions[i].name, *text);
        }
    }
    return lines;
}

Status readPart(const StoragePtr& storage, const Entry& part, const Job& job, const Apply& apply)
{
    const auto applyLines = [&](const std::string& lines) {
        ARROW_ASSIGN_OR_RAISE(DeltaCommit actions, about(part.path, parseDeltaCommit(lines)));
        apply(std::move(actions));
        return Status::OK();
    };
    if (part.bytes == 0)
        return fail("{} is missing or empty", part.path);
    if (part.path.ends_with(".json")) {
        ARROW_ASSIGN_OR_RAISE(const std::string lines, storage->readText(part.path));
        return applyLines(lines);
    }
    static const auto table = actionTable();
    ARROW_ASSIGN_OR_RAISE(const auto reader,
                          FileReader::open(storage, part.path, part.bytes, table));
    const Job uncounted{.stop = job.stop};
    for (const Block& block : reader->blocks(part.bytes)) {
        const auto rows = reader->read(block, rowNumbers(std::ssize(table->columns)), uncounted);
        ARROW_RETURN_NOT_OK(forEachBatch(rows, [&](const Batch& batch) {
            ARROW_ASSIGN_OR_RAISE(const std::string lines, linesOf(batch, table->columns));
            return applyLines(lines);
        }));
    }
    return Status::OK();
}

} // namespace

std::vector<Checkpoint> completeCheckpoints(const std::vector<Entry>& logFiles)
{
    std::vector<Checkpoint> found;
    std::map<std::pair<int64_t, size_t>, std::vector<Entry>> sets;
    for (const Entry& file : logFiles) {
        const std::string name = baseName(file.path);
        std::vector<std::string_view> words;
        for (const auto word : std::views::split(name, '.'))
            words.emplace_back(word.begin(), word.end());
        const auto version = words.size() >= 3 ? toNumber<int64_t>(words[0]) : std::nullopt;
        if (!version || *version < 0 || words[1] != "checkpoint" ||
            (words.back() != "parquet" && words.back() != "json"))
            continue;
        if (words.size() < 5)
            found.push_back({*version, {file}});
        else if (const auto parts = toNumber<size_t>(words[3]))
            sets[{*version, *parts}].push_back(file);
    }
    for (auto& [key, parts] : sets) {
        if (parts.size() == key.second)
            found.push_back({key.first, std::move(parts)});
    }
    std::ranges::stable_sort(found, std::greater(), &Checkpoint::version);
    return found;
}

Status readCheckpoint(const StoragePtr& storage, const Checkpoint& checkpoint, const Job& job,
                      const Apply& apply)
{
    std::vector<std::string> sidecars;
    for (const Entry& part : checkpoint.parts) {
        ARROW_RETURN_NOT_OK(readPart(storage, part, job, [&](DeltaCommit actions) {
            sidecars.insert(sidecars.end(), actions.sidecars.begin(), actions.sidecars.end());
            apply(std::move(actions));
        }));
    }
    const std::string folder = childPath(parentPath(checkpoint.parts.front().path), "_sidecars");
    for (const std::string& path : sidecars) {
        ARROW_ASSIGN_OR_RAISE(const Entry sidecar,
                              storage->stat(childPath(folder, baseName(path))));
        ARROW_RETURN_NOT_OK(readPart(storage, sidecar, job, apply));
    }
    return Status::OK();
}

} // namespace bucketscope
