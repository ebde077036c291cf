#include "core/base/Text.h"
#include "tests/core/reliability/Trials.h"

#include <algorithm>
#include <array>
#include <set>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

struct Row {
    std::optional<int> k;
    std::string s;
    std::string p;

    std::string key() const { return k ? std::to_string(*k) : "NULL"; }
    std::string text() const { return key() + "," + s + "," + p; }
};

/// All that the engine's table stands for.
struct PlainTable {
    std::vector<Row> rows;
    std::set<std::string> partitions;

    void clear(const std::string& partition)
    {
        std::erase_if(rows, [&](const Row& row) { return row.p == partition; });
    }
    void write(const std::vector<Row>& more, bool overwrite)
    {
        for (const Row& row : more) {
            partitions.insert(row.p);
            if (overwrite)
                clear(row.p);
        }
        rows.insert(rows.end(), more.begin(), more.end());
    }
};

/// Does each random thing both to the engine and to a plain table, and asks both the same.
class Twins {
public:
    explicit Twins(unsigned seed) : m_random(seed) { create("t"); }

    void change()
    {
        const std::string p = partition();
        const std::string spec = fmt::format("PARTITION (p = '{}')", p);
        const PlainTable before = m_plain;
        const bool hasRows = std::ranges::count(m_plain.rows, p, &Row::p) > 0;
        switch (below(13)) {
        case 0:
            run("ALTER TABLE t DROP IF EXISTS " + spec);
            m_plain.clear(p);
            m_plain.partitions.erase(p);
            return maybeUndo(before, hasRows);
        case 1:
            run("ALTER TABLE t ADD IF NOT EXISTS " + spec + "; TRUNCATE TABLE t " + spec);
            m_plain.clear(p);
            m_plain.partitions.insert(p);
            return maybeUndo(before, hasRows);
        case 2:
            return overwriteWithPart(p, spec);
        case 3:
            return renamePartition(p, partition());
        case 4:
            return copyIntoAnotherLayout();
        case 5:
            return run("ALTER TABLE t " + buckets());
        case 6:
            run("DROP TABLE t");
            return must(undoLast(m_warehouse));
        case 7:
            return m_warehouse.reopen();
        case 8:
            m_plain.partitions.insert(p);
            return run("ALTER TABLE t ADD IF NOT EXISTS " + spec);
        case 9:
            return run("ALTER TABLE t CONCATENATE");
        default:
            return insert(below(4) == 0);
        }
    }

    void compare()
    {
        const int k = below(12) - 3;
        const std::string p = partition();
        expectRows("", [](const Row&) { return true; });
        expectRows(fmt::format("WHERE k = {}", k), [&](const Row& r) { return r.k == k; });
        expectRows(fmt::format("WHERE (k IN ({}, 1) OR k IS NULL) AND p >= '{}'", k, p),
                   [&](const Row& r) { return (!r.k || r.k == k || r.k == 1) && r.p >= p; });
        expectRows(fmt::format("WHERE k > {}", k), [&](const Row& r) { return r.k && *r.k > k; });

        QStringList groups;
        int64_t pairs = 0;
        std::map<std::string, int> counts;
        for (const Row& row : m_plain.rows)
            ++counts[row.key()];
        for (const auto& [key, count] : counts) {
            groups << fmt::format("{},{}", key, count).c_str();
            pairs += key == "NULL" ? 0 : count * count;
        }
        expect("SELECT k, count(*) FROM t GROUP BY k", groups);
        expect("SELECT count(*) FROM t a JOIN t b ON a.k = b.k", {QString::number(pairs)});
        expect("SELECT count(*) FROM t", {QString::number(m_plain.rows.size())});
        QStringList partitions;
        for (const std::string& name : m_plain.partitions)
            partitions << ("p=" + name).c_str();
        expect("SHOW PARTITIONS t", partitions);
    }

private:
    int below(int count) { return static_cast<int>(m_random() % count); }
    std::string partition() { return std::string(1, static_cast<char>('a' + below(4))); }
    std::string buckets()
    {
        if (below(4) == 0)
            return "CLUSTERED BY (s, k) INTO 2 BUCKETS";
        const std::string sorted = below(2) == 0 ? "SORTED BY (k) " : "";
        return fmt::format("CLUSTERED BY (k) {}INTO {} BUCKETS", sorted, 1 + below(4));
    }

