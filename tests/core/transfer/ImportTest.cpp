#include "core/transfer/Import.h"

#include "core/query/Session.h"
#include "core/transfer/Export.h"
#include "tests/support/Testing.h"

#include <QTemporaryDir>

#include <filesystem>
#include <random>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

/// A CSV file, and a warehouse that does not exist until something is imported.
struct Bench {
    QTemporaryDir scratch;
    StoragePtr storage = std::make_shared<Storage>();
    std::string warehouse = path("new/warehouse");
    ImportRequest request{.path = path("in.csv"), .table = {"", "t"}};

    std::string path(const char* name) const { return scratch.filePath(name).toStdString(); }

    Result<ImportSummary> load(std::string_view text, const Job& job = {}) const
    {
        writeFile(request.path, text);
        return importFile(storage, warehouse, request, job);
    }

    ResultSetPtr query(const std::string& text) const
    {
        ResultSetPtr rows;
        must(Session(must(Warehouse::open(storage, warehouse)))
                 .runScript(text, {}, [&](const StatementResult& result) {
                     rows = result.rows;
                     return Status::OK();
                 }));
        return rows;
    }

    /// With `|` between cells and `/` after each row.
    QString rows(const std::string& text = "SELECT * FROM t") const
    {
        const ResultSetPtr result = query(text);
        std::string lines;
        const auto append = [&](std::string_view part) {
            lines += part;
            return Status::OK();
        };
        must(writeResult(result->schema(), result->pieces(), ResultFormat::Tsv, {}, append, {}));
        return QString::fromStdString(lines).replace('\t', '|').replace('\n', '/');
    }
};

QString columnsOf(const ImportSummary& summary)
{
    QStringList columns;
    for (const Column& column : summary.columns)
        columns += QString::fromStdString(column.name + ":" + column.type.name());
    return columns.join(' ');
}

QString notesOf(const ImportSummary& summary)
{
    QStringList notes;
    for (const ImportNote& note : summary.notes)
        notes += QString::fromStdString(note.text);
    return notes.join(' ');
}

