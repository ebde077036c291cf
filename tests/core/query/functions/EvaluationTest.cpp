#include "tests/core/query/functions/SampleTable.h"
#include "tests/support/Testing.h"

#include <arrow/record_batch.h>

using namespace bucketscope;
using namespace bucketscope::testing;

class EvaluationTest : public QObject {
    Q_OBJECT

    static SampleTable mixed()
    {
        return SampleTable::parse({"t tinyint|d decimal(8,2)|day date|s string|v varchar(3)",
                                   "1|1.5|2024-01-01|12|a", "2|2.5|2024-01-02|x|b",
                                   "3|3.5|2024-01-03||c", "\\N|\\N|\\N|\\N|\\N"});
    }

    static int64_t nullified(const char* text)
    {
        const SampleTable table = mixed();
        Tally tally;
        must(evaluate(*must(table.bind(text)), table.rows, tally));
        return tally.nullified;
    }

    static QStringList drawn(const Expression& random, int rows, RowPosition position)
    {
        Tally tally;
        return printed(must(evaluate(random, makeBatch({}, rows), tally, position)), random.type);
    }

private Q_SLOTS:
    void foldsConstantsButNotRand()
    {
        QVERIFY(must(mixed().bind("upper(concat('a', 1 + 2))"))->isConstant());
        QVERIFY(must(mixed().bind("date '2024-01-31' + interval '1' month"))->isConstant());
        QVERIFY(!must(mixed().bind("rand(1) + 1"))->deterministic);
    }

    void leavesAComparedColumnBareForPruning()
    {
        for (const char* text : {"t = 2", "t in (1, 2, '3')", "t = '2'", "d between 1 and 2.5",
                                 "day < '2024-01-02'", "v = 'a'"}) {
            const ExpressionPtr test = must(mixed().bind(text));
            QVERIFY2(test->arguments[0]->isColumn(), text);
            QVERIFY(test->arguments[1]->type == test->arguments[0]->type);
        }
        QVERIFY(must(mixed().bind("t = 257"))->arguments[0]->isCall("cast"));
    }

    void countsWhatCastsLose()
    {
        QCOMPARE(nullified("cast(s as int)"), 1);
        QCOMPARE(nullified("cast(s as date)"), 2);
        QCOMPARE(nullified("cast(d * 4 as decimal(1,0))"), 2);
        QCOMPARE(nullified("cast('x' as int)"), 4);
        QCOMPARE(nullified("if(s = '12', cast(s as int), 0)"), 0);
        QCOMPARE(nullified("case t when 2 then 0 else cast(s as int) end"), 0);

        Tally tally;
        must(evaluate(*must(mixed().bind("timestamp '2024-01-01 00:00:00.123456789'")),
                      makeBatch({}, 1), tally));
        QCOMPARE(tally.cutTimestamps.load(), 1);
    }

    void randDoesNotDependOnBatches()
    {
        const ExpressionPtr random = must(mixed().bind("rand(7)"));
        for (const uint64_t piece : {0, 3})
            QCOMPARE(drawn(*random, 5, {piece, 995}), drawn(*random, 1000, {piece, 0}).mid(995));
        QVERIFY(drawn(*random, 5, {1, 0}) != drawn(*random, 5, {2, 0}));
        QVERIFY(drawn(*must(mixed().bind("rand()")), 5, {}) !=
                drawn(*must(mixed().bind("rand()")), 5, {}));
    }

    void findsValuesAmongThousandsOfCandidates()
    {
        QStringList thirds;
        for (int id = 0; id < 15'000; id += 3)
            thirds << QString::number(id);
        const SampleTable table = SampleTable::counting(15'000);
        QCOMPARE(must(table.answers(("id in (" + thirds.join(',') + ")").toStdString())),
                 must(table.answers("id % 3 = 0")));
    }

    void namesBucketsUnderEachScheme()
    {
        const SampleTable table = SampleTable::counting(1);
        QCOMPARE(must(table.answers("bucket_hash('hive1', 'abc')"))[0], "96354");
        QCOMPARE(must(table.answers("bucket_hash('spark', id + 1)"))[0], "-559580957");
        QCOMPARE(must(table.answers("bucket_id('spark', 10, id + 1)"))[0], "3");
        QCOMPARE(must(table.answers("bucket_id('hive1', 10, id - 1)"))[0], "7");
    }

    void explainsMistakes_data()
    {
        QTest::addColumn<QString>("message");
        QTest::newRow("subsrt(s, 1)") << "Did you mean substr?";
        QTest::newRow("substr(s)") << "Write substr(text, start[, length])";
        QTest::newRow("size(t)") << "takes an array or a map, not (tinyint)";
        QTest::newRow("sum(t)") << "cannot be used here";
        QTest::newRow("day = 1") << "date cannot be compared";
        QTest::newRow("date '2024-13-45'") << "not a valid date";
        QTest::newRow("t + interval '1' day") << "added to a date";
        QTest::newRow("interval '1' day") << "added to a date";
        QTest::newRow("named_struct('city', s).ctiy") << "Did you mean city?";
        QTest::newRow("round(d, t)") << "needs a constant";
        QTest::newRow("bucket_id('hive1', 0, t)") << "from 1 to";
        QTest::newRow("bucket_hash('hive2', array(t))") << "array<tinyint>";
        QTest::newRow("from_utc_timestamp(day, 'Mars/Olympus')") << "no time zone";
        QTest::newRow("repeat(s, 9000000000000000000)") << "more than 64";
        QTest::newRow("space(2147483647)") << "more than 64";
        QTest::newRow("lpad(s, 2000000000, 'x')") << "more than 64";
        QTest::newRow("printf('%2000000000s', s)") << "more than 64";
        QTest::newRow("get_json_object(repeat('[', 100000), '$')") << "nested at most";
        QTest::newRow("repeat('a', 50) rlike '(a+)+b'") << "too many ways";
    }

    void explainsMistakes()
    {
        QFETCH(QString, message);
        VERIFY_CONTAINS(errorOf(mixed().answers(QTest::currentDataTag())), message);
    }

    /// Whatever binds must give a sound array of its declared type, or a plain refusal.
    void everyFunctionTakesEveryType()
    {
        SampleTable table = mixed();
        Expressions values;
        for (const char* text : {"t", "d", "day", "s", "NULL", "t > 1", "array(s)", "2", "'a'"})
            values.push_back(must(table.bind(text)));
        Tally tally;
        int bound = 0;
        const auto attempt = [&](const std::string& name, const Expressions& arguments) {
            const Result<ExpressionPtr> call = makeCall(name, arguments);
            const Result<ArrayPtr> result =
                call.ok() ? evaluate(**call, table.rows, tally) : call.status();
            QVERIFY2(result.ok() || result.status().IsInvalid(),
                     (name + ": " + result.status().ToString()).c_str());
            if (!result.ok())
                return;
            QCOMPARE(printed(*result, (*call)->type).size(), 4);
            ++bound;
        };
        for (const FunctionInfo& function : allFunctions()) {
            attempt(function.name, {});
            for (const ExpressionPtr& a : values) {
                attempt(function.name, {a});
                for (const ExpressionPtr& b : values) {
                    attempt(function.name, {a, b});
                    attempt(function.name, {a, b, b});
                }
            }
        }
        QVERIFY(bound > 3000);
    }
};

REGISTER_TEST(EvaluationTest);
#include "EvaluationTest.moc"
