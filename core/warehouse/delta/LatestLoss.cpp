#include "core/warehouse/delta/LatestLoss.h"

#include "core/base/Text.h"
#include "core/delta/DeltaLog.h"
#include "core/sql/Printer.h"
#include "core/warehouse/delta/DeltaChange.h"

namespace bucketscope {
namespace {

int64_t numberIn(const Properties& properties, const std::string& key)
{
    const auto found = properties.find(key);
    return found == properties.end() ? 0 : toNumber<int64_t>(found->second).value_or(0);
}

std::optional<DeltaLoss> latestIn(const Warehouse& warehouse, const TableName& name, const Job& job)
{
    const Result<std::string> home = warehouse.homeOf(name);
    if (!home.ok() || !isOurDeltaTable(warehouse, name).ValueOr(false))
        return std::nullopt;
    constexpr int mostVersions = 1000;
    const auto history = DeltaLog(warehouse.storage(), *home)
                             .history(mostVersions, job)
                             .ValueOr(std::vector<DeltaVersion>());
    int64_t inForce = INT64_MAX;
    for (const auto& [number, operation] : history) {
        if (number > inForce)
            continue;
        if (operation.name == "RESTORE")
            inForce = numberIn(operation.parameters, "version");
        else if (operation.name != "OPTIMIZE" && numberIn(operation.metrics, "numRemovedFiles") > 0)
            return DeltaLoss{name, number, operation.time.value_or(0) * 1'000'000};
    }
    return std::nullopt;
}

} // namespace

std::string DeltaLoss::remedy() const
{
    return sql::print(sql::Restore{{table}, version - 1});
}

Result<std::optional<DeltaLoss>> latestDeltaLoss(const Warehouse& warehouse, const Job& job)
{
    std::optional<DeltaLoss> latest;
    ARROW_ASSIGN_OR_RAISE(const auto databases, warehouse.databases());
    for (const std::string& database : databases) {
        ARROW_ASSIGN_OR_RAISE(const auto tables, warehouse.tables(database));
        for (const std::string& table : tables) {
            const auto loss = latestIn(warehouse, {database, table}, job);
            ARROW_RETURN_NOT_OK(job.check());
            if (loss && (!latest || loss->time > latest->time))
                latest = loss;
        }
    }
    return latest;
}

} // namespace bucketscope
