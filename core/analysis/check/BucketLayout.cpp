#include "core/analysis/check/BucketLayout.h"

#include "core/base/Text.h"
#include "core/formats/ValueText.h"
#include "core/table/FileName.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

namespace bucketscope {

std::optional<BucketLayout> BucketLayout::declaredBy(const TableDefinition& table)
{
    if (!table.isBucketed())
        return std::nullopt;
    BucketLayout layout{{}, table.bucketCount, table.hash};
    for (const int index : table.bucketIndices())
        layout.key.push_back({table.columns[index].name, table.columns[index].type});
    return layout;
}

std::string BucketLayout::text() const
{
    return fmt::format("{} into {} by the {} hash", joined(columnNames(key), ", "),
                       counted(count, "bucket"), schemeName(hash));
}

TableDefinition withLayout(TableDefinition table, const BucketLayout& layout)
{
    for (const Column& column : layout.key)
        table.columns[*findColumn(table.columns, column.name)].type = column.type;
    table.bucketColumns = columnNames(layout.key);
    table.bucketCount = layout.count;
    table.hash = layout.hash;
    return table;
}

SnapshotPtr withLayout(const TableSnapshot& table, const BucketLayout& layout)
{
    auto result = std::make_shared<TableSnapshot>(table);
    result->definition = std::make_shared<TableDefinition>(withLayout(*table.definition, layout));
    for (DataFile& file : result->files) {
        file.bucket = claimedBucket(baseName(file.path));
        file.verified = false;
    }
    return result;
}

Result<std::vector<std::string>> keyTexts(const Batch& keys, const Schema& columns)
{
    constexpr int longest = 60;
    std::vector<std::string> texts(keys->num_rows());
    for (int i = 0; i < std::ssize(columns); ++i) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr values,
                              formatValues(keys->column(i), columns[i].type));
        const std::string_view quote = columns[i].type.isText() ? "'" : "";
        auto text = texts.begin();
        for (const auto value : static_cast<const arrow::StringArray&>(*values)) {
            text->append(i > 0 ? ", " : "");
            (text++)->append(value ? fmt::format("{0}{1:.{2}}{0}", quote, *value, longest)
                                   : "NULL");
        }
    }
    return texts;
}

} // namespace bucketscope
