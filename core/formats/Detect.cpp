#include "core/formats/Detect.h"

#include "core/base/Text.h"
#include "core/formats/Formats.h"
#include "core/formats/columnar/Conform.h"
#include "core/formats/text/Lines.h"
#include "core/table/StatedColumns.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include <algorithm>
#include <ranges>

namespace bucketscope {
namespace {

using namespace std::string_view_literals;

constexpr size_t npos = std::string_view::npos;

struct Sample {
    std::string name; ///< Lower case, without the extension of a compression.
    std::string head; ///< Unpacked.
    std::string tail;
};

Result<Sample> sampleOf(Storage& storage, const std::string& path, int64_t bytes)
{
    constexpr int64_t headBytes = 256 << 10;
    ARROW_ASSIGN_OR_RAISE(const FilePtr file, storage.openRead(path));
    ARROW_ASSIGN_OR_RAISE(const InputPtr input, unpacked(file, path));
    ARROW_ASSIGN_OR_RAISE(const auto head, input->Read(headBytes));
    ARROW_ASSIGN_OR_RAISE(const auto tail, file->ReadAt(std::max<int64_t>(bytes - 4, 0), 4));
    Sample sample{lowerCase(baseName(path)), head->ToString(), tail->ToString()};
    if (isCompressedName(path))
        sample.name.resize(sample.name.rfind('.'));
    return sample;
}

/// How often each line of the text has `delimiter`, outside quotes if they count.
std::vector<size_t> countsPerLine(std::string_view text, char delimiter, bool quotesCount)
{
    std::vector<size_t> counts;
    for (const auto line : std::views::split(text, '\n') | std::views::take(100)) {
        size_t count = 0;
        bool quoted = false;
        char previous = 0;
        for (const char c : line) {
            quoted = quoted != (quotesCount && c == '"' && previous != '\\');
            count += c == delimiter && !quoted ? 1 : 0;
            previous = c;
        }
        if (!line.empty())
            counts.push_back(count);
    }
    return counts;
}

/// The candidate that the most lines agree on, with the earlier one winning a tie.
char delimiterOf(const Sample& sample)
{
    char best = sample.name.ends_with(".csv") ? ',' : '\1';
    ptrdiff_t mostAgreeing = 0;
    for (const char candidate : "\1\t,|;"sv) {
        const std::vector<size_t> counts = countsPerLine(sample.head, candidate, true);
        if (counts.empty() || counts.front() == 0)
            continue;
        if (const auto agreeing = std::ranges::count(counts, counts.front());
            agreeing > mostAgreeing) {
            mostAgreeing = agreeing;
            best = candidate;
        }
        // Control-A is in no text by chance.
        if (best == '\1')
            break;
    }
    return best;
}

Status refuseOtherFormats(const Sample& sample)
{
    constexpr std::pair<std::string_view, std::string_view> others[] = {
        {"Obj\1", "Avro"},
        {"SEQ\6", "SequenceFile"},
        {"RCF\1", "RCFile"},
        {"\x1F\x8B", "gzip without .gz at the end of its name"},
        {"\x28\xB5\x2F\xFD", "zstd without .zst at the end of its name"}};
    for (const auto& [magic, name] : others) {
        if (sample.head.starts_with(magic))
            return fail("The file is {}, which is not supported. Use Parquet, ORC, text or CSV",
                        name);
    }
    if (sample.name.ends_with(".json") || sample.name.ends_with(".jsonl"))
        return fail("JSON is not supported. Use Parquet, ORC, text or CSV");
    if (sample.head.find('\0') != npos)
        return fail("The file is not Parquet, ORC, or text in UTF-8");
    return Status::OK();
}

Result<FileFormat> formatOf(const Sample& sample)
{
    // Text may start with the same letters. A damaged file may lack those at its end.
    const auto has = [&](std::string_view magic, std::string_view extension) {
        return sample.name.ends_with(extension) ||
               (sample.head.starts_with(magic) &&
                (sample.tail.starts_with(magic) || sample.head.find('\0') != npos));
    };
    if (has("PAR1", ".parquet"))
        return FileFormat::Parquet;
    if (has("ORC", ".orc"))
        return FileFormat::Orc;
    ARROW_RETURN_NOT_OK(refuseOtherFormats(sample));
    const char delimiter = delimiterOf(sample);
    const bool quotesFields =
        sample.head.starts_with('"') || sample.head.find(std::string{delimiter, '"'}) != npos;
    const bool isCsv =
        sample.name.ends_with(".csv") || (quotesFields && sample.head.find("\\N") == npos);
    return isCsv && delimiter != '\1' ? FileFormat::Csv : FileFormat::Text;
}

} // namespace

Result<FileFormat> detectFormat(const StoragePtr& storage, const std::string& path, int64_t bytes)
{
    ARROW_ASSIGN_OR_RAISE(const Sample sample, about(path, sampleOf(*storage, path, bytes)));
    return about(path, formatOf(sample));
}

Result<Schema> storedColumns(const StoragePtr& storage, const std::string& path, int64_t bytes,
                             FileFormat format)
{
    const auto read = format == FileFormat::Orc ? orcColumns : parquetColumns;
    ARROW_ASSIGN_OR_RAISE(Schema columns,
                          about(path, caught([&] { return read({storage, path, bytes}); })));
    for (Column& column : columns)
        column.name = lowerCase(column.name);
    const std::vector<std::string> names = columnNames(columns);
    ARROW_RETURN_NOT_OK(about(path, matchNames(names, names).status()));
    return columns;
}

Result<TableDefinition> detectTable(const StoragePtr& storage, const std::string& path,
                                    int64_t bytes)
{
    TableDefinition table;
    ARROW_ASSIGN_OR_RAISE(const Sample sample, about(path, sampleOf(*storage, path, bytes)));
    ARROW_ASSIGN_OR_RAISE(table.format, about(path, formatOf(sample)));
    if (isColumnar(table.format)) {
        ARROW_ASSIGN_OR_RAISE(table.columns, storedColumns(storage, path, bytes, table.format));
        return table;
    }
    const bool isCsv = table.format == FileFormat::Csv;
    const char delimiter = delimiterOf(sample);
    if (delimiter != (isCsv ? ',' : '\1'))
        table.serdeProperties[isCsv ? "sep" : "field.delim"] = delimiter;
    std::vector<size_t> counts = countsPerLine(sample.head, delimiter, isCsv);
    counts.push_back(0);
    for (size_t i = 0; i <= std::ranges::max(counts); ++i)
        table.columns.push_back({fmt::format("_c{}", i), {TypeKind::String}});
    return table;
}

} // namespace bucketscope
