#include "core/formats/columnar/FlatColumn.h"

#include "core/base/Columns.h"
#include "core/base/Gather.h"
#include "core/formats/ParseFields.h"

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/encoding.h>

#include <algorithm>

namespace bucketscope {
namespace {

using Bytes = std::span<const uint8_t>;
using TypePtr = std::shared_ptr<arrow::DataType>;

Status damaged()
{
    return fail("A page does not have the values that it states: the file is damaged");
}

/// Whether run-length coded levels are one run of ones, so that every value is there.
bool isAllPresent(Bytes levels, int64_t values)
{
    uint64_t header = 0;
    for (size_t i = 0; i < 5 && i + 1 < levels.size(); ++i) {
        header |= uint64_t{levels[i] & 0x7FU} << 7 * i;
        if (levels[i] < 0x80)
            return header % 2 == 0 && std::cmp_greater_equal(header / 2, values) &&
                   levels[i + 1] == 1;
    }
    return false;
}

/// Which rows of a page have a value.
class Presence {
public:
    /// Returns the page's bytes after its levels.
    Result<Bytes> start(const parquet::DataPage& page, bool isOptional)
    {
        Bytes bytes(page.data(), page.size());
        m_isAll = !isOptional;
        if (page.type() == parquet::PageType::DATA_PAGE_V2) {
            const auto& second = static_cast<const parquet::DataPageV2&>(page);
            const int64_t skipped = second.repetition_levels_byte_length();
            const int32_t length = second.definition_levels_byte_length();
            if (skipped < 0 || length < 0 || skipped + length > page.size())
                return damaged();
            bytes = bytes.subspan(skipped);
            m_isAll = m_isAll || isAllPresent(bytes.first(length), page.num_values());
            m_levels.SetDataV2(length, 1, page.num_values(), bytes.data());
            return bytes.subspan(length);
        }
        if (!isOptional)
            return bytes;
        const auto coding =
            static_cast<const parquet::DataPageV1&>(page).definition_level_encoding();
        const int length =
            m_levels.SetData(coding, 1, page.num_values(), bytes.data(), page.size());
        m_isAll = coding == parquet::Encoding::RLE &&
                  isAllPresent(bytes.first(length).subspan(sizeof(int32_t)), page.num_values());
        return bytes.subspan(length);
    }

    bool isAll() const { return m_isAll; }

    /// For each of the next rows its place among those that have a value, or -1.
    Result<std::vector<int32_t>> places(int rows, int& present)
    {
        std::vector<int16_t> levels(rows);
        if (m_levels.Decode(rows, levels.data()) != rows)
            return damaged();
        std::vector<int32_t> result(rows);
        present = 0;
        for (int row = 0; row < rows; ++row) {
            result[row] = levels[row] != 0 ? present : -1;
            present += levels[row];
        }
        return result;
    }

private:
    parquet::LevelDecoder m_levels;
    bool m_isAll = false;
};

template <typename Stored>
Result<ArrayPtr> decode(parquet::TypedDecoder<Stored>& decoder, int count, const TypePtr& type)
{
    using Value = Stored::c_type;
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(count * int64_t{sizeof(Value)}));
    auto* values = buffer->mutable_data_as<Value>();
    if (count > 0 && decoder.Decode(values, count) != count)
        return damaged();
    if constexpr (std::is_same_v<Value, parquet::ByteArray>) {
        std::vector<Field> fields(count);
        std::transform(values, values + count, fields.begin(),
                       [](const Value& value) { return value.ptr ? Field(value) : Field(""); });
        Tally unused;
        const Type text{type->id() == arrow::Type::STRING ? TypeKind::String : TypeKind::Binary};
        return parseFields(fields, text, unused, BinaryText::Raw);
    } else {
        return arrow::MakeArray(arrow::ArrayData::Make(type, count, {nullptr, buffer}, 0));
    }
}

template <typename Stored>
class TypedColumn : public FlatColumn {
public:
    TypedColumn(const parquet::ColumnDescriptor& column, TypePtr type, OpenPages open)
        : m_column(column), m_type(std::move(type)), m_open(std::move(open))
    {
    }

    Result<ArrayPtr> read(int64_t firstRow, int64_t rows) override
    {
        m_wanted = firstRow;
        std::vector<ArrayPtr> parts;
        while (m_row < firstRow + rows) {
            if (m_pageEnd <= std::max(m_row, firstRow))
                ARROW_RETURN_NOT_OK(nextPage());
            const bool isWanted = m_row >= firstRow;
            const int64_t end =
                std::min({m_pageEnd, isWanted ? firstRow + rows : firstRow, m_row + batchRows});
            ARROW_ASSIGN_OR_RAISE(ArrayPtr part, readInPage(static_cast<int>(end - m_row)));
            m_row = end;
            if (isWanted)
                parts.push_back(std::move(part));
        }
        return parts.size() == 1 ? parts[0] : arrow::Concatenate(parts);
    }

private:
    /// Goes to the next page that has a wanted row.
    Status nextPage()
    {
        if (!m_pages) {
            m_pages = m_open();
            m_pages->set_data_page_filter([this](const parquet::DataPageStats& page) {
                const bool isPassed = m_pageEnd + page.num_values <= m_wanted;
                m_pageEnd += isPassed ? page.num_values : 0;
                return isPassed;
            });
        }
        while ((m_page = m_pages->NextPage())) {
            if (m_page->type() == parquet::PageType::DICTIONARY_PAGE)
                ARROW_RETURN_NOT_OK(readDictionary(static_cast<parquet::DictionaryPage&>(*m_page)));
            else if (const auto& page = static_cast<parquet::DataPage&>(*m_page);
                     page.num_values() > 0)
                return startPage(page);
        }
        return damaged();
    }

