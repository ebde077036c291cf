#include "core/base/Columns.h"
#include "tests/core/formats/Files.h"

#include <arrow/array/builder_primitive.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

using namespace bucketscope;
using namespace bucketscope::testing;
using namespace bucketscope::testing::files;

/// Files in each encoding that Arrow's writer has must give back the rows that it was handed.
class ParquetPagesTest : public QObject {
    Q_OBJECT

    using Builder = parquet::WriterProperties::Builder;
    static constexpr int rows = 45'000;
    const TableDefinition m_table = tableOf(
        FileFormat::Parquet, "n:int,b:bigint,d:double,few:string,many:string,list:array<int>");

    /// Stretches with no NULL, with some, and with nothing else.
    Batch someRows() const
    {
        auto random = seeded(5);
        std::string json;
        for (int n = 0; n < rows; ++n) {
            const auto orNull = [&](const std::string& value) {
                const int stretch = n / 3000 % 5;
                return stretch == 4 || (stretch == 2 && random() % 3 == 0) ? "null" : value;
            };
            json +=
                fmt::format("{}[{},{},{},{},{},{}]", n == 0 ? "[" : ",", n,
                            orNull(std::to_string(static_cast<int64_t>(random()))),
                            orNull(std::to_string(random() % 50)),
                            orNull('"' + std::string(random() % 5, 'a') + '"'),
                            orNull('"' + std::string(random() % 40, 'x') + std::to_string(n) + '"'),
                            orNull(fmt::format("[{}]", n)));
        }
        return batchOf(m_table, json + "]");
    }

    static std::vector<Builder> layouts()
    {
        std::vector<Builder> all(5);
        all[1].data_pagesize(2000)->dictionary_pagesize_limit(30'000)->write_batch_size(100);
        all[2].data_page_version(parquet::ParquetDataPageVersion::V2)->data_pagesize(9000);
        all[2].compression(arrow::Compression::SNAPPY);
        all[3].disable_dictionary()->max_rows_per_page(rows)->data_pagesize(8 << 20);
        all[4]
            .disable_dictionary()
            ->encoding("b", parquet::Encoding::DELTA_BINARY_PACKED)
            ->encoding("d", parquet::Encoding::BYTE_STREAM_SPLIT)
            ->encoding("few", parquet::Encoding::DELTA_LENGTH_BYTE_ARRAY)
            ->encoding("many", parquet::Encoding::DELTA_BYTE_ARRAY);
        return all;
    }

    void write(const std::string& path, const Batch& batch, Builder& layout) const
    {
        const auto table = arrow::Table::Make(toArrow(m_table.columns), batch->columns());
        const auto file = must(arrow::io::FileOutputStream::Open(path));
        must(parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), file, rows,
                                        layout.build()));
        must(file->Close());
    }

    static Result<ArrayPtr> maskOf(const Batch& batch, const std::function<bool(int)>& keeps)
    {
        arrow::BooleanBuilder mask;
        for (int64_t row = 0; row < batch->num_rows(); ++row)
            ARROW_RETURN_NOT_OK(mask.Append(keeps(batch->column_data(0)->GetValues<int>(1)[row])));
        return mask.Finish();
    }

    static bool isSame(const Batch& a, const Batch& b)
    {
        return std::ranges::equal(a->columns(), b->columns(),
                                  [](const auto& x, const auto& y) { return x->Equals(y); });
    }

private Q_SLOTS:
    void readsAllRowsOrJustThoseThatPass()
    {
        const Folder folder;
        const Batch all = someRows();
        const std::vector<std::function<bool(int)>> conditions = {
            [](int n) { return n % 3 == 0; }, [](int n) { return n % 7001 == 6500; },
            [](int n) { return n == rows - 1; }, [](int n) { return n > 19'990 && n < 20'010; }};
        for (Builder& layout : layouts()) {
            write(folder.path(), all, layout);
            QVERIFY(isSame(must(concatenate(must(readBatches(folder.path(), m_table)))), all));
            const auto reader = must(openFile(folder.path(), m_table));
            for (const auto& keeps : conditions) {
                const Sieve sieve{{0}, [&](const Batch& batch) { return maskOf(batch, keeps); }};
                std::vector<Batch> found;
                must(forEachBatch(
                    reader->readWhere(reader->blocks(1).at(0), sieve, {1, 2, 3, 4, 5}, {}),
                    [&](const Batch& batch) {
                        found.push_back(batch);
                        return Status::OK();
                    }));
                QVERIFY(isSame(must(concatenate(found)),
                               must(filterRows(all, must(maskOf(all, keeps))))));
            }
        }
    }
};

REGISTER_TEST(ParquetPagesTest);
#include "ParquetPagesTest.moc"
