#include "core/formats/ParseFields.h"
#include "core/transfer/Export.h"
#include "core/transfer/Import.h"
#include "tests/support/TestWarehouse.h"

#include <random>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

struct Pool {
    Type type;
    std::vector<std::string> values;
};

/// The texts are those that an import could take for something else.
const std::vector<Pool> pools = {
    {{TypeKind::String}, {"", " ", "a,b", "\"", "x\r\ny", "\n", "=1+1", "'=1", "é", "NA", "sep=;"}},
    {{TypeKind::String}, {"1.50", "2", "1,234,567", " 5", "-0"}},
    {{TypeKind::String}, {"TRUE", "false"}},
    {{TypeKind::String}, {"2024/3/1", "25 Dec 2024"}},
    {{TypeKind::Int}, {"0", "-2147483648", "2024"}},
    {{TypeKind::BigInt}, {"9223372036854775807", "-9223372036854775808", "7"}},
    {Type::decimal(6, 3), {"1.234", "-999.000", "0.001"}},
    {Type::decimal(38, 18), {"99999999999999999999.999999999999999999", "-1.000000000000000001"}},
    {{TypeKind::Double}, {"0.1", "-2.5", "1.0E-5", "NaN", "-Infinity", "1.7976931348623157E308"}},
    {{TypeKind::Boolean}, {"true", "false"}},
    {{TypeKind::Date}, {"0001-01-01", "2024-03-04", "9999-12-31"}},
    {{TypeKind::Timestamp}, {"2024-03-04 00:00:00", "9999-12-31 23:59:59.999999"}}};

/// Small and sparse, so that whole rows and columns are often NULL.
ResultSetPtr randomResult(std::mt19937& random, const StoragePtr& storage)
{
    const size_t rows = random() % 7;
    const Job job;
    Schema schema;
    std::vector<ArrayPtr> columns;
    for (size_t count = 1 + random() % 4; count > 0; --count) {
        const Pool& pool = pools[random() % pools.size()];
        std::vector<Field> fields(rows);
        for (Field& field : fields)
            field = random() % 2 == 0 ? Field() : Field(pool.values[random() % pool.values.size()]);
        schema.push_back({fmt::format("c{}", count), pool.type});
        columns.push_back(must(parseFields(fields, pool.type, *job.tally)));
    }
    const Batch batch = makeBatch(columns, static_cast<int64_t>(rows));
    return must(ResultSet::collect(storage, schema, {streamOf({batch})}, job));
}

/// JSON tells NULL, text and numbers apart.
QString asJson(const ResultSet& result)
{
    std::string text;
    must(writeResult(result.schema(), result.pieces(), ResultFormat::Jsonl, {},
                     [&text](std::string_view part) {
                         text += part;
                         return Status::OK();
                     },
                     {}));
    return QString::fromStdString(text);
}

} // namespace

class RoundTripTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void importGivesBackWhatWasExported()
    {
        std::seed_seq seed{5};
        std::mt19937 random(seed);
        TestWarehouse bench;
        const Warehouse& warehouse = bench.session().warehouse();
        const std::string path = bench.path("../out");
        for (int round = 0; round < 400; ++round) {
            const ResultSetPtr original = randomResult(random, warehouse.storage());
            const ExportOptions options{.separator = ",;\t|"[random() % 4],
                                        .byteOrderMark = random() % 2 == 0,
                                        .exact = true};
            const ResultFormat format = round % 4 == 0 ? ResultFormat::Parquet : ResultFormat::Csv;
            must(exportResult(warehouse.storage(), *original, path, format, options, {}));
            const std::string table = fmt::format("t{}", round);
            QVERIFY(must(importFile(warehouse, {.path = path, .table = {"", table}}, {}))
                        .notes.empty());
            bench.rows("SELECT * FROM " + table);
            QCOMPARE(asJson(*bench.last().rows), asJson(*original));
        }
    }
};

REGISTER_TEST(RoundTripTest);
#include "RoundTripTest.moc"
