#include "tests/bench/window/Inputs.h"

#include "core/base/Text.h"
#include "tests/support/TestWarehouse.h"

#include <filesystem>

namespace bucketscope::bench {

namespace {

using testing::must;

void run(const std::string& folder, const std::string& script)
{
    const auto storage = std::make_shared<testing::UnsyncedStorage>();
    must(Session(must(Warehouse::open(storage, folder))).runScript(script, {}));
}

std::string numbersBelow(std::string_view table, int64_t count)
{
    std::string script = fmt::format("CREATE TABLE {0} (n BIGINT); INSERT INTO {0} VALUES ", table);
    for (int64_t n = 0; n < count; ++n)
        script += fmt::format("({}){}", n, n + 1 < count ? ',' : ';');
    return script;
}

/// Fills `table` with `items`, which are expressions of a row's `id`.
void fill(const std::string& folder, std::string_view table, std::string_view items, int64_t rows)
{
    constexpr int64_t step = 5000;
    run(folder, numbersBelow("highs", rows / step + 1) + numbersBelow("lows", step) +
                    fmt::format("INSERT INTO {} SELECT {} FROM (SELECT h.n * {} + l.n AS id FROM "
                                "highs h CROSS JOIN lows l) ids WHERE id < {};"
                                "DROP TABLE highs; DROP TABLE lows;",
                                table, items, step, rows));
}

} // namespace

void makeSales(const std::string& folder, int64_t rows, int buckets)
{
    run(folder, fmt::format("CREATE TABLE sales (id BIGINT, customer INT, region STRING, "
                            "channel STRING, product INT, amount DOUBLE, sold DATE) "
                            "CLUSTERED BY (customer) INTO {} BUCKETS STORED AS PARQUET",
                            buckets));
    fill(folder, "sales",
         fmt::format("id, floor(rand(101) * {}), concat('region-', floor(rand(202) * 12)), "
                     "concat('channel-', floor(rand(303) * 4)), floor(rand(404) * 5000), "
                     "floor(rand(505) * 50000) / 100, "
                     "date_add('2025-01-01', CAST(rand(606) * 365 AS INT))",
                     rows / 10 + 1),
         rows);
}

void makeWide(const std::string& folder, int columns)
{
    std::vector<std::string> declarations;
    std::vector<std::string> items;
    for (int column = 0; column < columns; ++column) {
        declarations.push_back(fmt::format("c{} {}", column, column % 4 == 3 ? "STRING" : "INT"));
        items.push_back(fmt::format("id * {} % 99991", 2 * column + 1));
    }
    run(folder, fmt::format("CREATE TABLE wide ({}) CLUSTERED BY (c0) INTO 4 BUCKETS "
                            "STORED AS PARQUET",
                            joined(declarations, ", ")));
    fill(folder, "wide", joined(items, ", "), 20'000);
}

void makeManyFiles(const std::string& folder, int files)
{
    namespace fs = std::filesystem;
    constexpr int buckets = 100;
    const fs::path model = folder + "-model";
    makeSales(model, int64_t{20} * buckets, buckets);
    for (int partition = 0; partition < files / buckets; ++partition) {
        const fs::path target = fs::path(folder) / fmt::format("day={}", partition);
        fs::create_directories(target);
        for (const fs::directory_entry& entry : fs::directory_iterator(model / "sales")) {
            const fs::path& file = entry.path();
            if (file.filename().string().starts_with('0'))
                fs::copy_file(file, target / file.filename());
        }
    }
}

} // namespace bucketscope::bench
