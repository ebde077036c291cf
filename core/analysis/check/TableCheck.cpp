#include "core/analysis/check/TableCheck.h"

#include "core/analysis/check/Diagnosis.h"
#include "core/analysis/check/LogCheck.h"
#include "core/base/s3/Remote.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"
#include "core/warehouse/FolderMemory.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace bucketscope {

// nlohmann/json finds these by their names, which are its own.
// NOLINTBEGIN(readability-identifier-naming)
static void to_json(nlohmann::json& json, const Column& column)
{
    json = nlohmann::json::array({column.name, sql::printType(column.type)});
}

static void from_json(const nlohmann::json& json, Column& column)
{
    column = {json.at(0), sql::parseType(json.at(1).get<std::string>()).ValueOr(Type())};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BucketLayout, key, count, hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Detection, confidence, layouts, explanation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileFault, file, misplacedRows, examples, firstUnsortedRow,
                                   problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowCheck, faults, otherCounts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeyCensus::TopKey, text, rows, isNull)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeyCensus::Bucket, rows, keys, top)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeyCensus, buckets, rows, keys, nullRows, nullBucket, squares)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableCheck, detection, rows, census)
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr std::string_view resultKind = "check";

/// The table with the layout that was checked, and each file marked by how it did.
SnapshotPtr marked(const TableSnapshot& table, const TableCheck& check)
{
    const auto layout = check.declared ? check.declared : check.detected();
    auto result = std::make_shared<TableSnapshot>(layout ? *withLayout(table, *layout) : table);
    for (DataFile& file : result->files)
        file.verified = layout && file.bucket && *file.bucket < layout->count;
    for (const FileFault& fault : check.rows.faults) {
        DataFile& file = result->files.at(fault.file);
        file.verified = false;
        if (!fault.problem.empty()) {
            file.problem = fault.problem;
            file.rows.reset();
        }
    }
    return result;
}

/// Layouts that tie on the sample may part on the rest, as int and bigint do below zero.
Status checkDetected(TableCheck& check, const StoragePtr& storage, const TableSnapshot& table,
                     const Job& job)
{
    constexpr size_t mostTried = 3;
    std::vector<BucketLayout>& layouts = check.detection.layouts;
    for (size_t i = 0; i < std::min(layouts.size(), mostTried); ++i) {
        ARROW_ASSIGN_OR_RAISE(RowCheck rows,
                              checkRows(storage, *withLayout(table, layouts[i]), job));
        if (i == 0 || rows.misplacedRows() < check.rows.misplacedRows()) {
            check.rows = std::move(rows);
            std::swap(layouts[0], layouts[i]);
        }
        if (check.rows.misplacedRows() == 0)
            break;
    }
    return Status::OK();
}

} // namespace

std::optional<BucketLayout> TableCheck::detected() const
{
    return detection.layouts.empty() ? std::nullopt : std::optional(detection.layouts.front());
}

bool TableCheck::givesWrongAnswers() const
{
    return std::ranges::count(findings, Finding::Severity::Error, &Finding::severity) > 0;
}

Result<TableCheck> checkTable(const StoragePtr& storage, const OpenTable& table, const Job& job)
{
    const std::string& folder = table.snapshot->folder;
    ARROW_RETURN_NOT_OK(remote::expectDownload(*storage, folder, table.snapshot->bytes()));
    const Job wide = remote::widened(job, folder);
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr counted, countRows(storage, table, wide));
    TableCheck check{.declared = BucketLayout::declaredBy(*counted->definition)};
    if (check.declared) {
        ARROW_ASSIGN_OR_RAISE(check.rows, checkRows(storage, *counted, wide));
    }
    if (check.declared && check.rows.misplacedRows() == 0) {
        check.detection = {Detection::Confidence::Certain,
                           {*check.declared},
                           fmt::format("Bucketed by {}, as declared.", check.declared->text())};
    } else if (counted->delta) {
        check.detection.explanation =
            "Not bucketed: a Delta table skips files by their statistics.";
        ARROW_ASSIGN_OR_RAISE(check.rows, checkAgainstLog(storage, *counted, wide));
    } else if (!check.declared && counted->origin != TableSnapshot::Origin::Files) {
        check.detection.explanation = "Not bucketed: its definition has no CLUSTERED BY.";
    } else {
        ARROW_ASSIGN_OR_RAISE(check.detection, detectLayout(storage, *counted, wide));
        if (!check.declared)
            ARROW_RETURN_NOT_OK(checkDetected(check, storage, *counted, wide));
    }
    check.table = marked(*counted, check);
    if (check.table->definition->isBucketed()) {
        ARROW_ASSIGN_OR_RAISE(check.census, takeCensus(storage, *check.table, wide));
    }
    check.findings = diagnose(check);

    if (check.declared)
        rememberFiles(*storage, *check.table);
    // A file that cannot be read now may be readable later with no change to its size or time.
    if (check.table->damagedFiles() == 0) {
        rememberResult(
            *storage, *counted, resultKind,
            nlohmann::json(check).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    }
    return check;
}

std::optional<TableCheck> recallCheck(Storage& storage, const SnapshotPtr& table)
{
    const auto text = recallResult(storage, *table, resultKind);
    if (!text || table->damagedFiles() > 0)
        return std::nullopt;
    try {
        auto check = nlohmann::json::parse(*text).get<TableCheck>();
        check.declared = BucketLayout::declaredBy(*table->definition);
        check.table = marked(*table, check);
        check.findings = diagnose(check);
        return check;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace bucketscope
