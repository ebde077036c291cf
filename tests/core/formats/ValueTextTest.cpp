#include "core/formats/ValueText.h"

#include "core/formats/ParseValue.h"
#include "core/formats/PrintValue.h"
#include "tests/core/formats/Files.h"

#include <arrow/record_batch.h>

#include <QDateTime>
#include <QTimeZone>

#include <bit>

using namespace bucketscope;
using namespace bucketscope::testing;
using namespace bucketscope::testing::files;

class ValueTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsFieldsAsHiveDoes()
    {
        const auto expected =
            QString::fromStdString(readFile(testPath("conformance/cases/text-values.tsv")))
                .replace('\t', '|');
        const Properties pipes = {{"field.delim", "|"}};
        const auto numbers = tableOf(
            FileFormat::Text,
            "id:int,raw:string,a:tinyint,b:smallint,c:int,d:bigint,e:double,f:decimal(7,2)", pipes);
        VERIFY_CONTAINS(QString(expected).remove('[').remove(']'),
                        "\n" + rowsIn(testPath("conformance/data/numbers.txt"), numbers) + "--");
        const auto flags = tableOf(FileFormat::Text, "id:int,b:boolean,d:date,t:timestamp", pipes);
        QCOMPARE(rowsIn(testPath("conformance/data/flags_dates.txt"), flags),
                 expected.section("TIMESTAMP\n", -1));
    }

    void countsBadValuesAndCutTimestamps()
    {
        const ArrayPtr texts =
            batchOf(tableOf(FileFormat::Text, "s:string"),
                    "[[\"\"], [null], [\"soon\"], [\"1969-12-31 23:59:59.999999999\"]]")
                ->column(0);
        Tally tally;
        const auto table = tableOf(FileFormat::Text, "t:timestamp");
        const ArrayPtr parsed = must(parseValues(texts, table.columns[0].type, tally));
        QCOMPARE(printed(table, {makeBatch({parsed}, 4)}),
                 "NULL\nNULL\nNULL\n1969-12-31 23:59:59.999999\n");
        QCOMPARE(tally.nullified.load(), 1);
        QCOMPARE(tally.cutTimestamps.load(), 1);
    }

    void keepsToTheEdgesOfEachType()
    {
        QCOMPARE(parse::integer("-9223372036854775808"), std::numeric_limits<int64_t>::min());
        QCOMPARE(parse::integer<int8_t>("000000000000000000000000127.9"), 127);
        QCOMPARE(parse::float64("-1e999"), -std::numeric_limits<double>::infinity());
        QCOMPARE(parse::float64("1e-999"), 0.0);
        QCOMPARE(parse::float32("2.5f"), 2.5F);
        QVERIFY(!parse::float64("inf") && !parse::float64("1e") && !parse::float64("--1"));
        QVERIFY(parse::decimal("-0.005", 3, 2) == -1 && parse::decimal("5e-999999", 3, 2) == 0);
        QVERIFY(parse::decimal("0e999999999", 3, 2) == 0 && !parse::decimal("1e999999999", 38, 0));
        QVERIFY(parse::decimal(std::string(38, '9'), 38, 0) == digits::powersOfTen[38] - 1);
        QVERIFY(!parse::decimal(std::string(38, '9') + ".5", 38, 0));
        QCOMPARE(parse::date("2023-02-30"), parse::date("2023-03-02"));
        QVERIFY(!parse::date("2023-02-30", parse::Overflow::Refuse));
    }

    void readsShortNumbersAsTheGeneralParsersDo()
    {
        auto random = seeded(2);
        constexpr std::string_view alphabet = "01234567890123456789..-/:\xFF";
        for (int i = 0; i < 100'000; ++i) {
            std::string text(1 + random() % 10, ' ');
            for (char& c : text)
                c = alphabet[random() % alphabet.size()];
            QVERIFY2(parse::integer(text) == parse::detail::anyInteger(text) &&
                         parse::float64(text) == parse::detail::anyDouble(text) &&
                         parse::decimal(text, 7, 2) == parse::detail::anyDecimal(text, 7, 2),
                     text.c_str());
        }
    }

    void printsDoublesAsJavaDoes()
    {
        for (const char* text : {"0.0", "-0.0", "0.001", "9.99E-4", "9999999.0", "1.0E7", "0.1",
                                 "0.30000000000000004", "1.7976931348623157E308", "4.9E-324"})
            QCOMPARE(print::text(print::float64, *parse::float64(text)), text);
        for (const char* text : {"0.1", "100.0", "1.4E-45", "3.4028235E38", "NaN"})
            QCOMPARE(print::text(print::float32, *parse::float32(text)), text);
    }

    void printsNumbersAtEachChangeOfLength()
    {
        QCOMPARE(print::text(print::integer, INT64_MIN), "-9223372036854775808");
        for (int64_t power = 1; power < INT64_MAX / 10; power *= 10) {
            for (const int64_t value : {power - 1, power, -power})
                QCOMPARE(print::text(print::integer, value), std::to_string(value));
        }
        QCOMPARE(print::text(print::decimal, 1'000'000'000'000'000'007, 18),
                 "1.000000000000000007");
        QCOMPARE(print::text(print::date, 2'932'897), "10000-01-01");
    }

    void agreesWithQtOnRandomValues()
    {
        auto random = seeded(7);
        for (int i = 0; i < 5000; ++i) {
            const double number = i % 2 == 0 ? std::bit_cast<double>(random() >> 2)
                                             : static_cast<double>(random() % 100'000'000) / 1000;
            const std::string text = print::text(print::float64, number);
            QVERIFY2(QByteArray(text).toDouble() == number && parse::float64(text) == number,
                     text.c_str());

            const auto whole = static_cast<int64_t>(random()) >> i % 64;
            QCOMPARE(print::text(print::integer, whole), std::to_string(whole));

            const auto seconds = static_cast<int64_t>(random() % 315'000'000'000) - 62'000'000'000;
            const std::string moment = QDateTime::fromSecsSinceEpoch(seconds, QTimeZone::UTC)
                                           .toString("yyyy-MM-dd HH:mm:ss")
                                           .toStdString();
            QCOMPARE(print::text(print::timestamp, seconds * 1'000'000), moment);
            QCOMPARE(parse::timestamp(moment)->micros, seconds * 1'000'000);

            const QByteArray bytes(reinterpret_cast<const char*>(&number), i % 9);
            QCOMPARE(parse::base64(bytes.toBase64().toStdString()), bytes.toStdString());
        }
    }
};

REGISTER_TEST(ValueTextTest);
#include "ValueTextTest.moc"
