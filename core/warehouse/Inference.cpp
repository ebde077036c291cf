#include "core/warehouse/Inference.h"

#include "core/base/Parallel.h"
#include "core/formats/Detect.h"
#include "core/formats/columnar/ParquetOutline.h"
#include "core/table/StatedColumns.h"
#include "core/warehouse/Acid.h"
#include "core/warehouse/CsvHeader.h"

#include <algorithm>

namespace bucketscope {
namespace {

/// A type that holds the values of both. Where there is none it is `known`, and reading the other
/// file's column fails by name.
Type widest(Type known, const Type& other)
{
    if (known.is(TypeKind::Void))
        return other;
    if ((known.isInteger() && other.isInteger()) || (known.isFloating() && other.isFloating()))
        return {std::max(known.kind, other.kind)};
    if (known.isText() && other.isText() && known != other)
        return {TypeKind::String};
    if (known.isNumber() && other.isNumber() && known.isFloating() != other.isFloating())
        return {TypeKind::Double};
    if (known.isNumber() && other.isNumber()) {
        constexpr int longDigits = 19;
        const auto wholeDigits = [](const Type& t) {
            return t.isInteger() ? longDigits : t.precision - t.scale;
        };
        const int scale = std::max(known.scale, other.scale);
        return Type::decimal(
            std::min(std::max(wholeDigits(known), wholeDigits(other)) + scale, Type::maxPrecision),
            scale);
    }
    if (known.isTemporal() && other.isTemporal())
        return {std::max(known.kind, other.kind)};
    if (known.kind != other.kind && !other.is(TypeKind::Void) && !known.isNested() &&
        !other.isNested())
        return {TypeKind::String};
    for (size_t i = 0; known.kind == other.kind && i < other.children.size(); ++i) {
        size_t at = i;
        if (known.is(TypeKind::Struct))
            at =
                std::ranges::find(known.fieldNames, other.fieldNames[i]) - known.fieldNames.begin();
        if (at == known.children.size()) {
            known.fieldNames.push_back(other.fieldNames[i]);
            known.children.emplace_back();
        }
        known.children[at] = widest(known.children[at], other.children[i]);
    }
    return known;
}

/// The user's columns of a file.
Schema columnsOf(const TableDefinition& shape, const TableSnapshot& table)
{
    return table.acid ? acidRowColumns(shape.columns).value_or(shape.columns) : shape.columns;
}

void addColumns(Schema& all, const Schema& more, bool byPosition)
{
    for (size_t i = 0; i < more.size(); ++i) {
        const size_t at = byPosition ? i : findColumn(all, more[i].name).value_or(all.size());
        if (at == all.size())
            all.push_back(more[i]);
        else
            all[at].type = widest(all[at].type, more[i].type);
    }
}

std::string delimiterOf(const TableDefinition& shape)
{
    const bool isCsv = shape.format == FileFormat::Csv;
    return shape.property(isCsv ? "sep" : "field.delim").value_or(isCsv ? "," : "\1");
}

/// Parquet, ORC, or text with one delimiter.
std::string kindOf(const TableDefinition& shape)
{
    return isColumnar(shape.format) ? std::string(formatName(shape.format)) : delimiterOf(shape);
}

/// The shapes, those of the most files first, and then in the order of their first file.
std::vector<int> byPopularity(const FileShapes& files, const FolderMemory& memory)
{
    std::vector<int> shapes;
    std::map<int, int64_t> filesOfShape;
    std::map<std::string, int64_t> filesOfKind;
    for (const auto& shape : files.shapes) {
        if (shape && ++filesOfShape[*shape] == 1)
            shapes.push_back(*shape);
    }
    for (const auto& [shape, count] : filesOfShape)
        filesOfKind[kindOf(memory.shape(shape))] += count;
    std::ranges::stable_sort(shapes, std::greater(), [&](int number) {
        const TableDefinition& shape = memory.shape(number);
        return std::tuple(filesOfKind[kindOf(shape)], isColumnar(shape.format),
                          !hasPlaceholderNames(shape.columns), filesOfShape[number]);
    });
    return shapes;
}

/// Finds the shapes of files, on any number of threads, and notes them in the memory. Of Parquet
/// files that state the same columns, only the first has them decoded.
class ShapeFinder {
public:
    ShapeFinder(StoragePtr storage, FolderMemory& memory, const Job& job)
        : m_storage(std::move(storage)), m_memory(memory), m_job(job)
    {
    }

