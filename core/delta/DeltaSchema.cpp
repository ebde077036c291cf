#include "core/delta/DeltaSchema.h"

#include "core/base/Columns.h"
#include "core/base/Text.h"
#include "core/delta/LogJson.h"
#include "core/formats/ParseFields.h"
#include "core/formats/ValueText.h"
#include "core/sql/Parser.h"

#include <arrow/array/array_binary.h>
#include <arrow/scalar.h>

#include <algorithm>
#include <array>
#include <set>

namespace bucketscope {
namespace {

using logjson::field;
using logjson::json;

/// Where Spark keeps the length of a CHAR or VARCHAR, which to Delta is a string.
constexpr const char* textTypeKey = "__CHAR_VARCHAR_TYPE_STRING";

constexpr std::array<std::pair<std::string_view, TypeKind>, 14> typeNames = {
    {{"boolean", TypeKind::Boolean},
     {"byte", TypeKind::TinyInt},
     {"short", TypeKind::SmallInt},
     {"integer", TypeKind::Int},
     {"long", TypeKind::BigInt},
     {"float", TypeKind::Float},
     {"double", TypeKind::Double},
     {"string", TypeKind::String},
     {"string", TypeKind::Varchar},
     {"string", TypeKind::Char},
     {"binary", TypeKind::Binary},
     {"date", TypeKind::Date},
     {"timestamp", TypeKind::Timestamp},
     {"timestamp_ntz", TypeKind::Timestamp}}};

class SchemaReader {
public:
    enum class Names { Shown, Stored, Mapped };

    explicit SchemaReader(Names names) : m_names(names) {}
    const std::string& constraint() const { return m_constraint; }

    Result<Schema> columns(const json& structType)
    {
        Schema result;
        std::set<std::string> seen;
        for (const json& item : structType.at("fields").get_ref<const json::array_t&>()) {
            ARROW_ASSIGN_OR_RAISE(result.emplace_back(), column(item));
            if (!seen.insert(lowerCase(result.back().name)).second)
                return fail("Column {} is named twice", result.back().name);
        }
        return result;
    }

private:
    Result<Column> column(const json& item)
    {
        const std::string name = item.at("name");
        const json metadata = field<json>(item, "metadata");
        if (!field(item, "nullable", true))
            m_constraint = "NOT NULL on " + name;
        if (metadata.contains("delta.invariants"))
            m_constraint = "an invariant on " + name;
        Column result{m_names == Names::Shown ? lowerCase(name) : name};
        if (m_names == Names::Mapped)
            result.name = metadata.at("delta.columnMapping.physicalName");
        result.comment = field<std::string>(metadata, "comment");
        ARROW_ASSIGN_OR_RAISE(result.type, about("Column " + name, type(item.at("type"))));
        if (result.type.is(TypeKind::String) && metadata.contains(textTypeKey)) {
            const Type text =
                sql::parseType(field<std::string>(metadata, textTypeKey)).ValueOr(Type());
            result.type = text.isText() ? text : result.type;
        }
        return result;
    }

    static Result<Type> primitive(const std::string& name)
    {
        for (const auto& [known, kind] : typeNames) {
            if (known == name)
                return Type{kind};
        }
        if (Type decimal = sql::parseType(name).ValueOr(Type()); decimal.is(TypeKind::Decimal))
            return decimal;
        return fail("Delta's type {} is not supported", name);
    }

    Result<Type> type(const json& item)
    {
        if (item.is_string())
            return primitive(item);
        const std::string kind = item.at("type");
        if (!field(item, "containsNull", true) || !field(item, "valueContainsNull", true))
            m_constraint = "NOT NULL on the elements of a column";
        if (kind == "array")
            return type(item.at("elementType")).Map(Type::array);
        if (kind == "map") {
            ARROW_ASSIGN_OR_RAISE(Type key, type(item.at("keyType")));
            ARROW_ASSIGN_OR_RAISE(Type value, type(item.at("valueType")));
            return Type::map(std::move(key), std::move(value));
        }
        if (kind != "struct")
            return fail("Delta's type {} is not supported", kind);
        ARROW_ASSIGN_OR_RAISE(const Schema fields, columns(item));
        return Type{.kind = TypeKind::Struct,
                    .children = columnTypes(fields),
                    .fieldNames = columnNames(fields)};
    }

