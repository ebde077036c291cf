#include "core/lessons/Classroom.h"
#include "core/lessons/FencedStorage.h"
#include "core/lessons/Gradebook.h"
#include "tests/support/Testing.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTemporaryDir>

using namespace bucketscope;
using namespace bucketscope::lessons;
using namespace bucketscope::testing;
using namespace std::string_literals;

namespace {

const std::string example = R"(lesson: Tiny
let count: one_of(3 | 5 | 7)
setup:
    CREATE TABLE t CLUSTERED BY (n) INTO {count} BUCKETS
    AS SELECT n FROM numbers WHERE n < 30;

step: Count
text: A **bucket** is
    a file.

    Truly.
run: SELECT * FROM t WHERE n = 1;
let files: files(t)
show: files(t, n)
ask: How many files?
answer: {files}
    One for each.
wrong: 30
    Those are rows.
otherwise: Not {guess}.
)";

std::shared_ptr<const Lesson> lessonOf(const std::string& text)
{
    return std::make_shared<const Lesson>(must(parseLesson(text)));
}

/// Whether it is found in reading the file or in running it.
QString mistakeIn(const std::string& text)
{
    return errorOf(answerKey({CourseFile::of("a.lesson", text)}, {0}, {}));
}

} // namespace

class LessonFormatTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void fillsAndJudges()
    {
        Classroom classroom(lessonOf(example), 0);
        const Page page = must(classroom.open(0, {}));
        QCOMPARE(page.text, "A **bucket** is a file.\nTruly.");
        QVERIFY(must(page.judgeNumber(" 3.0 ")).isRight);
        QCOMPARE(must(page.judgeNumber("30")).text, "Those are rows.");
        QCOMPARE(must(page.judgeNumber("1,000")).text, "That is too high. Not 1,000.");
        QCOMPARE(must(page.judgeNumber("2")).text, "That is too low. Not 2.");
        for (const char* typed : {"", "three", "0,3", "nan"})
            VERIFY_CONTAINS(errorOf(page.judgeNumber(typed)), "Type a number");
    }

    void readsWindowsFiles()
    {
        const QString text = QString::fromStdString(example).replace('\n', "\r\n");
        QCOMPARE(mistakeIn("\xEF\xBB\xBF" + text.toStdString()), "no error");
    }

    void namesTheLineOfAMistake_data()
    {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* from, const char* to, const char* message) {
            QTest::newRow(message) << from << to << message;
        };
        row("lesson: Tiny", "about: Tiny", "Line 1: A lesson starts with");
        row("ask:", "aks:", "Line 15: 'aks' is not a key that can stand here. Did you mean ask?");
        row("    a file.", "a file.", "Line 9: This line has no 'key:'");
        row("{files}", "{file}", "Line 16: {file} has no value here");
        row("files(t)", "fils(t)", "Line 13: There is no measure named 'fils'");
        row("files(t, n)", "files(t, n", "Line 14: Write this as files(...)");
        row("let files", "let count", "Line 13: {count} already has a value");
        row("otherwise: Not {guess}.", "", "Line 7: A step has 'otherwise' exactly when");
        row("wrong: 30", "answer: 30", "Line 7: A step with 'ask' has exactly one");
        row("    Those are rows.", "", "Line 18: 'wrong' takes its value on this line");
        row("FROM numbers", "FROM numerals", "Line 5: There is no table");
        row("wrong: 30", "wrong: many", "Line 18: A number is needed here");
        row("files(t, n)", "files(t)", "Line 14: Write (table, column) here");
        row("show: files(t, n)", "check: {files} = 4", "Line 14: This check is false: 3 = 4");
        row("files(t)", "files_read(DROP TABLE t)", "Line 13: Only SELECT and SET");
    }

    void namesTheLineOfAMistake()
    {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, message);
        const QString text = QString::fromStdString(example).replace(from, to);
        VERIFY_CONTAINS(mistakeIn(text.toStdString()), message);
        VERIFY_CONTAINS(mistakeIn(text.toStdString()), "a.lesson");
    }

    void givesALineForAnyDamage()
    {
        QRandomGenerator random(8);
        for (int round = 0; round < 3000; ++round) {
            std::string text = example;
            text.erase(random.bounded(400) % text.size(), random.bounded(30));
            text[random.bounded(400) % text.size()] = "{}():\n #|\xff"[random.bounded(10)];
            const Result<Lesson> lesson = parseLesson(text);
            QVERIFY2(lesson.ok() || errorOf(lesson).startsWith("Line "), text.c_str());
        }
        VERIFY_CONTAINS(errorOf(parseLesson(std::string(maxLessonBytes + 1, '\n'))), "at most");
    }

    void keepsAValueOneString()
    {
        const Values values = {{"a", "it's"}, {"n", "12345"}};
        QCOMPARE(must(fillCode("'{a}' {n} ${n} {2} {", values)), R"('it\'s' 12345 ${n} {2} {)");
        QCOMPARE(must(fillProse("'{a}' {n}", values)), "'it's' 12,345");
        QCOMPARE(must(fillProse("{n} `id = {n}` {n} ` {n}", {{"n", "2025"}})),
                 "2,025 `id = 2025` 2,025 ` 2,025");
    }

    void touchesOnlyItsOwnWarehouse()
    {
        const QTemporaryDir outside;
        const std::string path = outside.path().toStdString();
        writeFile(path + "/secret", "1\n");
        Classroom classroom(lessonOf(example), 0);
        for (const std::string& script : {
                 "LOAD DATA LOCAL INPATH '" + path + "/secret' INTO TABLE t",
                 "CREATE EXTERNAL TABLE e (a INT) LOCATION '" + path + "'",
                 "CREATE TABLE e LIKE t LOCATION '" + path + "/new'",
                 "CREATE TABLE e (a INT) USING csv OPTIONS (path '" + path + "'); SELECT * FROM e",
                 "CREATE TABLE p (a INT) PARTITIONED BY (b INT);"
                 "ALTER TABLE p ADD PARTITION (b = 1) LOCATION '" +
                     path + "'",
                 "SET hivevar:x=LOCATION '" + path + "'; CREATE EXTERNAL TABLE e (a INT) ${x}",
                 "SELECT * FROM delta.`" + path + "`",
                 "ALTER TABLE t RENAME TO `../../moved`"s,
                 "CREATE DATABASE `../up`"s,
             })
            QVERIFY2(!classroom.run(0, script, {}).ok(), script.c_str());
        QCOMPARE(QDir(outside.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
                 QStringList("secret"));
    }

    void fencesStorage()
    {
        const QTemporaryDir top;
        const std::string inside = top.filePath("in").toStdString();
        writeFile(inside + "side", "kept");
        FencedStorage storage(inside, 1);
        must(storage.makeFolder(inside));
        must(storage.writeText(inside + "/a", "text"));
        VERIFY_CONTAINS(errorOf(storage.writeText(inside + "/b", "text")), "at most 1 file");
        for (const std::string& path : {inside + "side", inside + "/../inside"}) {
            VERIFY_CONTAINS(errorOf(storage.readText(path)), "outside");
            VERIFY_CONTAINS(errorOf(storage.remove(path)), "outside");
            VERIFY_CONTAINS(errorOf(storage.rename(inside + "/a", path)), "outside");
        }
        QCOMPARE(readFile(inside + "side"), "kept");
    }

    void cannotFillTheDisk()
    {
        Classroom classroom(lessonOf(example), 0);
        const std::string wide = "SELECT space(1000 + a.n % 2) AS s FROM numbers a CROSS JOIN t";
        for (const std::string& script : {"CREATE TABLE big AS " + wide, wide + " CROSS JOIN t u"})
            VERIFY_CONTAINS(errorOf(classroom.run(0, script, {})), "may write at most 256");
        QCOMPARE(must(classroom.open(0, {})).rightAnswer().value, "3");
    }

    void startsEachRunAfresh()
    {
        QString folder;
        {
            Classroom classroom(lessonOf(example), 0);
            folder = QString::fromStdString(classroom.folder());
            VERIFY_CONTAINS(QString::fromStdString(must(classroom.run(0, "DROP TABLE t", {})).note),
                            "cannot draw");
            QVERIFY(!classroom.run(0, "TRUNCATE TABLE t; SELECT nothing", {}).ok());
            QCOMPARE(must(classroom.run(0, "SELECT count(*) AS c FROM t", {})).summary, "c = 30");
            QVERIFY(QDir(folder).removeRecursively());
            QCOMPARE(must(classroom.reset(0, {})).rightAnswer().value, "3");
        }
        QVERIFY(!QDir(folder).exists());
    }

    void givesEachVariantItsKey()
    {
        const Course course = {CourseFile::of("a.lesson", example)};
        const std::vector<int> variants = must(parseVariants("0, 2 - 9"));
        QCOMPARE(variants.size(), 9U);
        const std::string key = must(answerKey(course, variants, {}));
        QCOMPARE(must(answerKey(course, variants, {})), key);
        for (const char* answer : {"Answer    3", "Answer    5", "Answer    7"})
            VERIFY_CONTAINS(QString::fromStdString(key), answer);
        VERIFY_CONTAINS(QString::fromStdString(key), "SQL       SELECT * FROM t WHERE n = 1;");
        for (const char* text : {"", "-1", "5-2", "0-9999", "x", "1,"})
            VERIFY_CONTAINS(errorOf(parseVariants(text)), "such as 3 or 1-30");
    }

    void keepsMarks()
    {
        Gradebook book;
        book.recordTry({0, "Tiny", "Count"}, false);
        book.recordTry({0, "Tiny", "Count"}, true, 90);
        book.recordTry({0, "Tiny", "Count"}, true, 95);
        book.recordTry({0, "Tiny", "Count"}, false);
        book.recordShown({4, "Tiny", "Count"});
        book.recordTry({4, "Tiny", "Count"}, true, 100);
        QCOMPARE(Gradebook::fromJson(book.toJson()).toCsv({CourseFile::of("a", example)}, 1, "=A"),
                 "student,variant,lesson,step,result,tries,score\r\n"
                 "\"'=A\",0,\"Tiny\",\"Count\",solved,2,95\r\n"
                 "\"'=A\",1,\"Tiny\",\"Count\",not tried,0,\r\n"
                 "\"'=A\",4,\"Tiny\",\"Count\",answer shown,0,\r\n");
        QCOMPARE(Gradebook::fromJson("[{\"place\": 3}]").toJson(), "[]");
    }
};

REGISTER_TEST(LessonFormatTest);
#include "LessonFormatTest.moc"
