#include "core/base/Text.h"
#include "core/lessons/Classroom.h"
#include "core/lessons/Course.h"
#include "tests/support/Testing.h"

#include <QRegularExpression>

#include <algorithm>
#include <set>

using namespace bucketscope;
using namespace bucketscope::lessons;
using namespace bucketscope::testing;

namespace {

/// In the order that a student meets them on the page.
QString wordsOf(const Page& page)
{
    std::vector<std::string> parts = {page.text, page.question};
    for (const Page::Answer& answer : page.answers)
        parts.push_back(answer.value);
    // Only the feedback on the right answer is sure to be read, so only that may explain a term.
    for (const Page::Answer& answer : page.answers)
        parts.push_back(answer.feedback.isRight ? "" : withoutMarks(answer.feedback.text));
    parts.push_back(withoutMarks(page.otherwise));
    if (page.exercise == Exercise::Task)
        parts.push_back(page.outcome.feedback->text);
    else
        parts.push_back(page.rightAnswer().feedback.text);
    return QString::fromStdString(joined(parts, "\n"));
}

void checkPrediction(const Page& page)
{
    std::set<std::string> explanations;
    for (const Page::Answer& answer : page.answers)
        explanations.insert(answer.feedback.text);
    QVERIFY(page.answers.size() > 1);
    QCOMPARE(explanations.size(), page.answers.size());
    if (page.exercise != Exercise::Number)
        return;
    for (const Page::Answer& answer : page.answers) {
        const bool isRight = answer.value == page.rightAnswer().value;
        QCOMPARE(must(page.judgeNumber(answer.value)).isRight, isRight);
    }
    VERIFY_CONTAINS(QString::fromStdString(must(page.judgeNumber("987654")).text), "too high");
}

void checkStep(Classroom& classroom, size_t step, const Page& page)
{
    QVERIFY(!page.text.empty() && !page.pictures.empty() && !page.outcome.pictures.empty());
    const Outcome asGiven = must(classroom.run(step, page.script, {}));
    QCOMPARE(asGiven.note, "");
    if (page.exercise != Exercise::Task) {
        QCOMPARE(asGiven.summary, page.outcome.summary);
        checkPrediction(page);
        return;
    }
    QVERIFY(!asGiven.feedback->isRight);
    QVERIFY2(!asGiven.feedback->text.starts_with("That ran"), asGiven.feedback->text.c_str());
    QVERIFY(must(classroom.run(step, page.solution, {})).feedback->isRight);
}

} // namespace

class BuiltInLessonsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        Storage storage;
        m_course = must(readCourse(storage, absolutePath(testPath("../resources/lessons"))));
        QCOMPARE(m_course.size(), 10U);
        for (const CourseFile& file : m_course)
            QCOMPARE(file.problem, "");
    }

    /// The numbers were worked out by hand, or are real Hive's for the tutorials' tables.
    void walksEveryStep_data()
    {
        QTest::addColumn<int>("lesson");
        QTest::addColumn<QString>("answers");
        int lesson = 0;
        for (const char* answers :
             {"15 6 1 task 15 choice", "1 70 70 68 task choice", "2 384 12 1,152 task",
              "1 2 3 8 8 task", "70 choice choice 106 choice task", "2,280 7 2 1 task task",
              "28 2 4 choice task", "16 8 4 4 choice", "choice choice choice 36 task",
              "choice 5,760 task"}) {
            QTest::addRow("lesson %d", lesson + 1) << lesson << answers;
            ++lesson;
        }
    }

    void walksEveryStep()
    {
        QFETCH(int, lesson);
        QFETCH(QString, answers);
        Classroom classroom(m_course[lesson].lesson, 0);
        QStringList found;
        for (size_t step = 0; step < m_course[lesson].lesson->steps.size(); ++step) {
            const Page page = must(classroom.open(step, {}));
            checkStep(classroom, step, page);
            m_words += wordsOf(page) + '\n';
            m_pages.push_back(page);
            if (page.exercise == Exercise::Number)
                found << QString::fromStdString(page.rightAnswer().value);
            else
                found << (page.exercise == Exercise::Task ? "task" : "choice");
        }
        QCOMPARE(found.join(' '), answers);
    }

    void explainsEachWrongSolution_data()
    {
        QTest::addColumn<int>("lesson");
        QTest::addColumn<int>("step");
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("feedback");
        const auto row = [](int lesson, int step, const char* from, const char* to,
                            const char* feedback) {
            QTest::newRow(feedback) << lesson - 1 << step - 1 << from << to << feedback;
        };
        row(1, 4, "Tamil Nadu", "tamil nadu", "No folder has that name");
        row(1, 4, "Tamil Nadu", "Goa", "it returned none");
        row(2, 5, "FROM staff", "FROM staff LIMIT 9", "Keep all 106");
        row(3, 5, "PARTITIONED BY (month)", "", "Keep the partitions");
        row(3, 5, "INTO 4", "INTO 1", "Keep two or more buckets");
        row(4, 6, "OUT OF 4", "OUT OF 2", "That gave 16 customers");
        row(5, 6, "rand(7)", "id", "just the first rows");
        row(5, 6, "rand(7)", "id DESC", "in a fixed order");
        row(5, 6, "rand(7)", "salary", "the later ones had no chance");
        row(5, 6, "rand(7)", "country", "Sort by `rand()`");
        row(5, 6, "employees", "employees TABLESAMPLE(BUCKET 1 OUT OF 3)", "Only 1 of the 3 files");
        row(5, 6, "rand(7)", "country DESC, rand(7)", "`rand()` alone");
        row(5, 6, "employees", "employees WHERE id < 60", "left out before the draw");
        row(5, 6, "employees", "employees TABLESAMPLE(BUCKET 1 OUT OF 2 ON id)", "Put all 106");
        row(5, 6, "employees", "(SELECT * FROM employees ORDER BY id LIMIT 50) few", "one `LIMIT`");
        row(5, 6, "LIMIT 20", "LIMIT 19", "That gave 19 rows");
        row(6, 5, "INTO 7", "INTO 12", "9 of 12 buckets are empty");
        row(7, 5, "INTO 4", "INTO 3", "must be a multiple");
        row(9, 5, "rewritten", "elsewhere", "cannot judge");
        row(10, 3, "(customer_id)", "(order_id)", "The search reads 9,600");
        row(10, 3, "INTO 8", "INTO 40", "There are 480 files");
        row(10, 3, "FROM orders", "FROM orders WHERE month = 1", "each of the 9,600 orders");
    }

    void explainsEachWrongSolution()
    {
        QFETCH(int, lesson);
        QFETCH(int, step);
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, feedback);
        Classroom classroom(m_course[lesson].lesson, 0);
        const QString script =
            QString::fromStdString(must(classroom.open(step, {})).solution).replace(from, to);
        const Feedback judged = *must(classroom.run(step, script.toStdString(), {})).feedback;
        QVERIFY(!judged.isRight);
        VERIFY_CONTAINS(QString::fromStdString(judged.text), feedback);
    }

    /// Each variant's checks hold and its solutions pass, or there is no key.
    void worksInOtherVariants()
    {
        const QByteArray wanted = qgetenv("BUCKETSCOPE_VARIANTS");
        const auto variants = must(parseVariants(wanted.isEmpty() ? "1-2" : wanted.toStdString()));
        const QString key = QString::fromStdString(must(answerKey(m_course, variants, {})));
        QCOMPARE(key.count("10.3 Design the layout"), std::ssize(variants));
        QVERIFY(!key.contains('{'));
    }

    /// Follows the walk.
    void explainsEachTermWhereItFirstComes()
    {
        QString words = m_words;
        words.remove(QRegularExpression("`[^`]*`"));
        for (const QString term :
             {"Hive",   "partition",  "prun",   "NULL",      "default partition",
              "bucket", "key",        "hash",   "modulo",    "even share",
              "append", "compaction", "sampl",  "full scan", "block",
              "seed",   "bias",       "worker", "skew",      "hot key",
              "join",   "shuffle",    "Delta",  "Z-order",   "engine",
              "Spark",  "hive1",      "hive2",  "Parquet",   "workload"}) {
            const qsizetype first = words.indexOf(
                QRegularExpression("\\b" + term, QRegularExpression::CaseInsensitiveOption));
            QVERIFY2(first >= 0 && words.first(first).count("**") % 2 == 1,
                     qPrintable(term + " in: " + words.mid(first - 40, 80)));
        }
    }

    /// Follows the walk. A student brings only SELECT and WHERE.
    void explainsEachClauseWhereItFirstComes()
    {
        for (const char* clause :
             {"CREATE TABLE",  "PARTITIONED BY", "INSERT",   "VALUES", "CLUSTERED BY", "GROUP BY",
              "SET ",          "TABLESAMPLE",    "PERCENT",  "ROWS",   "rand(",        "UNION ALL",
              "LIMIT",         "CAST",           "JOIN",     "USING",  "OPTIMIZE",     "DISTINCT",
              "TBLPROPERTIES", "USING PARQUET",  "bucket_id"}) {
            const auto first = std::ranges::find_if(m_pages, [=](const Page& page) {
                return page.script.find(clause) != std::string::npos;
            });
            QVERIFY2(first != m_pages.end(), clause);
            VERIFY_CONTAINS(QString::fromStdString(first->text), clause);
        }
    }

private:
    Course m_course;
    std::vector<Page> m_pages;
    /// All that the walk has read.
    QString m_words;
};

REGISTER_TEST(BuiltInLessonsTest);
#include "BuiltInLessonsTest.moc"