    Result<int> shapeOf(const DataFile& file)
    {
        const auto outline = outlineParquet(*m_storage, file.location, file.bytes);
        std::unique_lock lock(m_mutex);
        const auto seen = outline ? m_outlined.find(outline->columns) : m_outlined.end();
        int number = seen == m_outlined.end() ? -1 : seen->second;
        if (number < 0) {
            lock.unlock();
            ARROW_ASSIGN_OR_RAISE(const TableDefinition shape,
                                  detectTable(m_storage, file.location, file.bytes));
            lock.lock();
            number = m_memory.numberOf(shape);
        }
        const bool isCounted = outline && m_memory.shape(number).format == FileFormat::Parquet;
        if (isCounted)
            m_outlined.try_emplace(outline->columns, number);
        m_memory.setShape(file, number, isCounted ? std::optional(outline->rows) : std::nullopt);
        lock.unlock();
        if (isCounted && m_job.onFileCounted)
            m_job.onFileCounted(file.location, outline->rows);
        return number;
    }

private:
    StoragePtr m_storage;
    FolderMemory& m_memory;
    const Job& m_job;
    std::mutex m_mutex; ///< Guards the memory and m_outlined.
    std::unordered_map<uint64_t, int> m_outlined;
};

} // namespace

Result<FileShapes> surveyFiles(const StoragePtr& storage, TableSnapshot& table,
                               FolderMemory& memory, Survey survey, const Job& job)
{
    constexpr size_t quickFiles = 8;
    for (DataFile& file : table.files) {
        // Hive's empty buckets have no extension.
        if (file.bytes == 0 && (file.path.ends_with(".parquet") || file.path.ends_with(".orc")))
            file.problem = file.location + " is empty, as a write that failed leaves it";
    }
    FileShapes files;
    std::vector<size_t> unknown;
    for (const DataFile& file : table.files) {
        files.shapes.push_back(file.problem.empty() ? memory.shapeOf(file) : std::nullopt);
        if (!files.shapes.back() && file.bytes > 0 && file.problem.empty() &&
            (survey == Survey::Complete || unknown.size() < quickFiles))
            unknown.push_back(files.shapes.size() - 1);
    }
    ShapeFinder finder(storage, memory, job);
    job.progress->begin("Reading the files' columns", std::ssize(unknown));
    ARROW_RETURN_NOT_OK(parallelFor(unknown.size(), job, [&](size_t i) {
        DataFile& file = table.files[unknown[i]];
        const Result<int> shape = finder.shapeOf(file);
        job.progress->advance(1);
        if (shape.ok())
            files.shapes[unknown[i]] = *shape;
        else
            file.problem = shape.status().message();
        return Status::OK();
    }));
    files.learntAny =
        std::ranges::any_of(unknown, [&](size_t i) { return files.shapes[i].has_value(); });

    std::map<int, int> placeOfShape;
    for (size_t i = 0; i < table.files.size(); ++i) {
        if (!files.shapes[i] || !isColumnar(memory.shape(*files.shapes[i]).format))
            continue;
        const auto [place, isNew] = placeOfShape.emplace(*files.shapes[i], placeOfShape.size());
        if (isNew)
            table.fileColumns.push_back(columnsOf(memory.shape(*files.shapes[i]), table));
        table.files[i].columns = place->second;
    }
    return files;
}

Result<TableDefinition> inferDefinition(const StoragePtr& storage, TableSnapshot& table,
                                        const FileShapes& files, const FolderMemory& memory,
                                        const Job& job)
{
    const std::vector<int> shapes = byPopularity(files, memory);
    if (shapes.empty()) {
        const auto damaged =
            std::ranges::find_if(table.files, [](const DataFile& f) { return !f.problem.empty(); });
        if (damaged != table.files.end())
            return fail("{}", damaged->problem);
        return TableDefinition{.columns = {{"_c0", {TypeKind::String}}}};
    }
    const TableDefinition& commonest = memory.shape(shapes.front());
    // A text file of one column shows no delimiter, and fits any.
    const auto fits = [&](const TableDefinition& shape) {
        return kindOf(shape) == kindOf(commonest) ||
               (!isColumnar(shape.format) && !isColumnar(commonest.format) &&
                shape.columns.size() == 1);
    };
    TableDefinition definition = commonest;
    definition.columns.clear();
    std::vector<Schema> positional;
    for (const int number : shapes) {
        const TableDefinition& shape = memory.shape(number);
        if (!fits(shape))
            continue;
        // Quotes in any file mean that all were written as CSV.
        if (shape.format == FileFormat::Csv && kindOf(shape) == kindOf(commonest)) {
            definition.format = shape.format;
            definition.serdeProperties = shape.serdeProperties;
        }
        const Schema columns = columnsOf(shape, table);
        if (hasPlaceholderNames(columns))
            positional.push_back(columns);
        else
            addColumns(definition.columns, columns, table.acid != nullptr);
    }
    for (const Schema& columns : positional)
        addColumns(definition.columns, columns, true);
    for (Column& column : definition.columns) {
        if (column.type.is(TypeKind::Void))
            column.type = {TypeKind::String};
    }

    for (size_t i = 0; i < table.files.size(); ++i) {
        if (!files.shapes[i] || fits(memory.shape(*files.shapes[i])))
            continue;
        const FileFormat format = memory.shape(*files.shapes[i]).format;
        table.files[i].problem =
            fmt::format("{} is {}, and the table's other files {}. Move it out of the folder, or "
                        "open it alone.",
                        table.files[i].location, formatName(format),
                        isColumnar(format) || isColumnar(definition.format)
                            ? fmt::format("are {}", formatName(definition.format))
                            : "have another delimiter");
    }
    if (!isColumnar(definition.format) && delimiterOf(definition) != "\1")
        ARROW_RETURN_NOT_OK(takeHeader(storage, table, definition, job));
    return definition;
}

} // namespace bucketscope
