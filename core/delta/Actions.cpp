#include "core/delta/Actions.h"

#include "core/base/Text.h"
#include "core/delta/LogJson.h"
#include "core/formats/PrintValue.h"

#include <arrow/util/uri.h>

#include <algorithm>
#include <ranges>

namespace bucketscope {
namespace {

using logjson::field;
using logjson::json;
using Names = std::vector<std::string>;

constexpr const char* trueBoundsTag = "bucketscope.trueBounds";

Properties textsOf(const json& object)
{
    Properties texts;
    for (const auto& [key, value] : object.items()) {
        if (!value.is_null())
            texts[key] = value.is_string() ? value.get<std::string>() : value.dump();
    }
    return texts;
}

DeltaFile decodeFile(const json& action, const std::string& timeKey)
{
    DeltaFile file{.uri = action.at("path"),
                   .bytes = field<int64_t>(action, "size"),
                   .time = field<int64_t>(action, timeKey),
                   .changesData = field(action, "dataChange", true),
                   .statistics = field<std::string>(action, "stats"),
                   .hasTrueBounds = field<json>(action, "tags").contains(trueBoundsTag)};
    const json values = field<json>(action, "partitionValues");
    for (const auto& [column, value] : values.items()) {
        file.partitionValues[column] =
            value.is_null() ? std::nullopt : std::optional(value.get<std::string>());
    }
    if (const json vector = field<json>(action, "deletionVector"); !vector.is_null()) {
        file.deletionVector = fmt::format("{}{}@{}", field<std::string>(vector, "storageType"),
                                          field<std::string>(vector, "pathOrInlineDv"),
                                          field<int64_t>(vector, "offset"));
    }
    return file;
}

DeltaMetadata decodeMetadata(const json& action)
{
    return {field<std::string>(action, "id"),
            field<std::string>(action, "name"),
            field<std::string>(action, "description"),
            field<std::string>(field<json>(action, "format"), "provider", "parquet"),
            action.at("schemaString"),
            action.at("partitionColumns"),
            textsOf(field<json>(action, "configuration")),
            field<int64_t>(action, "createdTime")};
}

/// The protocol leaves its contents open, so nothing in it is an error.
DeltaOperation decodeOperation(const json& action)
{
    Properties texts = textsOf(action);
    const char* timeKey = texts.contains("inCommitTimestamp") ? "inCommitTimestamp" : "timestamp";
    return {texts["operation"], textsOf(field<json>(action, "operationParameters")),
            textsOf(field<json>(action, "operationMetrics")), texts["engineInfo"],
            toNumber<int64_t>(texts[timeKey])};
}

void decodeLine(const json& line, DeltaCommit& commit)
{
    for (const auto& [name, action] : line.get_ref<const json::object_t&>()) {
        if (action.is_null())
            continue;
        if (name == "add") {
            commit.added.push_back(decodeFile(action, "modificationTime"));
        } else if (name == "remove") {
            commit.removed.push_back(decodeFile(action, "deletionTimestamp"));
        } else if (name == "metaData") {
            commit.metadata = decodeMetadata(action);
        } else if (name == "protocol") {
            commit.protocol = {field<int>(action, "minReaderVersion", INT32_MAX),
                               field<int>(action, "minWriterVersion", INT32_MAX),
                               field<Names>(action, "readerFeatures"),
                               field<Names>(action, "writerFeatures")};
        } else if (name == "commitInfo") {
            commit.operation = decodeOperation(action);
        } else if (name == "sidecar") {
            commit.sidecars.push_back(DeltaFile{action.at("path")}.path());
        }
    }
}

json encodeFile(const DeltaFile& file)
{
    json values = json::object();
    for (const auto& [column, value] : file.partitionValues)
        values[column] = value ? json(*value) : json();
    return {{"path", file.uri},
            {"partitionValues", std::move(values)},
            {"size", file.bytes},
            {"dataChange", file.changesData}};
}

json encodeAdd(const DeltaFile& file)
{
    json action = encodeFile(file);
    action["modificationTime"] = file.time;
    if (!file.statistics.empty())
        action["stats"] = file.statistics;
    if (file.hasTrueBounds)
        action["tags"] = {{trueBoundsTag, "true"}};
    return action;
}

json encodeRemove(const DeltaFile& file)
{
    json action = encodeFile(file);
    action["deletionTimestamp"] = file.time;
    action["extendedFileMetadata"] = true;
    return action;
}

json encodeMetadata(const DeltaMetadata& metadata)
{
    json action = {{"id", metadata.id},
                   {"format", {{"provider", metadata.provider}, {"options", json::object()}}},
                   {"schemaString", metadata.schema},
                   {"partitionColumns", metadata.partitionColumns},
                   {"configuration", metadata.configuration},
                   {"createdTime", metadata.created}};
    if (!metadata.name.empty())
        action["name"] = metadata.name;
    if (!metadata.description.empty())
        action["description"] = metadata.description;
    return action;
}

std::string encodeCommit(const DeltaCommit& commit)
{
    std::string text;
    const auto add = [&text](const char* name, const json& action) {
        text += fmt::format("{{\"{}\":{}}}\n", name, action.dump());
    };
    const DeltaOperation& operation = commit.operation;
    add("commitInfo", {{"timestamp", operation.time.value_or(0)},
                       {"operation", operation.name},
                       {"operationParameters", operation.parameters},
                       {"operationMetrics", operation.metrics},
                       {"engineInfo", operation.engine}});
    if (commit.protocol) {
        add("protocol", {{"minReaderVersion", commit.protocol->reader},
                         {"minWriterVersion", commit.protocol->writer}});
    }
    if (commit.metadata)
        add("metaData", encodeMetadata(*commit.metadata));
    for (const DeltaFile& file : commit.removed)
        add("remove", encodeRemove(file));
    for (const DeltaFile& file : commit.added)
        add("add", encodeAdd(file));
    return text;
}

std::string escapedBut(std::string_view kept, std::string_view text)
{
    std::string result;
    for (const char& c : text) {
        const bool isKept = kept.find(c) != std::string_view::npos;
        result += isKept ? std::string(1, c) : arrow::util::UriEscape({&c, 1});
    }
    return result;
}

} // namespace

std::string DeltaFile::path() const
{
    std::string_view rest = uri;
    for (const std::string_view scheme : {"file://", "file:"}) {
        if (rest.starts_with(scheme) && rest.substr(scheme.size()).starts_with('/'))
            rest.remove_prefix(scheme.size());
    }
    return arrow::util::UriUnescape(rest);
}

std::string DeltaFile::uriOf(std::string_view relativePath)
{
    return escapedBut("/=", relativePath);
}

std::string DeltaFile::folderOf(std::string_view partitionPath)
{
    return escapedBut("/=%", partitionPath);
}

std::string DeltaOperation::timeText() const
{
    constexpr int64_t endOfYear9999 = 253'402'300'799'999;
    return print::text(print::timestamp,
                       std::clamp<int64_t>(time.value_or(0), 0, endOfYear9999) * 1000);
}

Result<DeltaCommit> parseDeltaCommit(std::string_view text)
{
    DeltaCommit commit;
    int64_t number = 0;
    try {
        for (const auto range : std::views::split(text, '\n')) {
            ++number;
            if (const auto line = trimmed({range.begin(), range.end()}); !line.empty())
                decodeLine(logjson::parse(line), commit);
        }
    } catch (const std::exception& error) {
        return fail("Line {} is damaged: {:.300}", number, error.what());
    }
    return commit;
}

Result<std::string> printDeltaCommit(const DeltaCommit& commit)
{
    try {
        return encodeCommit(commit);
    } catch (const json::type_error&) {
        return fail("A name, comment or partition value is not UTF-8 text, so it cannot be stored");
    }
}

} // namespace bucketscope
