#include "core/delta/Checkpoint.h"

#include "core/base/Columns.h"
#include "core/base/Text.h"
#include "core/formats/Formats.h"
#include "core/formats/ValueText.h"
#include "core/formats/columnar/Conform.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>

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

/// The columns of a checkpoint, with the fields that parseDeltaCommit() looks at.
Schema actionColumns()
{
    const Type text{TypeKind::String};
    const Type number{TypeKind::BigInt};
    const Type names = Type::array(text);
    const Type texts = Type::map(text, text);
    const Column vector{
        "deletionVector",
        structOf({{"storageType", text}, {"pathOrInlineDv", text}, {"offset", number}})};
    return {{"add", structOf({{"path", text},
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
}

/// Only those that are needed: others are large, and delta-rs writes some of them wrongly.
std::vector<int> neededLeaves(const parquet::SchemaDescriptor& file, const Schema& actions)
{
    std::vector<int> leaves;
    for (int leaf = 0; leaf < file.num_columns(); ++leaf) {
        const std::vector<std::string> path = file.Column(leaf)->path()->ToDotVector();
        const auto action = findColumn(actions, path.front());
        if (action && path.size() > 1 &&
            std::ranges::count(actions[*action].type.fieldNames, path[1]) > 0)
            leaves.push_back(leaf);
    }
    return leaves;
}

/// Hive prints a struct as JSON, which makes the rows those of a commit file.
Result<std::string> linesOf(const arrow::RecordBatch& rows, const Schema& actions)
{
    ARROW_RETURN_NOT_OK(rows.Validate());
    std::string lines;
    Tally unused;
    for (const Column& action : actions) {
        ArrayPtr values = rows.GetColumnByName(action.name);
        if (!values)
            continue;
        ARROW_ASSIGN_OR_RAISE(values, conform(values, action.type, unused));
        ARROW_ASSIGN_OR_RAISE(values, formatValues(values, action.type));
        for (const auto text : static_cast<const arrow::StringArray&>(*values)) {
            if (text)
                lines += fmt::format("{{\"{}\":{}}}\n", action.name, *text);
        }
    }
    return lines;
}

Status applyLines(const Result<std::string>& lines, const Apply& apply)
{
    ARROW_RETURN_NOT_OK(lines.status());
    ARROW_ASSIGN_OR_RAISE(DeltaCommit actions, parseDeltaCommit(*lines));
    apply(std::move(actions));
    return Status::OK();
}

/// May throw.
Status readParquetPart(Storage& storage, const std::string& path, const Job& job,
                       const Apply& apply)
{
    static const Schema actions = actionColumns();
    ARROW_ASSIGN_OR_RAISE(const auto input, storage.openRead(path));
    ARROW_ASSIGN_OR_RAISE(const auto file,
                          parquet::arrow::OpenFile(input, arrow::default_memory_pool()));
    file->set_batch_size(4096);
    const auto leaves = neededLeaves(*file->parquet_reader()->metadata()->schema(), actions);
    if (leaves.empty())
        return fail("It is no Delta checkpoint");
    ARROW_ASSIGN_OR_RAISE(const auto batches,
                          file->GetRecordBatchReader(rowNumbers(file->num_row_groups()), leaves));
    return forEachBatch([&] { return batches->Next(); },
                        [&](const Batch& rows) {
                            ARROW_RETURN_NOT_OK(job.check());
                            return applyLines(linesOf(*rows, actions), apply);
                        });
}

Status readPart(const StoragePtr& storage, const Entry& part, const Job& job, const Apply& apply)
{
    if (part.bytes == 0)
        return fail("{} is missing or empty", part.path);
    return about(part.path, caught([&] {
                     return part.path.ends_with(".json")
                                ? applyLines(storage->readText(part.path), apply)
                                : readParquetPart(*storage, part.path, job, apply);
                 }));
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