    void run(const std::string& script)
    {
        m_log += script + ";\n";
        m_warehouse.rows(script);
    }

    void create(const std::string& name)
    {
        const std::string layout = below(5) == 0 ? "" : buckets();
        const std::array formats = {"TEXTFILE", "PARQUET", "ORC"};
        const char* format = formats[below(3)];
        const int hash = below(3);
        run(hash == 0
                ? fmt::format("CREATE TABLE {} (k INT, s STRING, p STRING) USING parquet "
                              "PARTITIONED BY (p) {}",
                              name, layout)
                : fmt::format("CREATE TABLE {} (k INT, s STRING) PARTITIONED BY (p STRING) {} "
                              "STORED AS {} TBLPROPERTIES ('bucketing_version' = '{}')",
                              name, layout, format, hash));
    }

    void maybeUndo(const PlainTable& before, bool retiredRows)
    {
        if (!retiredRows || below(3) > 0)
            return;
        m_log += "-- undo\n";
        must(undoLast(m_warehouse));
        m_plain = before;
    }

    void insert(bool overwrite)
    {
        std::vector<Row> rows(1 + below(8));
        std::vector<std::string> values;
        for (Row& row : rows) {
            row = {below(8) == 0 ? std::nullopt : std::optional(below(12) - 3),
                   std::string(below(3), 'x'), partition()};
            values.push_back(fmt::format("({}, '{}', '{}')", row.key(), row.s, row.p));
        }
        run(fmt::format("INSERT {} TABLE t VALUES {}", overwrite ? "OVERWRITE" : "INTO",
                        joined(values, ", ")));
        m_plain.write(rows, overwrite);
    }

    void overwriteWithPart(const std::string& p, const std::string& spec)
    {
        const PlainTable before = m_plain;
        const int least = below(12);
        run(fmt::format("INSERT OVERWRITE TABLE t {} SELECT k - 1, s FROM t WHERE k >= {}", spec,
                        least));
        m_plain.clear(p);
        m_plain.partitions.insert(p);
        for (const Row& row : before.rows) {
            if (row.k && *row.k >= least)
                m_plain.rows.push_back({*row.k - 1, row.s, p});
        }
        maybeUndo(before, std::ranges::count(before.rows, p, &Row::p) > 0);
    }

    void renamePartition(const std::string& from, const std::string& to)
    {
        const std::string rename = fmt::format(
            "ALTER TABLE t PARTITION (p = '{}') RENAME TO PARTITION (p = '{}')", from, to);
        if (!m_plain.partitions.contains(from) || m_plain.partitions.contains(to)) {
            QVERIFY2(m_warehouse.error(rename) != "no error", rename.c_str());
            return;
        }
        run(rename);
        m_plain.partitions.erase(from);
        m_plain.partitions.insert(to);
        for (Row& row : m_plain.rows)
            row.p = row.p == from ? to : row.p;
    }

    void copyIntoAnotherLayout()
    {
        create("u");
        run("INSERT INTO u SELECT * FROM t; DROP TABLE t; ALTER TABLE u RENAME TO t");
        const std::vector<Row> rows = std::exchange(m_plain, {}).rows;
        m_plain.write(rows, false);
    }

    void expect(const std::string& query, QStringList expected)
    {
        QStringList found = m_warehouse.rows(query).split(';', Qt::SkipEmptyParts);
        found.sort();
        expected.sort();
        if (found != expected)
            qInfo("%s%s", m_log.c_str(), query.c_str());
        QCOMPARE(found, expected);
    }

    void expectRows(const std::string& where, const std::function<bool(const Row&)>& keeps)
    {
        QStringList rows;
        for (const Row& row : m_plain.rows) {
            if (keeps(row))
                rows << row.text().c_str();
        }
        expect("SELECT * FROM t " + where, rows);
    }

    std::mt19937 m_random;
    TestWarehouse m_warehouse;
    PlainTable m_plain;
    std::string m_log;
};

} // namespace

class ModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreesWithAPlainTable()
    {
        const QTest::ThrowOnFailEnabler throwing;
        std::mt19937 seeds = seededRandom();
        for (int history = 0; history < trials(3, 100); ++history) {
            Twins twins(seeds());
            for (int step = 0; step < trials(30, 50); ++step) {
                twins.change();
                twins.compare();
            }
        }
    }
};

REGISTER_TEST(ModelTest);
#include "ModelTest.moc"
