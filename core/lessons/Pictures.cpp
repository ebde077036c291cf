#include "core/lessons/Pictures.h"

#include "core/base/Text.h"
#include "core/sql/Printer.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace bucketscope::lessons {

namespace {

using Use = FileBox::Use;

Use useOf(const std::optional<Reading>& reading, size_t file)
{
    if (!reading)
        return Use::Unknown;
    return reading->scan.files[file].verdict == Verdict::Read ? Use::Read : Use::Skipped;
}

std::string remarkOn(const TableSnapshot& table, const std::optional<Reading>& reading = {})
{
    const std::string files = counted(table.files.size(), "file");
    return reading ? fmt::format("{} of {} read", formatCount(reading->scan.filesRead()), files)
                   : fmt::format("{} in {}", counted(table.knownRows(), "row"), files);
}

/// The values of these columns in the rows that were returned. Empty if the query left one out.
Result<std::set<std::vector<std::string>>> returned(const std::optional<Reading>& reading,
                                                    const std::vector<std::string>& columns)
{
    constexpr int64_t mostMarked = 20'000;
    std::set<std::vector<std::string>> found;
    const auto place = [&](const auto& name) { return findColumn(reading->rows->schema(), name); };
    if (!reading || !std::ranges::all_of(columns, [&](const auto& name) { return !!place(name); }))
        return found;
    ARROW_ASSIGN_OR_RAISE(const TextRows rows, textRows(*reading->rows, mostMarked));
    for (const auto& row : rows) {
        const auto cells =
            std::views::transform(columns, [&](const auto& name) { return row[*place(name)]; });
        found.emplace(cells.begin(), cells.end());
    }
    return found;
}

FileBox boxOf(const TableSnapshot& table, const DataFile& file)
{
    const std::string& folder = table.partitions[file.partition].path;
    FileBox box{folder, shortFileName(baseName(file.path)), !folder.empty(), file.rows.value_or(0)};
    if (folder.empty() && table.definition->isBucketed() && file.bucket)
        box.heading = fmt::format("bucket {}", *file.bucket + 1);
    return box;
}

Result<Picture> fileMap(const Subject& subject, std::string_view name)
{
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr table, subject.table(name));
    return Picture{table->name.table, remarkOn(*table), std::make_shared<const FileGrid>(table)};
}

Result<Picture> files(const Subject& subject, std::string_view argument)
{
    constexpr size_t mostBoxes = 32;
    constexpr int64_t mostRowsOneByOne = 50;
    ARROW_ASSIGN_OR_RAISE(const auto names, arguments(argument, {"table", "column"}));
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr table, subject.table(names[0]));
    const auto reading = subject.lastReading(names[0]);
    if (table->files.size() > mostBoxes)
        return fileMap(subject, names[0]);

    FileBoxes boxes(table->files.size());
    for (size_t index = 0; index < boxes.size(); ++index) {
        boxes[index] = boxOf(*table, table->files[index]);
        boxes[index].use = useOf(reading, index);
    }
    ARROW_ASSIGN_OR_RAISE(const auto wanted, returned(reading, {names[1]}));
    ARROW_ASSIGN_OR_RAISE(const TextRows rows,
                          subject.valuesByFile(*table, {sql::printName(names[1])}));
    for (const auto& row : rows) {
        FileBox& box = boxes[std::stoi(row[0])];
        const int64_t count = std::stoll(row[1]);
        const int64_t chips = table->knownRows() <= mostRowsOneByOne ? count : 1;
        box.chips.insert(
            box.chips.end(), chips,
            {row[2], count / chips, box.use == Use::Read && wanted.contains({row[2]})});
    }
    return Picture{table->name.table + '.' + names[1],
                   remarkOn(*table, reading) + (wanted.empty() ? "" : " · orange: returned"),
                   std::move(boxes)};
}

Result<Picture> bars(const Subject& subject, std::string_view name)
{
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr table, subject.table(name));
    auto shares = std::make_shared<const Distribution>(table);
    return Picture{table->name.table, fmt::format("rows in each {}", shares->noun()), shares};
}

Result<Picture> reads(const Subject& subject, std::string_view source)
{
    ARROW_ASSIGN_OR_RAISE(const Reading reading, subject.reading(source));
    return Picture{reading.scan.table->name.table, remarkOn(*reading.scan.table, reading),
                   reading.scan};
}

/// Those of the query, or with none, the last that the script gave.
Result<ResultSetPtr> rowsOf(const Subject& subject, std::string_view query)
{
    if (!trimmed(query).empty()) {
        ARROW_ASSIGN_OR_RAISE(const auto result, subject.scratch.query(query, subject.job));
        return result.rows;
    }
    if (subject.results.empty() || !subject.results.back().rows)
        return fail("The script must end with a SELECT");
    return subject.results.back().rows;
}

Result<Picture> rows(const Subject& subject, std::string_view query)
{
    ARROW_ASSIGN_OR_RAISE(const ResultSetPtr result, rowsOf(subject, query));
    return Picture{"Result", counted(result->rowCount(), "row"), result};
}

