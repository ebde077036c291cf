#include "core/lessons/JoinScene.h"

#include "core/sql/Printer.h"

#include <algorithm>
#include <numeric>

namespace bucketscope::lessons {

namespace {

int fileCount(const TableSnapshot& table)
{
    return table.definition->isBucketed() ? table.definition->bucketCount
                                          : static_cast<int>(table.files.size());
}

Result<JoinScene::Side> sideOf(const Subject& subject, const TableSnapshot& table,
                               const std::string& key, int workers)
{
    JoinScene::Side side{table.name.table, fileCount(table), table.definition->isBucketed()};
    if (table.knownRows() == 0 || table.knownRows() > JoinScene::maxRows ||
        side.files > JoinScene::maxFiles)
        return fail("To be drawn in a join, {} needs from 1 to {} rows, in at most {} buckets or "
                    "files",
                    side.name, JoinScene::maxRows, JoinScene::maxFiles);
    ARROW_ASSIGN_OR_RAISE(
        const TextRows rows,
        subject.valuesByFile(table,
                             {key, fmt::format("bucket_id('hive1', {}, {})", workers, key)}));
    for (const auto& row : rows) {
        const int index = std::stoi(row[0]);
        const int file = side.isBucketed ? table.files[index].bucket.value_or(0) : index;
        side.rows.insert(side.rows.end(), std::stoi(row[1]),
                         {row[2], file % side.files, std::stoi(row[3])});
    }
    return side;
}

void pairBuckets(JoinScene& scene)
{
    const int left = scene.sides[0].files;
    const int right = scene.sides[1].files;
    for (int bucket = 0; bucket < std::max(left, right); ++bucket)
        scene.pairs.push_back({bucket % left, bucket % right});
}

void countMatches(JoinScene& scene)
{
    for (JoinScene::Row& left : scene.sides[0].rows) {
        for (JoinScene::Row& right : scene.sides[1].rows) {
            if (left.key != right.key || left.key == "NULL")
                continue;
            ++scene.workerMatches[left.worker];
            const auto pair = std::ranges::find_if(scene.pairs, [&](const JoinScene::Pair& files) {
                return files.left == left.file && files.right == right.file;
            });
            if (pair != scene.pairs.end())
                ++pair->matches;
            else if (!scene.pairs.empty())
                left.isLost = right.isLost = true;
        }
    }
}

} // namespace

int JoinScene::pairedMatches() const
{
    return std::transform_reduce(pairs.begin(), pairs.end(), 0, std::plus(),
                                 [](const Pair& pair) { return pair.matches; });
}

int JoinScene::allMatches() const
{
    return std::reduce(workerMatches.begin(), workerMatches.end());
}

Result<JoinScene> stageJoin(const Subject& subject, std::string_view argument, bool trustsNames)
{
    ARROW_ASSIGN_OR_RAISE(const auto names, arguments(argument, {"table", "table", "column"}));
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr left, subject.table(names[0]));
    ARROW_ASSIGN_OR_RAISE(const SnapshotPtr right, subject.table(names[1]));
    const std::string key = sql::printName(names[2]);
    const int workers = std::clamp(std::max(fileCount(*left), fileCount(*right)), 2, 4);

    JoinScene scene{.workerMatches = std::vector<int>(workers)};
    ARROW_ASSIGN_OR_RAISE(scene.sides[0], sideOf(subject, *left, key, workers));
    ARROW_ASSIGN_OR_RAISE(scene.sides[1], sideOf(subject, *right, key, workers));
    ARROW_ASSIGN_OR_RAISE(
        const StatementResult joinResult,
        subject.scratch.query(fmt::format("SELECT count(*) FROM {0} JOIN {1} ON {0}.{2} = {1}.{2}",
                                          sql::printName(names[0]), sql::printName(names[1]), key),
                              subject.job));
    const JoinPlan& plan = joinResult.plan.joins.front();
    if (!trustsNames)
        scene.reason = plan.reason;
    if (trustsNames || plan.method == JoinPlan::Method::BucketHash ||
        plan.method == JoinPlan::Method::BucketMerge)
        pairBuckets(scene);
    countMatches(scene);
    return scene;
}

} // namespace bucketscope::lessons