    Names m_names;
    std::string m_constraint;
};

Result<SchemaReader::Names> storedNames(const DeltaProtocol& protocol, const TableDefinition& table)
{
    const bool mayMap =
        protocol.reader == 2 || std::ranges::count(protocol.readerFeatures, "columnMapping") > 0;
    const std::string mode = lowerCase(table.property("delta.columnMapping.mode").value_or("none"));
    if (mode == "none" || !mayMap)
        return SchemaReader::Names::Stored;
    if (mode == "name")
        return SchemaReader::Names::Mapped;
    return fail("Delta's columnMapping by {} is not supported, only by name", mode);
}

/// `positions` are those of the partition columns among `all`.
TableDefinition withColumns(TableDefinition table, const Schema& all,
                            const std::vector<int>& positions)
{
    for (const int position : positions)
        table.partitionColumns.push_back(all[position]);
    std::ranges::copy_if(all, std::back_inserter(table.columns), [&](const Column& column) {
        return !findColumn(table.partitionColumns, column.name);
    });
    if (!positions.empty())
        table.keepColumnOrder(columnNames(all));
    return table;
}

Result<DeltaSchema> decodeSchema(const DeltaProtocol& protocol, const DeltaMetadata& metadata)
{
    const TableDefinition common{.hash = HashScheme::Spark,
                                 .format = FileFormat::Parquet,
                                 .tableProperties = metadata.configuration,
                                 .comment = metadata.description,
                                 .delta = true};
    const json schema = logjson::parse(metadata.schema);
    SchemaReader reader(SchemaReader::Names::Shown);
    ARROW_ASSIGN_OR_RAISE(const Schema shown, reader.columns(schema));
    if (shown.empty() || std::ssize(shown) > TableDefinition::maxColumns)
        return fail("A table has from 1 to {}", counted(TableDefinition::maxColumns, "column"));
    ARROW_ASSIGN_OR_RAISE(const auto names, storedNames(protocol, common));
    ARROW_ASSIGN_OR_RAISE(const Schema stored, SchemaReader(names).columns(schema));
    std::vector<int> positions;
    for (const std::string& name : metadata.partitionColumns) {
        const auto index = findColumn(shown, lowerCase(name));
        if (!index || std::ranges::count(positions, *index) > 0)
            return fail("Partition column {} is not in the schema, or is named twice", name);
        if (const Type& type = shown[*index].type; type.isNested() || type.is(TypeKind::Binary))
            return fail("Partition column {} of type {} is not supported", name, type.name());
        positions.push_back(*index);
    }
    TableDefinition files = withColumns(common, stored, positions);
    // Delta always matches a file's columns by name.
    files.tableProperties.erase("parquet.column.index.access");
    return DeltaSchema{withColumns(common, shown, positions),
                       std::make_shared<TableDefinition>(std::move(files)), reader.constraint()};
}

Result<json> encodeField(const Column& column);

Result<json> encodeType(const Type& type)
{
    for (const auto& [name, kind] : typeNames) {
        if (type.is(kind))
            return json(name);
    }
    if (type.is(TypeKind::Decimal))
        return json(type.name());
    if (type.is(TypeKind::Struct) && !type.children.empty()) {
        json fields = json::array();
        for (size_t i = 0; i < type.children.size(); ++i) {
            ARROW_ASSIGN_OR_RAISE(fields[i], encodeField({type.fieldNames[i], type.children[i]}));
        }
        return json{{"type", "struct"}, {"fields", std::move(fields)}};
    }
    if (type.children.empty())
        return fail("A Delta table cannot hold the type {}", type.name());
    ARROW_ASSIGN_OR_RAISE(const json last, encodeType(type.children.back()));
    if (type.is(TypeKind::Array))
        return json{{"type", "array"}, {"elementType", last}, {"containsNull", true}};
    ARROW_ASSIGN_OR_RAISE(const json key, encodeType(type.children.front()));
    return json{
        {"type", "map"}, {"keyType", key}, {"valueType", last}, {"valueContainsNull", true}};
}

Result<json> encodeField(const Column& column)
{
    if (column.name.find_first_of(" ,;{}()\n\t=") != std::string::npos) {
        return fail("'{}' cannot name a column of a Delta table, where names have no blanks and "
                    "none of ,;{{}}()=",
                    column.name);
    }
    json metadata = json::object();
    if (!column.comment.empty())
        metadata["comment"] = column.comment;
    if (column.type.isText() && !column.type.is(TypeKind::String))
        metadata[textTypeKey] = column.type.name();
    ARROW_ASSIGN_OR_RAISE(const json type, about("Column " + column.name, encodeType(column.type)));
    return json{{"name", column.name}, {"type", type}, {"nullable", true}, {"metadata", metadata}};
}

} // namespace

Result<DeltaSchema> readDeltaSchema(const DeltaProtocol& protocol, const DeltaMetadata& metadata)
{
    try {
        return decodeSchema(protocol, metadata);
    } catch (const std::exception& error) {
        return fail("The schema in the log is damaged: {:.300}", error.what());
    }
}

Result<std::string> withDeltaColumns(const std::string& schema, const Schema& columns)
{
    try {
        json whole = logjson::parse(schema.empty() ? R"({"type":"struct","fields":[]})" : schema);
        for (const Column& column : columns) {
            ARROW_ASSIGN_OR_RAISE(json added, encodeField(column));
            whole.at("fields").push_back(std::move(added));
        }
        return whole.dump();
    } catch (const std::exception& error) {
        return fail("The columns cannot be stored: {}", error.what());
    }
}

Result<std::string> fromLoggedValue(const std::string& logged, const Column& column)
{
    if (column.type.isText())
        return logged;
    ArrayPtr value;
    if (!column.type.is(TypeKind::Timestamp)) {
        // As Rust prints them.
        const Field text = logged == "inf"    ? "Infinity"
                           : logged == "-inf" ? "-Infinity"
                                              : Field(logged);
        Tally unused;
        ARROW_ASSIGN_OR_RAISE(value, parseFields({&text, 1}, column.type, unused));
    } else if (const auto micros = parseLoggedTime(logged)) {
        ARROW_ASSIGN_OR_RAISE(value, toArray(std::vector{*micros})->View(column.type.toArrow()));
    }
    if (!value || value->IsNull(0)) {
        return fail("The log gives partition column {} the value '{}', which is no {}", column.name,
                    logged, column.type.name());
    }
    ARROW_ASSIGN_OR_RAISE(value, formatValues(value, column.type));
    return static_cast<const arrow::StringArray&>(*value).GetString(0);
}

std::string toLoggedValue(const std::string& printed, const Type& type)
{
    if (!type.is(TypeKind::Timestamp))
        return printed;
    // Without the Z, Spark would read it in its session's zone.
    std::string text = printed.find('.') == std::string::npos ? printed + "." : printed;
    std::ranges::replace(text, ' ', 'T');
    text.resize(text.find('.') + 7, '0');
    return text + "Z";
}

std::optional<int64_t> parseLoggedTime(std::string_view text)
{
    const auto time = arrow::Scalar::Parse(arrow::timestamp(arrow::TimeUnit::MICRO), text);
    if (!time.ok())
        return std::nullopt;
    return static_cast<const arrow::TimestampScalar&>(**time).value;
}

} // namespace bucketscope
