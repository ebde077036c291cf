#include "core/sql/Parser.h"

#include "core/sql/Printer.h"
#include "tests/support/Testing.h"

#include <filesystem>
#include <random>

using namespace bucketscope;
using namespace bucketscope::sql;
using namespace bucketscope::testing;

namespace {

Result<Statement> parse(const std::string& text)
{
    return parseStatement(text, {0, text.size()});
}

QString reprinted(const std::string& text)
{
    return QString::fromStdString(print(must(parse(text)))).simplified();
}

QString complaint(const std::string& text)
{
    return QString::fromStdString(describeError(parse(text).status(), text));
}

TableDefinition definitionOf(const std::string& text)
{
    return std::get<CreateTable>(must(parse(text))).definition;
}

/// Each script of Hive's recorded cases, and DDL as Hive and Spark print it, by name.
std::map<std::string, std::string> corpus()
{
    std::map<std::string, std::string> scripts;
    for (const char* folder : {"conformance", "data/ddl"}) {
        for (const auto& file : std::filesystem::recursive_directory_iterator(testPath(folder))) {
            if (file.path().extension() == ".hql" || file.path().extension() == ".ddl")
                scripts[file.path().stem()] = readFile(file.path());
        }
    }
    return scripts;
}

std::string repeated(std::string_view text, int times)
{
    std::string result;
    while (times-- > 0)
        result += text;
    return result;
}

} // namespace

class ParserTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void printsTheWholeCorpusStably()
    {
        QStringList rejected;
        for (const auto& [name, script] : corpus()) {
            for (const Span span : splitScript(script)) {
                const auto statement = parseStatement(script, span);
                if (!statement.ok()) {
                    rejected += QString::fromStdString(name);
                    continue;
                }
                const std::string text = print(*statement);
                const Statement again = must(parse(text));
                QCOMPARE(print(again), text);
                if (const auto* create = std::get_if<CreateTable>(&*statement))
                    QVERIFY2(std::get<CreateTable>(again).definition == create->definition,
                             text.c_str());
            }
        }
        QCOMPARE(rejected, QStringList({"sample-reject-alias-first", "sample-reject-subquery"}));
    }

    void placesTheErrorOfEveryTruncatedStatement()
    {
        for (const auto& [name, script] : corpus()) {
            for (const Span span : splitScript(script)) {
                for (size_t length = 1; length < span.length; length += 3) {
                    const Status status = parseStatement(script, {span.offset, length}).status();
                    QVERIFY(status.ok() || spanOf(status)->offset < span.offset + length);
                }
            }
        }
    }

    void readsWhatTutorialsWrite_data()
    {
        QTest::addColumn<QString>("written");
        QTest::addColumn<QString>("meant");
        int count = 0;
        const auto row = [&](const char* written, const char* meant) {
            QTest::addRow("%d", count++) << written << meant;
        };
        row("from s insert overwrite table t partition(d) select a, d where a > 1",
            "INSERT OVERWRITE TABLE t PARTITION (d) SELECT a, d FROM s WHERE a > 1");
        row("with q as (select 1) insert into t select * from q",
            "WITH q AS ( SELECT 1 ) INSERT INTO TABLE t SELECT * FROM q");
        row("select /*+ MAPJOIN(b) */ a.* from a, b cluster by x limit 5 offset 2",
            "SELECT a.* FROM a CROSS JOIN b DISTRIBUTE BY x SORT BY x LIMIT 2, 5");
        row("select date, user, year, count(1) count from db.2020_sales group by (date, user)",
            "SELECT `date`, `user`, year, count(1) AS count FROM db.`2020_sales` GROUP BY `date`, "
            "`user`");
        row("select extract(week from d), d + 3 days, current_date, a is not true",
            "SELECT weekofyear(d), d + INTERVAL '3' DAY, current_date(), NOT (a <=> TRUE)");
        row("select 1 + 2 * 3 ^ 4, (1 + 2) * 3, 1 - (2 - 3), - -1, not a = b, a || b || c",
            "SELECT 1 + 2 * 3 ^ 4, (1 + 2) * 3, 1 - (2 - 3), -(-1), NOT (a = b), concat(a, b, c)");
        row("select rank() over (partition by a order by b desc) from t tablesample(2048k) x",
            "SELECT rank() OVER (PARTITION BY a ORDER BY b DESC) FROM t TABLESAMPLE(2M) x");
        row("(select a from t limit 1) union select b from u order by 1",
            "( SELECT a FROM t LIMIT 1 ) UNION SELECT b FROM u ORDER BY 1");
        row("create table `Db.T` (a int comment 'x') stored as Orcfile",
            "CREATE TABLE db.t ( a INT COMMENT 'x' ) STORED AS ORC TBLPROPERTIES "
            "('bucketing_version'='1')");
        row("set\u00A0hive.exec.dynamic.partition.mode = nonstrict -- why",
            "SET hive.exec.dynamic.partition.mode=nonstrict");
        row("alter table t add partition (n=-1) location '/x'",
            "ALTER TABLE t ADD PARTITION (n = -1) LOCATION '/x'");
        row("desc extended t partition (a='b')", "DESCRIBE FORMATTED t PARTITION (a = 'b')");
    }

    void readsWhatTutorialsWrite()
    {
        QFETCH(QString, written);
        QFETCH(QString, meant);
        QCOMPARE(reprinted(written.toStdString()), meant);
        QCOMPARE(reprinted(meant.toStdString()), meant);
    }

    void typesLiteralsAsHiveDoes()
    {
        for (const auto& [text, type] :
             std::map<std::string, std::string>{{"2147483647", "int"},
                                                {"2147483648", "bigint"},
                                                {"9223372036854775808", "decimal(19,0)"},
                                                {"0.05", "decimal(2,2)"},
                                                {"12.50", "decimal(4,2)"},
                                                {"1e3", "double"},
                                                {"7BD", "decimal(1,0)"},
                                                {"127Y", "tinyint"}})
            QCOMPARE(must(parseExpression(text)).type.name(), type);
        QCOMPARE(must(parseExpression(R"('\001\t\%\d' "\uD83D\uDE00")")).text, "\x01\t\\%d😀");
    }

    void turnsStorageClausesIntoADefinition()
    {
        const auto text = definitionOf(
            R"(CREATE TABLE t (a INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' ESCAPED BY '\\'
               NULL DEFINED AS '' TBLPROPERTIES ('bucketing_version'='2'))");
        QVERIFY(text.serdeProperties == Properties({{"field.delim", "\t"},
                                                    {"escape.delim", "\\"},
                                                    {"serialization.null.format", ""}}));
        QVERIFY(text.hash == HashScheme::Hive2 && text.tableProperties.empty());

        const auto spark = definitionOf(corpus()["spark-orc-partitioned-bucketed"]);
        QVERIFY(spark.hash == HashScheme::Spark && spark.format == FileFormat::Orc);
        QVERIFY(spark.external);
        QCOMPARE(spark.columns.size(), 3);
        QVERIFY(spark.partitionColumns ==
                Schema({{"day", {TypeKind::Date}}, {"country", {TypeKind::String}}}));
    }

    void explainsMistakes_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* text, const char* message) {
            QTest::newRow(text) << text << message;
        };
        row("SELCT 1", "Did you mean SELECT?");
        row("SELECT a FORM t", "column 10: Expected a keyword, but found FORM. Did you mean FROM?");
        row("SELECT 'é'\nFROM t WHER a = 1", "Line 2, column 8");
        row("SELECT a FROM t GRUOP BY a", "Did you mean GROUP?");
        row("CREATE TABLE t (a INT) ROW FORMAT DELIMITED FIELDS TERMINATD BY ','", "TERMINATED?");
        row("CREATE TABLE t (a STRNG)", "Did you mean STRING?");
        row("CREATE TABLE t (a INT) PARTITIONED BY (b)", "needs a type");
        row("SELECT 'é', ‘a’", "column 13: ‘ is a curly quote");
        row("SELECT 'a", "no closing '");
        row("SELECT (1", "Expected ')', but the statement ends here");
        row("SELECT a FROM t\nSELECT 2", "';' between statements");
        row("SET a=b\nDROP TABLE t", "several lines");
        row("SELECT 128Y", "does not fit");
        row("SELECT '${hiveconf:day}'", "variable is not set");
        row("INSERT INTO t VALUES (1, 2), (3)", "This row has 1 value, but the first has 2");
        row("CREATE OR REPLACE VIEW v AS SELECT 1", "CREATE OR REPLACE VIEW is not supported");
        row("CREATE TEMPORARY TABLE t (a INT)", "TEMPORARY is not supported");
        row("CREATE TABLE t (a INT) STORED AS avro", "AVRO is not supported");
        row("CREATE TABLE t (a INT) SKEWED BY (a) ON (1)", "SKEWED BY is not supported");
        row("CREATE TABLE t (a INT) ROW FORMAT SERDE 'x.JsonSerDe'", "x.JsonSerDe is not supp");
        row("ALTER TABLE t SET FILEFORMAT ORC", "SET FILEFORMAT is not supported");
        row("UPDATE t SET a = 1", "UPDATE is not supported");
        row("FROM s INSERT INTO a SELECT x INSERT INTO b SELECT y", "multi-insert");
        row("INSERT OVERWRITE LOCAL DIRECTORY '/x' SELECT 1", "DIRECTORY is not supported");
        row("SELECT 1 FROM t WHERE a IN (SELECT b FROM u)", "subquery outside FROM");
        row("SELECT sum(a) OVER (ORDER BY a ROWS 1 PRECEDING) FROM t", "window frame");
        row("SELECT a FROM t GROUP BY a GROUPING SETS (a)", "GROUPING SETS is not supported");
    }

    void explainsMistakes()
    {
        QFETCH(QString, text);
        QFETCH(QString, message);
        VERIFY_CONTAINS(complaint(text.toStdString()), message);
    }

    void keepsHostileTextAsText()
    {
        const std::vector<std::string> parts = {
            "'",    "\"", "`",    "\\", "\n", ";", "--", "/*",       "%",     "é",
            {'\0'}, "01", "from", " ",  ")",  "-", "\r", "${env:x}", "limit", "\\u0041"};
        std::seed_seq seed{7};
        std::mt19937 random(seed);
        for (int i = 0; i < 1000; ++i) {
            std::string text;
            for (size_t n = 1 + random() % 4; n > 0; --n)
                text += parts[random() % parts.size()];
            const Expr expr = Expr::call("=", {Expr::name(text), Expr::string(text)});
            const auto inner = std::make_shared<Query>(Query{.body = Select{.items = {{expr}}}});
            const std::string script =
                print(Query{.body = Select{.items = {{expr, {text}}},
                                           .from = Source{.subquery = inner, .alias = text},
                                           .where = Expr::literal({TypeKind::Int}, text + "x")}});
            QCOMPARE(splitScript(script).size(), 1);
            const auto back = std::get<Select>(std::get<Query>(must(parse(script))).body);
            QVERIFY(back.items[0].expr == expr);
            QVERIFY(std::get<Select>(back.from->subquery->body).items[0].expr == expr);
            QCOMPARE(back.from->alias, text);
            QCOMPARE(back.where->arguments[0].text, text + "x");
        }
    }

    void limitsTheDepthOfTheTree()
    {
        for (const std::string& text :
             {"SELECT " + repeated("(", 50'000), "SELECT 1" + repeated(" + 1", 5000),
              "SELECT " + repeated("NOT ", 5000), "SELECT 1" + repeated(" UNION SELECT 1", 5000),
              "SELECT 1 FROM t" + repeated(" JOIN t", 5000), repeated("SELECT * FROM (", 5000),
              repeated("WITH a AS (", 5000), repeated("EXPLAIN ", 5000),
              "CREATE TABLE t (a " + repeated("ARRAY<", 5000),
              "SELECT " + repeated("(", 100) + "1" + repeated(repeated("+1", 100) + ")", 100)})
            VERIFY_CONTAINS(complaint(text), "deeper than 500 levels");
        QVERIFY(parse("SELECT a = 0" + repeated(" OR a = 1", 5000)).ok());
        QVERIFY(parse("SELECT 1" + repeated(" UNION ALL SELECT 1", 400)).ok());
    }
};

REGISTER_TEST(ParserTest);
#include "ParserTest.moc"
