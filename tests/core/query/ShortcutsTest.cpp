#include "core/base/Text.h"
#include "tests/support/TestWarehouse.h"

#include <random>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

struct Random {
    std::mt19937 engine;

    int below(int count) { return static_cast<int>(engine() % count); }
    std::string pick(const std::vector<std::string>& choices)
    {
        return choices[engine() % choices.size()];
    }
};

std::string key(Random& random)
{
    return random.below(12) == 0 ? "NULL"
                                 : std::to_string(random.below(3) == 0 ? 7 : random.below(40) - 10);
}

std::string someRows(Random& random, int firstId)
{
    std::vector<std::string> rows;
    for (int id = firstId; id < firstId + 40; ++id) {
        const std::string k = key(random);
        const std::string text =
            random.pick({"NULL", "''", "'a'", "'é'", "'a longer text 1'", "'a longer text 2'"});
        const int amount = random.below(2000) - 500;
        rows.push_back(fmt::format("({}, {}, {}, {}.25, {})", id, k, text, amount,
                                   random.pick({"0", "1", "NULL"})));
    }
    return joined(rows, ", ");
}

std::string condition(Random& random, const std::string& table, int depth = 0)
{
    if (depth < 2 && random.below(3) == 0) {
        const std::string left = condition(random, table, depth + 1);
        const std::string connective = random.pick({"AND", "OR", "AND NOT"});
        return fmt::format("({} {} {})", left, connective, condition(random, table, depth + 1));
    }
    const std::string a = key(random);
    const std::string b = key(random);
    return table + "." +
           random.pick({"k = " + a, fmt::format("k IN ({}, {})", a, b), "k IS NULL", "k <=> " + a,
                        "k > " + a, "k = 7.0", "k = '7'", fmt::format("k BETWEEN {} AND {}", a, b),
                        "p = 1", "p IS NULL", "s = 'a'", "s >= 'a l'", "s IS NOT NULL", "id < 30",
                        "id >= 75", "d <= 100.25"});
}

std::string query(Random& random)
{
    const std::string x = condition(random, "x");
    const std::string y = condition(random, "y");
    const std::string join = random.pick({"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"});
    const std::string on =
        random.pick({"x.k = y.k", "x.k <=> y.k", "x.k = y.k AND x.s = y.s",
                     "x.k = y.k AND x.d < y.d", "y.k = x.k AND " + y, "x.k = y.k AND " + x});
    const std::string where = random.pick({"true", x, y});
    const int outOf = 1 + random.below(12);
    return random.pick({
        "SELECT * FROM a x WHERE " + x,
        "SELECT count(*) FROM b y WHERE " + y,
        fmt::format("SELECT id, d FROM a x WHERE {} ORDER BY d DESC, id LIMIT 7", x),
        fmt::format(
            "SELECT k, s, count(*), sum(d), count(DISTINCT p) FROM a x WHERE {} GROUP BY k, s", x),
        fmt::format("SELECT * FROM (SELECT DISTINCT k, id DIV 9 AS id, s, d, p FROM b) y WHERE {}",
                    y),
        fmt::format("SELECT * FROM (SELECT * FROM a UNION ALL SELECT * FROM b) x WHERE {}", x),
        fmt::format("SELECT id FROM a TABLESAMPLE(BUCKET {} OUT OF {} ON k) x WHERE {}",
                    1 + random.below(outOf), outOf, where == y ? "true" : x),
        fmt::format("SELECT x.id, y.id FROM a x {} b y ON {} WHERE {}", join, on, where),
        fmt::format("SELECT x.k, count(*), max(y.d) FROM a x {} b y ON {} GROUP BY x.k", join, on),
        fmt::format("SELECT y.k, count(*) FROM a x {} b y ON {} WHERE {} GROUP BY y.k", join, on,
                    where),
        fmt::format("SELECT x.id FROM a x LEFT SEMI JOIN b y ON {}", on),
        fmt::format("SELECT count(*), sum(z.id) FROM a x {0} b y ON {1} {0} a z ON y.k = z.k", join,
                    on),
    });
}

QStringList sortedRows(TestWarehouse& warehouse, const std::string& script)
{
    QStringList rows = warehouse.rows(script).split(';');
    rows.sort();
    return rows;
}

} // namespace

/// The reference is the same rows in plain text with no buckets, no shortcuts and one thread.
class ShortcutsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void neverChangeTheRows_data()
    {
        QTest::addColumn<int>("seed");
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("hash");
        int seed = 0;
        for (const char* format : {"TEXTFILE", "PARQUET", "ORC"}) {
            for (const char* version : {"1", "2"}) {
                QTest::addRow("%s hive%s", format, version)
                    << ++seed << QString("STORED AS ") + format
                    << QString("TBLPROPERTIES ('bucketing_version'='%1')").arg(version);
            }
        }
        for (const char* format : {"parquet", "csv"})
            QTest::addRow("%s spark", format) << ++seed << "" << QString("USING ") + format;
    }

    void neverChangeTheRows()
    {
        QFETCH(const int, seed);
        QFETCH(const QString, format);
        QFETCH(const QString, hash);
        Random random{std::mt19937(seed)};
        const std::string spark = format.isEmpty() ? hash.toStdString() : "";
        const std::string hive = format.isEmpty() ? "" : (format + " " + hash).toStdString();
        const std::string order =
            random.pick({"", "SORTED BY (k)", "SORTED BY (k DESC, id)", "SORTED BY (k, s)"});
        TestWarehouse plain;
        TestWarehouse laidOut;
        plain.rows("SET bucketscope.shortcuts=false; SET bucketscope.threads=1");
        for (const char* table : {"a", "b"}) {
            // A sample follows the table's hash even where there are no buckets.
            plain.rows(
                fmt::format("CREATE TABLE {} (id INT, k INT, s STRING, d DECIMAL(8,2), p INT) {}",
                            table, hash.toStdString()));
            laidOut.rows(fmt::format("CREATE TABLE {} (id INT, k INT, s STRING, d DECIMAL(8,2)) {} "
                                     "PARTITIONED BY (p INT) "
                                     "CLUSTERED BY (k) {} INTO {} BUCKETS {}",
                                     table, spark, order, random.pick({"3", "6"}), hive));
            for (const int firstId : {0, 40}) {
                const std::string insert =
                    fmt::format("INSERT INTO {} VALUES {}", table, someRows(random, firstId));
                plain.rows(insert);
                laidOut.rows(insert);
            }
        }
        for (int i = 0; i < 80; ++i) {
            const std::string text = query(random);
            const QStringList expected = sortedRows(plain, text);
            for (const bool shortcuts : {true, false}) {
                const std::string script =
                    fmt::format("SET bucketscope.shortcuts={}; SET bucketscope.threads={}; {}",
                                shortcuts, 1 + random.below(4), text);
                QVERIFY2(sortedRows(laidOut, script) == expected, script.c_str());
            }
        }
    }
};

REGISTER_TEST(ShortcutsTest);
#include "ShortcutsTest.moc"
