#include "core/sql/Parser.h"
#include "tests/core/query/functions/SampleTable.h"
#include "tests/support/Testing.h"

#include <arrow/record_batch.h>

using namespace bucketscope;
using namespace bucketscope::testing;

/// The cases in data/expressions. All but departures.tsv hold what real Hive answered.
class RecordedAnswersTest : public QObject {
    Q_OBJECT

    static QStringList linesOf(const std::string& file)
    {
        return QString::fromStdString(readFile(testPath("data/expressions/" + file)))
            .split('\n', Qt::SkipEmptyParts);
    }

    static void addCases(std::initializer_list<const char*> files)
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("type");
        QTest::addColumn<QStringList>("expected");
        for (const char* file : files) {
            for (const QString& line : linesOf(file)) {
                const QStringList fields = line.split('\t');
                if (!line.startsWith("--"))
                    QTest::newRow(qPrintable(fields[0]))
                        << fields[0] << fields.value(1) << fields.mid(2);
            }
        }
    }

    const SampleTable& table() const { return *m_table; }

    std::optional<SampleTable> m_table;

private Q_SLOTS:
    void initTestCase() { m_table = SampleTable::parse(linesOf("rows.txt")); }

    void expressions_data()
    {
        addCases({"operators.tsv", "text.tsv", "numbers.tsv", "dates.tsv", "departures.tsv"});
    }

    void expressions()
    {
        QFETCH(QString, text);
        QFETCH(QString, type);
        QFETCH(QStringList, expected);
        const sql::Expr expr = must(sql::parseExpression(text.toStdString()));
        const Result<QStringList> answers = table().answers(text.toStdString());
        if (type == "refused") {
            QVERIFY(answers.status().IsInvalid());
            return;
        }
        if (expected.size() == 1)
            expected = QStringList(table().rows->num_rows(), expected[0]);
        QCOMPARE(must(answers).join('|'), expected.join('|'));
        const ExpressionPtr bound = must(table().bind(expr));
        QCOMPARE(QString::fromStdString(bound->type.name()), type);

        Tally tally;
        const ArrayPtr tail =
            must(evaluate(*bound, table().rows->Slice(1), tally, {.firstRow = 1}));
        QCOMPARE(printed(tail, bound->type), expected.mid(1));

        // Here Hive types a constant by its value, so a constant and a column may differ.
        static const QRegularExpression typedByValue(R"(\b(de|big|fl|rand)\b|\d\.\d|^c\b|^bi = ')");
        for (int row = 0; row < expected.size() && !text.contains(typedByValue); ++row) {
            const ExpressionPtr folded = must(table().bind(expr, row));
            const ArrayPtr value = must(evaluate(*folded, makeBatch({}, 2), tally));
            QCOMPARE(printed(value, folded->type), QStringList(2, expected[row]));
        }
    }

    void aggregates_data() { addCases({"aggregates.tsv"}); }

    void aggregates()
    {
        QFETCH(QString, text);
        QFETCH(QString, type);
        QFETCH(QStringList, expected);
        const AggregateCall call = must(table().bindAggregate(text.toStdString()));
        QCOMPARE(QString::fromStdString(call.type.name()), type);
        const auto accumulator = call.makeAccumulator();
        accumulator->grow(1);
        table().feed(*accumulator, call, 0, {0, 0});
        table().feed(*accumulator, call, 2, {0, 0, 0, 0});
        QCOMPARE(printed(must(accumulator->finish()), call.type), expected);
    }
};

REGISTER_TEST(RecordedAnswersTest);
#include "RecordedAnswersTest.moc"