    Status readDictionary(const parquet::DictionaryPage& page)
    {
        // Every entry takes at least four bytes, so a false count allocates nothing.
        if (page.num_values() > page.size() / 4)
            return damaged();
        const auto decoder = parquet::MakeTypedDecoder<Stored>(parquet::Encoding::PLAIN, &m_column);
        decoder->SetData(page.num_values(), page.data(), page.size());
        return decode(*decoder, page.num_values(), m_type).Value(&m_dictionary);
    }

    Status startPage(const parquet::DataPage& page)
    {
        m_row = m_pageEnd;
        m_pageEnd += page.num_values();
        ARROW_ASSIGN_OR_RAISE(const Bytes values,
                              m_presence.start(page, m_column.max_definition_level() > 0));
        m_isCoded = page.encoding() == parquet::Encoding::RLE_DICTIONARY ||
                    page.encoding() == parquet::Encoding::PLAIN_DICTIONARY;
        if (m_isCoded && !m_dictionary)
            return damaged();
        if (m_isCoded && !m_codes)
            m_codes = parquet::MakeDictDecoder<parquet::Int32Type>();
        if (!m_isCoded && (!m_values || m_values->encoding() != page.encoding()))
            m_values = parquet::MakeTypedDecoder<Stored>(page.encoding(), &m_column);
        parquet::Decoder& decoder =
            m_isCoded ? static_cast<parquet::Decoder&>(*m_codes) : *m_values;
        decoder.SetData(page.num_values(), values.data(), static_cast<int>(values.size()));
        return Status::OK();
    }

    Result<ArrayPtr> readInPage(int rows)
    {
        if (m_presence.isAll())
            return readPresent(rows);
        int present = 0;
        ARROW_ASSIGN_OR_RAISE(std::vector<int32_t> places, m_presence.places(rows, present));
        if (present == 0)
            return arrow::MakeArrayOfNull(m_type, rows);
        ARROW_ASSIGN_OR_RAISE(ArrayPtr values, readPresent(present));
        if (present == rows)
            return values;
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr indices, toIndices(std::move(places)));
        return takeValues(values, indices);
    }

    Result<ArrayPtr> readPresent(int count)
    {
        if (!m_isCoded)
            return decode(*m_values, count, m_type);
        std::vector<int32_t> codes(count);
        m_codes->DecodeIndices(count, codes.data());
        uint32_t largest = 0;
        for (const uint32_t code : codes)
            largest = std::max(largest, code);
        if (largest >= m_dictionary->length())
            return damaged();
        return takeValues(m_dictionary, toArray(std::move(codes)));
    }

    const parquet::ColumnDescriptor& m_column;
    TypePtr m_type;
    OpenPages m_open;
    std::unique_ptr<parquet::PageReader> m_pages;
    std::shared_ptr<parquet::Page> m_page;
    int64_t m_row = 0; ///< The next that the decoders would give.
    int64_t m_pageEnd = 0;
    int64_t m_wanted = 0;
    Presence m_presence;
    bool m_isCoded = false;
    ArrayPtr m_dictionary;
    std::unique_ptr<parquet::DictDecoder<parquet::Int32Type>> m_codes;
    std::unique_ptr<parquet::TypedDecoder<Stored>> m_values;
};

bool isWhole(const parquet::LogicalType& meaning, int bits)
{
    if (!meaning.is_int())
        return meaning.is_none();
    const auto& integer = static_cast<const parquet::IntLogicalType&>(meaning);
    return integer.is_signed() && integer.bit_width() == bits;
}

} // namespace

std::unique_ptr<FlatColumn> FlatColumn::of(const parquet::ColumnDescriptor& column, OpenPages open)
{
    if (column.schema_node()->parent()->parent() || column.max_repetition_level() > 0)
        return nullptr;
    const auto typed = [&]<typename Stored>(Stored, const TypePtr& type) {
        return std::make_unique<TypedColumn<Stored>>(column, type, std::move(open));
    };
    const parquet::LogicalType& meaning = *column.logical_type();
    const parquet::Type::type stored = column.physical_type();
    if (stored == parquet::Type::INT32 && (meaning.is_date() || isWhole(meaning, 32)))
        return typed(parquet::Int32Type(), meaning.is_date() ? arrow::date32() : arrow::int32());
    if (stored == parquet::Type::INT64 && isWhole(meaning, 64))
        return typed(parquet::Int64Type(), arrow::int64());
    if (stored == parquet::Type::FLOAT && meaning.is_none())
        return typed(parquet::FloatType(), arrow::float32());
    if (stored == parquet::Type::DOUBLE && meaning.is_none())
        return typed(parquet::DoubleType(), arrow::float64());
    if (stored == parquet::Type::BYTE_ARRAY && (meaning.is_string() || meaning.is_none()))
        return typed(parquet::ByteArrayType(), meaning.is_none() ? arrow::binary() : arrow::utf8());
    return nullptr;
}

} // namespace bucketscope
