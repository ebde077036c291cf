#include "core/formats/FormatOptions.h"
#include "core/formats/Formats.h"
#include "core/formats/columnar/Conform.h"
#include "core/formats/columnar/ParquetGroup.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>
#include <arrow/type_traits.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/statistics.h>

namespace bucketscope {
namespace {

using Footer = std::shared_ptr<parquet::FileMetaData>;

Result<Footer> readFooter(const SourceFile& file)
{
    ARROW_ASSIGN_OR_RAISE(const auto input, file.storage->openRead(file.path));
    return parquet::ReadMetaData(input);
}

/// Null where it is no bound of the values as `type`: 9 is below 10, but '9' is above '10'.
Result<ScalarPtr> asType(const arrow::Scalar& value, const Type& type)
{
    const bool isNaN = !value.Equals(value);
    if (isNaN || (type.isText() && !arrow::is_base_binary_like(value.type->id())))
        return nullptr;
    Tally unused;
    ARROW_ASSIGN_OR_RAISE(ArrayPtr values, arrow::MakeArrayFromScalar(value, 1));
    ARROW_ASSIGN_OR_RAISE(values, conform(values, type, unused));
    return values->GetScalar(0);
}

class ParquetReader : public FileReader {
public:
    explicit ParquetReader(ParquetFile file)
        : m_file(std::make_shared<const ParquetFile>(std::move(file))), m_footer(m_file->footer)
    {
        int64_t offset = 4;
        for (int i = 0; i < m_footer->num_row_groups(); ++i) {
            const auto group = m_footer->RowGroup(i);
            int64_t bytes = group->total_compressed_size();
            const bool isStated = bytes > 0;
            for (int leaf = 0; !isStated && leaf < group->num_columns(); ++leaf)
                bytes += group->ColumnChunk(leaf)->total_compressed_size();
            if (group->num_rows() > 0)
                m_blocks.push_back({i, offset, bytes, group->num_rows()});
            offset += bytes;
        }
    }

    std::vector<Block> blocks(int64_t /*textBlockBytes*/) const override { return m_blocks; }

    Result<int64_t> countRows(const Job& /*job*/) const override
    {
        int64_t rows = 0;
        for (const Block& block : m_blocks)
            rows += *block.rows;
        return rows;
    }

    BatchStream read(const Block& block, const std::vector<int>& columns,
                     const Job& job) const override
    {
        return readWhere(block, {}, columns, job);
    }

    BatchStream readWhere(const Block& block, const Sieve& sieve, const std::vector<int>& others,
                          const Job& job) const override
    {
        return deferred([file = m_file, group = block.index, sieve, others, job] {
            return readRowGroup(file, group, sieve, others, job);
        });
    }

    ColumnStatistics statistics(const Block& block, int column) const override
    {
        const Type& type = m_file->source.table->columns[column].type;
        const int position = m_file->positions[column];
        const auto group = m_footer->RowGroup(block.index);
        if (position < 0)
            return {.nulls = group->num_rows()};
        if (type.isNested() || !m_footer->schema()->group_node()->field(position)->is_primitive())
            return {};
        const auto stored = group->ColumnChunk(m_file->leavesOf(position).at(0))->statistics();
        if (!stored)
            return {};
        ColumnStatistics result;
        if (stored->HasNullCount())
            result.nulls = stored->null_count();
        // Padding changes the order of a CHAR, and a UUID's bounds are not its text.
        if (!stored->HasMinMax() || type.is(TypeKind::Char) ||
            stored->descr()->logical_type()->is_UUID() ||
            !parquet::arrow::StatisticsAsScalars(*stored, &result.min, &result.max).ok())
            return {.nulls = result.nulls};
        result.min = asType(*result.min, type).ValueOr(nullptr);
        // NaN, the greatest of all in Hive's order, is left out of the statistics.
        result.max = type.isFloating() ? nullptr : asType(*result.max, type).ValueOr(nullptr);
        return result;
    }

private:
    std::shared_ptr<const ParquetFile> m_file;
    Footer m_footer;
    std::vector<Block> m_blocks;
};

} // namespace

Result<ReaderPtr> openParquetReader(SourceFile file)
{
    ARROW_ASSIGN_OR_RAISE(Footer footer, readFooter(file));
    const parquet::schema::GroupNode& root = *footer->schema()->group_node();
    std::vector<std::string> names(root.field_count());
    for (int i = 0; i < root.field_count(); ++i)
        names[i] = root.field(i)->name();
    const Schema& columns = file.table->columns;
    ARROW_ASSIGN_OR_RAISE(const bool byPosition,
                          flagOf(*file.table, "parquet.column.index.access"));
    ARROW_ASSIGN_OR_RAISE(std::vector<int> positions,
                          byPosition ? matchPositions(columns.size(), names.size())
                                     : matchNames(columnNames(columns), names));
    const parquet::SchemaDescriptor& schema = *footer->schema();
    std::vector<int> rootOfLeaf(schema.num_columns());
    for (int leaf = 0; leaf < schema.num_columns(); ++leaf)
        rootOfLeaf[leaf] = root.FieldIndex(*schema.GetColumnRoot(leaf));
    return std::make_shared<ParquetReader>(ParquetFile{
        std::move(file), std::move(footer), std::move(positions), std::move(rootOfLeaf)});
}

Result<Schema> parquetColumns(const SourceFile& file)
{
    ARROW_ASSIGN_OR_RAISE(const Footer footer, readFooter(file));
    std::shared_ptr<arrow::Schema> schema;
    ARROW_RETURN_NOT_OK(parquet::arrow::FromParquetSchema(footer->schema(), arrowProperties(),
                                                          footer->key_value_metadata(), &schema));
    Schema columns;
    for (const auto& field : schema->fields()) {
        ARROW_ASSIGN_OR_RAISE(Type type,
                              about("Column " + field->name(), hiveTypeOf(*field->type())));
        columns.push_back({field->name(), std::move(type)});
    }
    return columns;
}

} // namespace bucketscope
