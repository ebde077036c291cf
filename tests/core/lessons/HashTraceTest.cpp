#include "core/lessons/HashTrace.h"

#include "core/base/Text.h"
#include "core/hash/Murmur.h"
#include "tests/support/TestWarehouse.h"

#include <algorithm>

using namespace bucketscope;
using namespace bucketscope::lessons;
using namespace bucketscope::testing;

namespace {

HashTrace trace(std::string_view keys, TypeKind kind, HashScheme scheme, int buckets)
{
    return must(traceKeys(must(parseKeys(keys)), {kind}, scheme, buckets));
}

std::string laneOf(const HashTrace& trace)
{
    const auto& cells = trace.keys.front().cells;
    return joined({cells.begin(), cells.end()}, "|");
}

} // namespace

class HashTraceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void showsEachStage()
    {
        // 31 × 85 + 83, and Spark's well-known hash(1).
        QCOMPARE(laneOf(trace("US", TypeKind::String, HashScheme::Hive1, 3)),
                 "'US'|55 53|2718|2718 mod 3 = 0|000000_0");
        QCOMPARE(laneOf(trace("-1", TypeKind::Int, HashScheme::Hive1, 3)),
                 "-1|FF FF FF FF|-1|2147483647 mod 3 = 1|000001_0");
        QCOMPARE(laneOf(trace("1", TypeKind::Int, HashScheme::Spark, 4)),
                 "1|01 00 00 00|-559580957|-559580957 mod 4 = 3|…_00003");
        QCOMPARE(laneOf(trace("null", TypeKind::Date, HashScheme::Spark, 4)),
                 "NULL|none|42|42 mod 4 = 2|…_00002");
    }

    void showsTheBytesThatAreHashed()
    {
        for (const auto& [keys, kind] : {std::pair("é, '', abcde", TypeKind::String),
                                         {"0, -7, 2147483647", TypeKind::Int},
                                         {"1, -9000000000", TypeKind::BigInt},
                                         {"1969-12-31, 2025-01-06", TypeKind::Date},
                                         {"1.5, -0.0, NaN", TypeKind::Double}}) {
            for (const KeyTrace& key : trace(keys, kind, HashScheme::Hive2, 5).keys)
                QCOMPARE(static_cast<int32_t>(murmur::hive(key.bytes)), key.hash);
            for (const KeyTrace& key : trace(keys, kind, HashScheme::Spark, 5).keys)
                QCOMPARE(static_cast<int32_t>(murmur::spark(key.bytes, 42)), key.hash);
        }
    }

    void namesTheFileThatAnInsertWrites()
    {
        for (const auto& [scheme, version] : {std::pair(HashScheme::Hive1, "1"),
                                              {HashScheme::Hive2, "2"},
                                              {HashScheme::Spark, "spark"}}) {
            TestWarehouse warehouse;
            warehouse.rows(fmt::format("CREATE TABLE t (k BIGINT) CLUSTERED BY (k) INTO 7 BUCKETS "
                                       "TBLPROPERTIES ('bucketing_version' = '{}');"
                                       "INSERT INTO t VALUES (-5), (3), (9000000000)",
                                       version));
            for (const KeyTrace& key :
                 trace("-5, 3, 9000000000", TypeKind::BigInt, scheme, 7).keys) {
                const QString file =
                    warehouse.rows("SELECT INPUT__FILE__NAME FROM t WHERE k = " + key.cells[0]);
                QCOMPARE(shortFileName(baseName(file.toStdString())), key.cells.back());
            }
        }
    }

    void tellsWhichKeysMove()
    {
        const auto into = [](int buckets) {
            return trace("1, 2, 3, 4, 5", TypeKind::Int, HashScheme::Hive1, buckets);
        };
        QCOMPARE(movedKeys(into(2), into(4)), (std::vector{false, true, true, false, false}));
        QCOMPARE(boxesOf(into(8), 2).size(), 8U);
        QCOMPARE(boxesOf(into(1000), 2).size(), 5U);
    }

    void readsTypedKeys()
    {
        QCOMPARE(must(parseKeys(" a ,'b, c', NULL, 'NULL', '',")),
                 (std::vector<Key>{"a", "b, c", std::nullopt, "NULL", ""}));
        VERIFY_CONTAINS(errorOf(parseKeys("'open")), "closing quote");
        VERIFY_CONTAINS(errorOf(parseKeys(" , ")), "from 1 to 40 keys");
        for (const char* key : {"x", "1.5", "3000000000"})
            VERIFY_CONTAINS(errorOf(traceKeys({key}, {TypeKind::Int}, HashScheme::Hive1, 2)),
                            "is no INT");
    }
};

REGISTER_TEST(HashTraceTest);
#include "HashTraceTest.moc"
