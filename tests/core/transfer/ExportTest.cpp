#include "core/transfer/Export.h"

#include "core/formats/ParseFields.h"
#include "tests/support/Testing.h"

#include <QDir>
#include <QTemporaryDir>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

const Schema schema = {{"=name", {TypeKind::String}}, {"n", Type::decimal(5, 2)}};

/// A piece for each row.
Pieces rowsOf(const std::vector<std::array<Field, 2>>& rows, Tally& tally,
              const Schema& types = schema)
{
    Pieces pieces;
    for (const auto& row : rows) {
        pieces.push_back(
            streamOf({makeBatch({must(parseFields({&row[0], 1}, types[0].type, tally)),
                                 must(parseFields({&row[1], 1}, types[1].type, tally))},
                                1)}));
    }
    return pieces;
}

ResultSetPtr resultOf(const std::vector<std::array<Field, 2>>& rows, const Schema& types = schema)
{
    const Job job;
    return must(ResultSet::collect(std::make_shared<Storage>(), types,
                                   rowsOf(rows, *job.tally, types), job));
}

std::string encoded(const ResultSet& result, ResultFormat format, const ExportOptions& options = {})
{
    std::string text;
    const auto append = [&](std::string_view part) {
        text += part;
        return Status::OK();
    };
    must(writeResult(result.schema(), result.pieces(), format, options, append, {}));
    return text;
}

struct FailingDisk : Storage {
    Status sync(const std::string&) override { return Status::IOError("disk full"); }
};

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void writesDecimalCommasInNumbersAlone()
    {
        const auto result = resultOf({{"1.5", "-27.71"}, {"a", Field()}});
        ExportOptions options{.header = false, .decimalMark = ','};
        QCOMPARE(encoded(*result, ResultFormat::Csv, options), "1.5,\"-27,71\"\r\na,\r\n");
        QCOMPARE(encoded(*result, ResultFormat::Clipboard, options), "1.5\t-27,71\na\t\n");
        options.separator = ';';
        QCOMPARE(encoded(*result, ResultFormat::Csv, options), "1.5;-27,71\r\na;\r\n");
        options.exact = true;
        VERIFY_CONTAINS(errorOf(writeResult(schema, result->pieces(), ResultFormat::Csv, options,
                                            [](std::string_view) { return Status::OK(); }, {})),
                        "decimal point");
    }

    void neutralizesFormulasAndNothingElse()
    {
        const QTemporaryDir scratch;
        const auto path = scratch.filePath("out.csv").toStdString();
        const auto storage = std::make_shared<Storage>();
        const auto result = resultOf({{"=1+1", "-1.5"},
                                      {"-2+3", Field()},
                                      {"@a,\"b\"", "0"},
                                      {"-5", "1"},
                                      {"", "2"},
                                      {Field(), "3"}});

        const ExportSummary safe =
            must(exportResult(storage, *result, path, ResultFormat::Csv, {}, {}));
        QCOMPARE(readFile(path), "'=name,n\r\n'=1+1,-1.50\r\n'-2+3,\r\n\"'@a,\"\"b\"\"\",0.00\r\n"
                                 "-5,1.00\r\n\"\",2.00\r\n,3.00\r\n");
        QCOMPARE(safe.neutralized, 4);
        QCOMPARE(safe.rows, 6);
        QCOMPARE(safe.bytes, std::ssize(readFile(path)));

        QCOMPARE(must(exportResult(storage, *result, path, ResultFormat::Csv,
                                   {';', false, true, true}, {}))
                     .neutralized,
                 0);
        QVERIFY(readFile(path).starts_with("\uFEFF\"=1+1\";-1.50\r\n\"-2+3\";\r\n"));
    }

    void encodesEachFormat()
    {
        const auto result = resultOf({{"東京\n", "1"}, {Field(), "-10"}});
        QCOMPARE(encoded(*result, ResultFormat::Tsv), "東京\n\t1.00\nNULL\t-10.00\n");
        QCOMPARE(encoded(*result, ResultFormat::Jsonl),
                 "{\"=name\":\"東京\\n\",\"n\":1.00}\n{\"=name\":null,\"n\":-10.00}\n");
        QCOMPARE(encoded(*result, ResultFormat::Table), "=name        n\n"
                                                        "------  ------\n"
                                                        "東京\\n    1.00\n"
                                                        "NULL    -10.00\n");
    }

    void refusesMoreThanTheClipboardTakes()
    {
        const std::string large(Clipping::maxBytes / 2, 'x');
        VERIFY_CONTAINS(errorOf(clipResult(*resultOf({{large, "1"}, {large, "2"}}), {}, {})),
                        "Export the rows to a file");
    }

    void givesNoFooterToPartOfAParquetFile()
    {
        Tally tally;
        const std::string large(40 << 20, 'x');
        Pieces rows = rowsOf({{large, "1"}}, tally);
        rows.emplace_back([]() -> Result<Batch> { return fail("the query broke"); });
        std::string bytes;
        const auto append = [&bytes](std::string_view part) {
            bytes += part;
            return Status::OK();
        };
        QCOMPARE(
            errorOf(writeResult(schema, rows, ResultFormat::Parquet, {}, append, {.threads = 1})),
            "the query broke");
        QVERIFY(bytes.starts_with("PAR1") && !bytes.ends_with("PAR1"));
    }

    void keepsTheOldFileUnlessTheNewOneIsWhole()
    {
        const QTemporaryDir scratch;
        const auto path = scratch.filePath("out.csv").toStdString();
        const auto storage = std::make_shared<Storage>();
        const auto result = resultOf({{"a", "1"}});
        writeFile(path, "old");

        std::stop_source stop;
        stop.request_stop();
        QVERIFY(exportResult(storage, *result, path, ResultFormat::Csv, {}, {stop.get_token()})
                    .status()
                    .IsCancelled());
        VERIFY_CONTAINS(errorOf(exportResult(std::make_shared<FailingDisk>(), *result, path,
                                             ResultFormat::Csv, {}, {})),
                        "disk full");
        const auto cut = resultOf({{"a", "2024-01-01 00:00:00.123456789"}},
                                  {schema[0], {"t", {TypeKind::Timestamp}}});
        VERIFY_CONTAINS(errorOf(exportResult(storage, *cut, path, ResultFormat::Csv, {}, {})),
                        "finer than a microsecond");
        VERIFY_CONTAINS(
            errorOf(exportResult(storage, *result, path + ".d/x.csv", ResultFormat::Csv, {}, {})),
            "no folder");

        QCOMPARE(readFile(path), "old");
        QCOMPARE(QDir(scratch.path()).entryList(QDir::Files | QDir::Hidden),
                 QStringList("out.csv"));
    }
};

REGISTER_TEST(ExportTest);
#include "ExportTest.moc"
