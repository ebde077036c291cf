#include "core/formats/text/Dialect.h"

#include "core/base/Text.h"
#include "core/formats/FormatOptions.h"

#include <algorithm>

namespace bucketscope {
namespace {

using Setting = std::optional<std::string>;

/// Hive takes a small number for the byte itself, and otherwise only the first character.
Result<char> hiveByte(const Setting& setting, char usual)
{
    if (!setting || setting->empty())
        return usual;
    if (const auto number = toNumber<int8_t>(*setting))
        return static_cast<char>(*number);
    if (setting->size() > 1 && static_cast<unsigned char>(setting->front()) >= 0xC0)
        return fail("The delimiter '{}' is not one byte. Use an ASCII character, or give the "
                    "byte as a number from -128 to 127",
                    *setting);
    return setting->front();
}

Result<char> csvByte(std::string_view name, const std::string& text)
{
    if (text == "\\t")
        return '\t';
    if (text.size() != 1)
        return fail("The csv option {} must be one ASCII character, not '{}'", name, text);
    return text.front();
}

Result<int> lineCount(const TableDefinition& table, const std::string& key, int most)
{
    const std::string text = table.property(key).value_or("0");
    const auto count = toNumber<int>(text);
    if (!count || *count < 0 || *count > most)
        return fail("'{}' must be a number from 0 to {}, not '{}'", key, formatCount(most), text);
    return *count;
}

/// How many separators a value needs for its own parts.
size_t depthOf(const Type& type)
{
    size_t below = 0;
    for (const Type& child : type.children)
        below = std::max(below, depthOf(child));
    return below + (type.is(TypeKind::Map) ? 2 : (type.isNested() ? 1 : 0));
}

Result<std::string> hiveSeparators(const TableDefinition& table)
{
    const auto either = [&](const char* key, const char* other) {
        return table.property(key) ? table.property(key) : table.property(other);
    };
    ARROW_ASSIGN_OR_RAISE(const char field,
                          hiveByte(either("field.delim", "serialization.format"), 1));
    // Hive 2 misspells this key.
    ARROW_ASSIGN_OR_RAISE(const char item,
                          hiveByte(either("collection.delim", "colelction.delim"), 2));
    ARROW_ASSIGN_OR_RAISE(const char key, hiveByte(table.property("mapkey.delim"), 3));
    std::string separators = {field, item, key, 4, 5, 6, 7, 8};
    ARROW_ASSIGN_OR_RAISE(const bool extended,
                          flagOf(table, "hive.serialization.extend.nesting.levels"));
    if (extended)
        separators += {11, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29};

    for (const Column& column : table.columns) {
        if (1 + depthOf(column.type) > separators.size())
            return fail("Column {} is nested too deeply for a text table, which has {} "
                        "separators. Store the table as Parquet or ORC",
                        column.name, separators.size());
    }
    return separators;
}

Status readHiveSettings(const TableDefinition& table, Dialect& dialect)
{
    ARROW_ASSIGN_OR_RAISE(dialect.separators, hiveSeparators(table));
    if (const Setting escape = table.property("escape.delim")) {
        ARROW_ASSIGN_OR_RAISE(dialect.escape, hiveByte(escape, '\\'));
        if (dialect.separators.find_first_of("rn") != std::string::npos)
            return fail("With ESCAPED BY, r and n stand for line ends and cannot be delimiters");
    }
    dialect.nullMarker = table.property("serialization.null.format").value_or("\\N");
    ARROW_ASSIGN_OR_RAISE(dialect.lastTakesRest,
                          flagOf(table, "serialization.last.column.takes.rest"));
    ARROW_ASSIGN_OR_RAISE(dialect.shortBooleans,
                          flagOf(table, "hive.lazysimple.extended_boolean_literal"));
    if (const Setting line = table.property("line.delim"); line && line != "\n" && line != "10")
        return fail("LINES TERMINATED BY supports only the newline '\\n'");
    if (table.property("timestamp.formats"))
        return fail("'timestamp.formats' is not supported. Declare the column as STRING and "
                    "convert it in the query");
    const std::string encoding = table.property("serialization.encoding").value_or("UTF-8");
    if (lowerCase(encoding) != "utf-8" && lowerCase(encoding) != "utf8")
        return fail("'serialization.encoding' = '{}' is not supported. Convert the files to UTF-8",
                    encoding);
    return Status::OK();
}

Status readOpenCsvSettings(const TableDefinition& table, Dialect& dialect)
{
    const auto first = [&](const char* key, const char* usual) -> Result<char> {
        const std::string text = table.property(key).value_or(usual);
        if (text.empty() || static_cast<unsigned char>(text.front()) >= 0x80)
            return fail("'{}' must be an ASCII character, not '{}'", key, text);
        return text.front();
    };
    ARROW_ASSIGN_OR_RAISE(dialect.separators, first("separatorChar", ","));
    ARROW_ASSIGN_OR_RAISE(dialect.quote, first("quoteChar", "\""));
    ARROW_ASSIGN_OR_RAISE(dialect.escape, first("escapeChar", "\""));
    // Hive takes the double quote to mean that no escape was chosen.
    if (dialect.escape == '"')
        dialect.escape = '\\';
    return Status::OK();
}

Status readSparkSettings(const TableDefinition& table, Dialect& dialect)
{
    ARROW_RETURN_NOT_OK(checkOptions(
        table, {"header", "sep", "delimiter", "quote", "escape", "nullValue", "keepBlankLines",
                "inferSchema", "path", "encoding=UTF-8", "charset=UTF-8", "mode=PERMISSIVE",
                "multiLine=false", "compression=none", "ignoreLeadingWhiteSpace=false",
                "ignoreTrailingWhiteSpace=false"}));
    const std::string separator =
        optionOf(table, "sep").value_or(optionOf(table, "delimiter").value_or(","));
    ARROW_ASSIGN_OR_RAISE(dialect.separators, csvByte("sep", separator));
    if (const std::string quote = optionOf(table, "quote").value_or("\""); !quote.empty()) {
        ARROW_ASSIGN_OR_RAISE(dialect.quote, csvByte("quote", quote));
    }
    if (const std::string escape = optionOf(table, "escape").value_or("\\"); !escape.empty()) {
        ARROW_ASSIGN_OR_RAISE(dialect.escape, csvByte("escape", escape));
    }
    dialect.nullMarker = optionOf(table, "nullValue").value_or("");
    ARROW_ASSIGN_OR_RAISE(dialect.keepsBlankLines, flagOf(table, "keepBlankLines"));
    ARROW_ASSIGN_OR_RAISE(const bool header, flagOf(table, "header"));
    dialect.headerLines = std::max(dialect.headerLines, header ? 1 : 0);
    return Status::OK();
}

Status checkWorkable(const TableDefinition& table, const Dialect& dialect)
{
    const std::string lineEnds = "\r\n";
    const std::string reserved = lineEnds + dialect.delimiter();
    if (dialect.separators.find_first_of(lineEnds) != std::string::npos &&
        std::ranges::any_of(columnTypes(table.columns), &Type::isNested))
        return fail("A line end cannot be a delimiter in a table with nested columns");
    for (const std::optional<char>& special : {dialect.escape, dialect.quote}) {
        if (special && (lineEnds + dialect.separators).find(*special) != std::string::npos)
            return fail("The escape and quote characters must differ from the delimiters and "
                        "line ends");
    }
    if (dialect.nullMarker.find_first_of(reserved) != std::string::npos)
        return fail("The NULL marker '{}' must not hold the field delimiter or a line end",
                    dialect.nullMarker);
    for (const Column& column : table.columns) {
        const bool fitsCsv = !column.type.isNested() && !column.type.is(TypeKind::Binary);
        if (dialect.format != FileFormat::Text && !fitsCsv)
            return fail("CSV cannot hold column {} of type {}. Store the table as Parquet or ORC",
                        column.name, column.type.name());
    }
    return Status::OK();
}

} // namespace

Result<Dialect> dialectOf(const TableDefinition& table)
{
    Dialect dialect{.format = table.format};
    ARROW_ASSIGN_OR_RAISE(dialect.headerLines, lineCount(table, "skip.header.line.count", 100'000));
    ARROW_ASSIGN_OR_RAISE(dialect.footerLines, lineCount(table, "skip.footer.line.count", 100));
    if (table.format == FileFormat::Text)
        ARROW_RETURN_NOT_OK(readHiveSettings(table, dialect));
    else if (table.format == FileFormat::OpenCsv)
        ARROW_RETURN_NOT_OK(readOpenCsvSettings(table, dialect));
    else
        ARROW_RETURN_NOT_OK(readSparkSettings(table, dialect));
    ARROW_RETURN_NOT_OK(checkWorkable(table, dialect));
    return dialect;
}

} // namespace bucketscope