/// Longer than the head, from which the types are guessed.
std::string longFile(std::string_view usual, std::string_view last)
{
    std::string text = "id,v,filler\n";
    for (int i = 1; i < 30'000; ++i)
        text += fmt::format("{},{},{:x<100}\n", i, usual, "");
    return text + fmt::format("30000,{},x\n", last);
}

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsTheSameTableHoweverItIsSaved_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const char* text) {
            QTest::newRow(name) << QByteArray(text);
        };
        row("plain", "id,name,price,day\n1,Zoë,1234.5,2024-03-01\n2,Al,-0.25,2024-12-25\n");
        row("excel", "\uFEFFID,Name,Price,Day\r\n1,Zoë,\"1,234.50\",3/1/2024\r\n"
                     "2,Al,-0.25,12/25/2024\r\n,,,\r\n,,,\r\n");
        row("german", "id;name;price;day\r1;Zoë;1.234,5;01.03.2024\r2;Al;-0,25;25.12.2024");
        row("french", "sep=;\nid;name;price;day\n1;Zoë;1\u202F234,5;01/03/2024\n\n"
                      "2;Al;−0,25;25/12/2024\n\n");
        row("titles", "Sales, 2024\nMade by:\tAl\t\t\n\t\t\t\nid\tname\tprice\tday\n"
                      "1\tZoë\t1234.5\t1 Mar 2024\n2\tAl\t-.25\tDecember 25, 2024\n");
        row("padded", "id, name, price, day\n1, \"Zoë\", 1234.5, 2024/3/1\n  \n"
                      "2, Al , -0.25, 25-Dec-2024\n");
        row("trailing", "id|name|price|day|\n1|Zoë|1234.5|2024-03-01|\n2|Al|-0.25|2024-12-25|\n");
    }

    void readsTheSameTableHoweverItIsSaved()
    {
        QFETCH(QByteArray, text);
        const Bench bench;
        QCOMPARE(columnsOf(must(bench.load(text.toStdString()))),
                 "id:int name:string price:decimal(18,2) day:date");
        QCOMPARE(bench.rows(), "1|Zoë|1234.50|2024-03-01/2|Al|-0.25|2024-12-25/");
    }

    void changesNoValue_data()
    {
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("stored");
        QTest::addColumn<QString>("note");
        const auto typed = [](const char* values, const char* type, const char* stored) {
            QTest::newRow(values) << values << type << stored << "";
        };
        const auto text = [](const char* values, const char* note) {
            QTest::newRow(values) << values << "string" << values << note;
        };
        typed("2147483647|-2147483648", "int", "2147483647|-2147483648");
        typed("1|-9223372036854775808", "bigint", "1|-9223372036854775808");
        typed("+3|-2", "int", "3|-2");
        typed("1,234|1,234,567", "int", "1234|1234567");
        typed("1e-05|NaN|0.1", "double", "1.0E-5|NaN|0.1");
        typed("0.30000000000000004|0.10000000000000001", "double", "0.30000000000000004|0.1");
        typed("0.123456789012345678901", "decimal(38,21)", "0.123456789012345678901");
        typed("TRUE|false", "boolean", "true|false");
        typed("2024-03-01T10:20:30.25Z|2024-03-02", "timestamp",
              "2024-03-01 10:20:30.25|2024-03-02 00:00:00");
        typed("1/31/2024 12:05 AM", "timestamp", "2024-01-31 00:05:00");
        text("12|007", "line 3 holds '007'");
        text("1|12345678901234567890", "too long for a BIGINT");
        text("+4930123456", "would lose its +");
        text("12E3|5", "would change");
        text("192.168.100.200", "would change");
        text("1e5|9007199254740993", "more digits than a DOUBLE");
        text("1|2|NA", "If that means NULL");
        text("$5|$6", "not a plain number");
        text("1.20|(0.05)", "negative number only if you choose");
        text("3,10-|5", "negative number only if you choose");
        text("1,234|5", "choose the decimal mark");
        text("03/04/2025|01/02/2025", "choose the order");
        text("3/14/25", "two digits");
        text("2024-02-28|2024-02-30", "2024-02-30");
        text("2024-03-01 10:20:30.123456789", "no DATE or TIMESTAMP");
        text("2024-03-01T10:20:30+02:00", "no DATE or TIMESTAMP");
    }

    void changesNoValue()
    {
        QFETCH(QString, values);
        QFETCH(QString, type);
        QFETCH(QString, stored);
        QFETCH(QString, note);
        const Bench bench;
        const QString text = "k\tv\nx\t" + values.replace("|", "\nx\t");
        const ImportSummary summary = must(bench.load(text.toStdString()));
        QCOMPARE(columnsOf(summary), "k:string v:" + type);
        QCOMPARE(bench.rows("SELECT v FROM t"), stored.replace('|', '/') + "/");
        QCOMPARE(summary.notes.empty(), note.isEmpty());
        VERIFY_CONTAINS(notesOf(summary), note);
    }

    void typesHoldForTheWholeFile()
    {
        for (const auto& [usual, last, type, stored] :
             {std::array{"1", "oops", "string", "oops"},
              {"1", "3000000000", "bigint", "3000000000"},
              {"1.5", "0.125", "decimal(18,3)", "0.125"},
              {"", "2024-03-01", "date", "2024-03-01"},
              {"01/02/2024", "13/02/2024", "date", "2024-02-13"},
              {"1", "\"1,234\"", "string", "1,234"}}) {
            const Bench bench;
            const ImportSummary summary = must(bench.load(longFile(usual, last)));
            QCOMPARE(summary.columns[1].type.name(), type);
            QCOMPARE(bench.rows("SELECT count(*), max(if(id = 30000, v, NULL)) FROM t"),
                     QString("30000|%1/").arg(stored));
        }
    }

    void followsTheUsersChoices()
    {
        Bench bench;
        bench.request.csv = {.encoding = "windows-1252",
                             .decimalMark = ',',
                             .dateOrder = DateOrder::MonthFirst,
                             .nullTexts = {"NA"}};
        bench.request.types = {{"Agent No.", {TypeKind::SmallInt}}};
        bench.request.partitionBy = {"Gr\u00F6\u00DFe"};
        const auto summary = must(bench.load(
            "Gr\xF6\xDF"
            "e;Agent No.;x;x;2024;\n\x80;007;1,234;03/04/25;NA;a\nS;8;2;1/2/2025;5;b\n"));
        QCOMPARE(columnsOf(summary), "agent_no:smallint x:decimal(18,3) x_2:date c_2024:int "
                                     "column_6:string grosse:string");
        QCOMPARE(bench.rows("SELECT * FROM t ORDER BY 1"),
                 "7|1.234|2025-03-04|NULL|a|€/8|2.000|2025-01-02|5|b|S/");
    }

    void readsTheNegativesOfAccountsWhenAsked()
    {
        Bench bench;
        bench.request.types = {{"a", Type::decimal(9, 2)}, {"b", {TypeKind::Double}}};
        for (const char* wrong : {"(-1)", "-1-", "(1", "()", "(1)-"})
            VERIFY_CONTAINS(errorOf(bench.load(fmt::format("a;b\n1;1\n{};1\n", wrong))),
                            "does not fit");
        must(bench.load("a;b\n(1.234,50);2,5-\n7-;(4)\n3,10;1\n"));
        QCOMPARE(bench.rows(), "-1234.50|-2.5/-7.00|-4.0/3.10|1.0/");
    }

    void suspectsATitleOnlyNearTheTop()
    {
        QCOMPARE(choiceAskedBy(Bench().load("a,b\n1,2,3\n4,5,6\n").status()),
                 ImportChoice::SkipLines);
        const Status late = Bench().load(longFile("1", "1,2")).status();
        VERIFY_CONTAINS(QString::fromStdString(late.message()), "Line 30001 has 4 fields");
        QCOMPARE(choiceAskedBy(late), ImportChoice::None);
    }

    void tellsAHeaderFromData()
    {
        QCOMPARE(columnsOf(must(Bench().load("1,Al\n2,Bo\n"))), "column_1:int column_2:string");
        QCOMPARE(columnsOf(must(Bench().load("land,2023\nUK,5\n"))), "land:string c_2023:int");
        QCOMPARE(columnsOf(must(Bench().load("price\n1,5\n2,5\n"))), "price:decimal(18,1)");
        QCOMPARE(columnsOf(must(Bench().load("name\nSmith, J\nDoe, A\n"))), "name:string");
        QCOMPARE(must(Bench().load("a,b\n")).written.rows, 0);
    }

    void inventsNoRows()
    {
        const auto rowsOf = [](const char* text, bool keeps = false) {
            Bench bench;
            bench.request.csv.keepEmptyRows = keeps;
            must(bench.load(text));
            return bench.rows();
        };
        QCOMPARE(rowsOf("n\n1\n\n2\n\n \n"), "1/NULL/2/");
        QCOMPARE(rowsOf("n\n1\n \n\"\"\n"), "1/NULL/");
        QCOMPARE(rowsOf("Report\n\nn\n1\n2\n"), "1/2/");
        QCOMPARE(rowsOf("# By Al\n# Today\nn\n1\n2\n"), "1/2/");
        QCOMPARE(rowsOf("n\n\nNA\n1\n"), "NULL/NA/1/");
        QCOMPARE(rowsOf("n\n1\n\n", true), "1/NULL/");
        QCOMPARE(rowsOf("a,b\r\n,\r\n1,2\r\n,\r\n"), "1|2/");
        QCOMPARE(rowsOf("\"a\",\"b\"\r\n\"01.02.2024\",2\r\n,\r\n"), "2024-02-01|2/");
        QCOMPARE(rowsOf("\"al\",1\r\n,\r\n\"bo\",2\r\n"), "al|1/bo|2/");
    }

    void asksBeforeEmptyTextBecomesNull()
    {
        Bench bench;
        bench.request.partitionBy = {"p"};
        constexpr auto text = "n,p\n1,\"\"\n2,\n3,a\n";
        QCOMPARE(choiceAskedBy(bench.load(text).status()), ImportChoice::EmptyPartition);
        bench.request.emptyPartitionAsNull = true;
        VERIFY_CONTAINS(notesOf(must(bench.load(text))), "Stored 1 empty value");
        QCOMPARE(bench.rows("SELECT * FROM t ORDER BY n"), "1|NULL/2|NULL/3|a/");
    }

    void previewsGzip()
    {
        const auto path = testPath("conformance/data/packed.csv.gz");
        const ImportPreview preview = must(previewImport(std::make_shared<Storage>(), path, {}));
        QVERIFY(preview.options.separator == ',' && preview.options.header == false);
        QCOMPARE(*preview.rows[0][0], "100");
        QCOMPARE(suggestTableName("/x/2025 Sales.csv.gz"), "t_2025_sales");
    }

    void appendsByName()
    {
        Bench bench;
        must(bench.load("id,name,day\n1,Al,2024-01-31\n"));
        VERIFY_CONTAINS(errorOf(bench.load("id\n1\n")), "already exists");
        bench.request.append = true;
        VERIFY_CONTAINS(notesOf(must(bench.load("Name,ID\n007,2\n"))), "lacks column day");
        VERIFY_CONTAINS(errorOf(bench.load("id,nmae\n3,Cy\n")), "Did you mean name?");
        QCOMPARE(choiceAskedBy(bench.load("id,day\n3,01/02/2024\n").status()),
                 ImportChoice::DateOrder);
        VERIFY_CONTAINS(errorOf(bench.load("id,name\n3,Cy\n4.5,Di\n")),
                        "Line 3, column id: '4.5' does not fit the type INT");
        QCOMPARE(bench.rows("SELECT * FROM t ORDER BY id"), "1|Al|2024-01-31/2|007|NULL/");
    }

    void failsClearlyAndLeavesNothing()
    {
        const Bench bench;
        for (const auto& [text, message] : std::map<std::string, const char*>{
                 {"a,b\n\"x\ny\",1\n2\n", "Line 4 has 1 field, but line 1 has 2"},
                 {"a,b\n1,2,3\n4,5,6\n", "Line 2 has 3 fields"},
                 {longFile("1", "1,2"), "Line 30001 has 4 fields"},
                 {longFile("1", "\"open"), "Line 30001 has a quote that is never closed"},
                 {longFile("1", "caf\xE9"), "Line 30001 is not valid UTF-8"},
                 {"\x1F\x8B\x08 broken", "gzip data is damaged"},
                 {"PK\x03\x04", "workbook"},
                 {"", "empty"}})
            VERIFY_CONTAINS(errorOf(bench.load(text)), message);
        std::stop_source stop;
        stop.request_stop();
        QVERIFY(bench.load("a,b\n1,2\n", {stop.get_token()}).status().IsCancelled());
        VERIFY_CONTAINS(errorOf(importFile(bench.storage, bench.warehouse,
                                           {.path = "none.csv", .table = {"", "t"}}, {})),
                        "none.csv: There is no such file");
        QVERIFY(!std::filesystem::exists(bench.path("new")));
    }

    /// The file spans several blocks, and most of its line ends are inside quotes.
    void givesBackAnExactExport()
    {
        const std::array parts = {"\"\"", ",", "\n", "\r\n", "\r",
                                  " ",    "é", "=1", "\\N",  "words go here"};
        std::seed_seq seed{3};
        std::mt19937 random(seed);
        std::string text = "\"id\",s,d\r\n0,\"\",0.000001\r\n1,,\r\n";
        for (int id = 2; id < 120'000; ++id) {
            text += fmt::format("{},\",", id);
            for (size_t n = random() % 60; n > 0; --n)
                text += parts[random() % parts.size()];
            text += fmt::format("\",-123456789012345678901.{:06}\r\n", id);
        }
        const Bench bench;
        must(bench.load(text));
        const auto path = bench.path("out.csv");
        const auto result = bench.query("SELECT * FROM t");
        QCOMPARE(
            must(exportResult(bench.storage, *result, path, ResultFormat::Csv, {.exact = true}, {}))
                .rows,
            120'000);
        QVERIFY(readFile(path) == text);
    }
};

REGISTER_TEST(ImportTest);
#include "ImportTest.moc"
