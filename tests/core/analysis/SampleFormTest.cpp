#include "core/analysis/SampleForm.h"

#include "core/formats/ValueText.h"
#include "core/query/Session.h"
#include "core/sql/Printer.h"
#include "tests/support/Testing.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <QTemporaryDir>

using namespace bucketscope;
using namespace bucketscope::testing;
using Method = SampleForm::Method;
using Test = SampleForm::Condition::Test;

class SampleFormTest : public QObject {
    Q_OBJECT

    Result<std::vector<sql::Statement>> statementsOf(const SampleForm& form)
    {
        const TableName name{"default", "t"};
        return sampleStatements(form, name,
                                *must(m_warehouse->openTable(name, {})).snapshot->definition);
    }

    /// Runs the HiveQL that the form shows, as one who copied it would.
    QList<int> idsOf(const SampleForm& form)
    {
        std::string script;
        for (const sql::Statement& statement : must(statementsOf(form)))
            script += sql::print(statement) + ";\n";
        ResultSetPtr rows;
        must(Session(*m_warehouse).runScript(script, {}, [&](const StatementResult& result) {
            rows = result.rows;
            return Status::OK();
        }));
        QList<int> ids;
        if (rows->rowCount() == 0)
            return ids;
        const ArrayPtr texts =
            must(formatValues(must(rows->rows(0, 1000))->column(0), {TypeKind::Int}));
        for (const auto text : static_cast<const arrow::StringArray&>(*texts))
            ids << std::stoi(std::string(*text));
        return ids;
    }

    QList<int> idsWhere(const SampleForm::Condition& condition)
    {
        return idsOf({.key = {"id"}, .conditions = {condition}, .order = SortColumn{"id"}});
    }

    QTemporaryDir m_folder;
    std::optional<Warehouse> m_warehouse;

private Q_SLOTS:
    void initTestCase()
    {
        m_warehouse =
            must(Warehouse::open(std::make_shared<Storage>(), m_folder.path().toStdString()));
        std::string script =
            "CREATE TABLE t (id INT, `from` STRING, f FLOAT, day DATE, ok BOOLEAN) "
            "CLUSTERED BY (id) INTO 4 BUCKETS; INSERT INTO t VALUES "
            "(0, \"x' OR '1'='1\", 1.1, '2025-01-31', true), (1, '50%', 2, NULL, false)";
        for (int id = 2; id < 200; ++id)
            script += fmt::format(", ({0}, 'row {0}', 3, '2024-01-01', false)", id);
        must(Session(*m_warehouse).runScript(script, {}));
    }

    void takesABucket()
    {
        const SampleForm form{
            .bucket = 3, .outOf = 8, .key = {"id"}, .order = SortColumn{"id", true}, .limit = 3};
        QCOMPARE(idsOf(form), QList({194, 186, 178}));
    }

    void sortingNeverChangesABlockSample()
    {
        for (const Method method : {Method::Percent, Method::Bytes, Method::FirstRows}) {
            for (const bool wholeBlocks : {false, true}) {
                SampleForm form{
                    .method = method, .percent = 10, .amount = 90, .wholeBlocks = wholeBlocks};
                QList<int> drawn = idsOf(form);
                QVERIFY(!drawn.isEmpty() && drawn.size() < 200);
                std::sort(drawn.begin(), drawn.end());
                form.order = SortColumn{"id"};
                QCOMPARE(idsOf(form), drawn);
            }
        }
    }

    void drawsAtRandomAmongMatchesAndSortsAfterwards()
    {
        const QList<int> ids = idsOf({.method = Method::RandomRows,
                                      .amount = 20,
                                      .columns = {"id"},
                                      .conditions = {{"id", Test::AtLeast, "100"}},
                                      .order = SortColumn{"id"}});
        QCOMPARE(ids.size(), 20);
        QVERIFY(std::is_sorted(ids.begin(), ids.end()));
        QVERIFY(ids.front() >= 100 && ids.back() > 119);
        const auto share = idsOf({.method = Method::RandomShare, .outOf = 2}).size();
        QVERIFY(share > 50 && share < 150);
    }

    void ordersByAColumnThatIsNotShown()
    {
        QCOMPARE(idsOf({.key = {"id"}, .columns = {"id"}, .order = SortColumn{"f"}, .limit = 2}),
                 QList({0, 1}));
    }

    void readsValuesAsTheirColumnsType()
    {
        QCOMPARE(idsWhere({"from", Test::Equal, "x' OR '1'='1"}), QList({0}));
        QCOMPARE(idsWhere({"from", Test::Contains, "%"}), QList({1}));
        QCOMPARE(idsWhere({"f", Test::Equal, "1.1"}), QList({0}));
        QCOMPARE(idsWhere({"id", Test::Less, " 1.5"}), QList({0, 1}));
        QCOMPARE(idsWhere({"id", Test::AtMost, "-1"}), QList<int>());
        QCOMPARE(idsWhere({"day", Test::Greater, "2025-01-01"}), QList({0}));
        QCOMPARE(idsWhere({"day", Test::IsNull}), QList({1}));
        QCOMPARE(idsWhere({"ok", Test::Equal, "TRUE"}), QList({0}));
    }

    void refusesAValueThatWouldQuietlyMatchNothing()
    {
        for (const auto& [column, value] :
             {std::pair("id", "1 OR 1=1"), std::pair("id", ""), std::pair("f", "nan"),
              std::pair("day", "31/01/2025"), std::pair("ok", "yes")}) {
            const SampleForm form{.key = {"id"}, .conditions = {{column, Test::Equal, value}}};
            VERIFY_CONTAINS(errorOf(statementsOf(form)),
                            QString("condition on %1 needs").arg(column));
        }
    }
};

REGISTER_TEST(SampleFormTest);
#include "SampleFormTest.moc"