Result<Picture> estimates(const Subject& subject, std::string_view query)
{
    constexpr int mostBars = 12;
    ARROW_ASSIGN_OR_RAISE(const ResultSetPtr result, rowsOf(subject, query));
    if (result->schema().size() != 3)
        return fail("The query must give three columns: a label, an estimate and the true figure");
    ARROW_ASSIGN_OR_RAISE(const TextRows texts, textRows(*result, mostBars));
    Estimates chart{result->schema()[1].name};
    for (const auto& row : texts) {
        const auto value = toNumber<double>(row[1]);
        const auto exact = toNumber<double>(row[2]);
        if (!value || !exact || !std::isfinite(*value) || !std::isfinite(*exact))
            return fail("The figures of '{}' must be numbers, not {} and {}", row[0], row[1],
                        row[2]);
        chart.rows.push_back({row[0], *value, *exact});
    }
    return Picture{"Estimates", "", std::move(chart)};
}

Result<Picture> hashes(const Subject& subject, std::string_view name)
{
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr table, subject.table(name));
    const TableDefinition& layout = *table->definition;
    if (layout.bucketColumns.size() != 1)
        return fail("{} must be bucketed by one column", table->name.table);
    ARROW_ASSIGN_OR_RAISE(
        const ResultSetPtr result,
        rowsOf(subject, fmt::format("SELECT DISTINCT {0}, {0} IS NULL FROM {1} ORDER BY 1",
                                    sql::printName(layout.bucketColumns[0]),
                                    sql::printName(table->name.table))));
    ARROW_ASSIGN_OR_RAISE(const TextRows texts, textRows(*result, maxTracedKeys));
    const auto keys = std::views::transform(
        texts, [](const auto& row) { return row[1] == "true" ? Key() : Key(row[0]); });
    ARROW_ASSIGN_OR_RAISE(HashTrace trace,
                          traceKeys({keys.begin(), keys.end()}, layout.bucketTypes()[0],
                                    layout.hash, layout.bucketCount));
    std::string remark = "how each key finds its file";
    if (std::ranges::any_of(trace.keys, [](const KeyTrace& key) { return key.hash < 0; }))
        remark += layout.hash == HashScheme::Spark ? " · a negative remainder gains the count"
                                                   : " · a negative hash first gains 2³¹";
    return Picture{table->name.table, std::move(remark), std::move(trace)};
}

template <bool TrustsNames>
Result<Picture> join(const Subject& subject, std::string_view argument)
{
    ARROW_ASSIGN_OR_RAISE(JoinScene scene, stageJoin(subject, argument, TrustsNames));
    std::string title = fmt::format("{} with {}", scene.sides[0].name, scene.sides[1].name);
    return Picture{std::move(title), "", std::move(scene)};
}

/// Numbers come in their order, and other values in that of their text.
std::vector<std::string> labelsOf(const TextRows& rows, size_t column)
{
    std::set<std::pair<double, std::string>> values;
    for (const auto& row : rows) {
        const double number = toNumber<double>(row[column]).value_or(0);
        values.emplace(std::isnan(number) ? 0 : number, row[column]);
    }
    const auto texts = std::views::values(values);
    return {texts.begin(), texts.end()};
}

Result<Picture> grid(const Subject& subject, std::string_view argument)
{
    ARROW_ASSIGN_OR_RAISE(const auto names, arguments(argument, {"table", "column", "column"}));
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr table, subject.table(names[0]));
    ARROW_ASSIGN_OR_RAISE(
        const TextRows texts,
        subject.valuesByFile(*table, {sql::printName(names[1]), sql::printName(names[2])}));
    PointGrid points{{names[1], names[2]}, {labelsOf(texts, 2), labelsOf(texts, 3)}};
    if (std::max(points.labels[0].size(), points.labels[1].size()) > PointGrid::maxSide)
        return fail("A grid can show at most {} values of each column", PointGrid::maxSide);

    const auto reading = subject.lastReading(names[0]);
    ARROW_ASSIGN_OR_RAISE(const auto wanted, returned(reading, {names[1], names[2]}));
    const auto place = [&](size_t axis, const std::string& value) -> int {
        return std::ranges::find(points.labels[axis], value) - points.labels[axis].begin();
    };
    for (const auto& row : texts) {
        const int file = std::stoi(row[0]);
        points.points.push_back({place(0, row[2]), place(1, row[3]), file, useOf(reading, file),
                                 wanted.contains({row[2], row[3]})});
    }
    return Picture{table->name.table, remarkOn(*table, reading), std::move(points)};
}

using Drawer = Result<Picture> (*)(const Subject&, std::string_view);

const std::map<std::string, Drawer> drawers = {
    {"files", files},      {"bars", bars},        {"map", fileMap},         {"reads", reads},
    {"rows", rows},        {"hashes", hashes},    {"estimates", estimates}, {"grid", grid},
    {"join", join<false>}, {"paired", join<true>}};

} // namespace

std::vector<std::string> pictureNames()
{
    const auto names = std::views::keys(drawers);
    return {names.begin(), names.end()};
}

Result<Picture> drawPicture(const Subject& subject, const std::string& function,
                            std::string_view argument)
{
    return drawers.at(function)(subject, argument);
}

} // namespace bucketscope::lessons
