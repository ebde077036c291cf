#include "core/base/Columns.h"
#include "core/base/Sorting.h"
#include "tests/support/Testing.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>

#include <cmath>
#include <random>

using namespace bucketscope;
using namespace bucketscope::testing;

class RowOrderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreesWithTheStandardLibrary_data()
    {
        QTest::addColumn<int>("rows");
        QTest::addColumn<int>("memory");
        QTest::addColumn<int>("limit");
        QTest::newRow("few") << 300 << (1 << 30) << 300;
        QTest::newRow("many") << 9000 << (1 << 30) << 9000;
        QTest::newRow("spilled") << 9000 << 100'000 << 9000;
        QTest::newRow("top") << 9000 << (1 << 30) << 50;
    }

    void agreesWithTheStandardLibrary()
    {
        QFETCH(const int, rows);
        QFETCH(const int, memory);
        QFETCH(const int, limit);
        const std::vector<std::optional<double>> numbers = {std::nullopt, -INFINITY, -2.5,     0,
                                                            1e-300,       7,         INFINITY, NAN};
        const std::vector<std::optional<std::string>> texts = {
            "é", "same start, b", "same start, a", "same sta", std::string("a\0", 2), "a",
            "",  std::nullopt};
        std::mt19937 random(rows + limit);
        arrow::DoubleBuilder numberColumn;
        arrow::StringBuilder textColumn;
        // Both lists are in the order asked for, so a row's places in them give its expected place.
        std::vector<std::tuple<size_t, size_t, int32_t>> expected;
        for (int32_t row = 0; row < rows; ++row) {
            const size_t text = random() % texts.size();
            const size_t number = random() % numbers.size();
            must(texts[text] ? textColumn.Append(*texts[text]) : textColumn.AppendNull());
            must(numberColumn.AppendOrNull(numbers[number]));
            expected.emplace_back(text, number, row);
        }
        std::ranges::sort(expected);
        const Batch batch = makeBatch(
            {must(textColumn.Finish()), must(numberColumn.Finish()), toArray(rowNumbers(rows))},
            rows);

        int place = 0;
        const SortOptions options{{{0, true, false}, {1}}, memory, limit};
        must(forEachBatch(
            sortRows(streamOf(slicesOf(batch, 500)), options, std::make_shared<Storage>(), {}),
            [&](const Batch& sorted) {
                for (int64_t row = 0; row < sorted->num_rows(); ++row, ++place) {
                    if (sorted->column_data(2)->GetValues<int32_t>(1)[row] !=
                        std::get<2>(expected.at(place)))
                        return fail("Row {} is out of place", place);
                }
                return Status::OK();
            }));
        QCOMPARE(place, limit);
    }
};

REGISTER_TEST(RowOrderTest);
#include "RowOrderTest.moc"
