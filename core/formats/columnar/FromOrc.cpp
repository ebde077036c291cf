#include "core/formats/ParseFields.h"
#include "core/formats/columnar/OrcVectors.h"
#include "core/hash/Digits.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/buffer_builder.h>
#include <orc/Vector.hh>

#include <algorithm>

namespace bucketscope {
namespace {

using BufferPtr = std::shared_ptr<arrow::Buffer>;
using DataPtr = std::shared_ptr<arrow::ArrayData>;

/// Converts one vector.
class Converter {
public:
    Converter(const orc::ColumnVectorBatch& vector, int64_t rows, const Type& type, Tally& tally)
        : m_vector(vector), m_rows(rows), m_type(type), m_tally(tally)
    {
    }

    Result<ArrayPtr> convert() const
    {
        switch (m_type.kind) {
        case TypeKind::Boolean:
            return booleans();
        case TypeKind::TinyInt:
            return numbers<int8_t, orc::ByteVectorBatch>();
        case TypeKind::SmallInt:
            return numbers<int16_t, orc::ShortVectorBatch>();
        case TypeKind::Int:
            return numbers<int32_t, orc::IntVectorBatch>();
        case TypeKind::BigInt:
            return numbers<int64_t, orc::LongVectorBatch>();
        case TypeKind::Date:
            return numbers<int32_t, orc::LongVectorBatch>();
        case TypeKind::Float:
            return numbers<float, orc::FloatVectorBatch>();
        case TypeKind::Double:
            return numbers<double, orc::DoubleVectorBatch>();
        case TypeKind::Decimal:
            return decimals();
        case TypeKind::Timestamp:
            return timestamps();
        case TypeKind::Array:
            return arrays();
        case TypeKind::Map:
            return maps();
        case TypeKind::Struct:
            return structs();
        default:
            return texts();
        }
    }

private:
    template <typename Vector>
    const Vector& as() const
    {
        return dynamic_cast<const Vector&>(m_vector);
    }

    bool isValid(int64_t row) const
    {
        return !m_vector.hasNulls || m_vector.notNull.data()[row] != 0;
    }

    Result<BufferPtr> asBits(const void* bytes) const
    {
        arrow::TypedBufferBuilder<bool> bits;
        ARROW_RETURN_NOT_OK(bits.Append(static_cast<const uint8_t*>(bytes), m_rows));
        return bits.Finish();
    }

    Result<ArrayPtr> finish(std::vector<BufferPtr> buffers,
                            std::vector<DataPtr> children = {}) const
    {
        BufferPtr validity;
        if (m_vector.hasNulls) {
            ARROW_ASSIGN_OR_RAISE(validity, asBits(m_vector.notNull.data()));
        }
        buffers.insert(buffers.begin(), validity);
        return arrow::MakeArray(arrow::ArrayData::Make(m_type.toArrow(), m_rows, std::move(buffers),
                                                       std::move(children)));
    }

    template <typename T, typename ValueAt>
    Result<ArrayPtr> fixed(ValueAt valueAt) const
    {
        ARROW_ASSIGN_OR_RAISE(const BufferPtr buffer, arrow::AllocateBuffer(m_rows * sizeof(T)));
        T* values = buffer->mutable_data_as<T>();
        for (int64_t row = 0; row < m_rows; ++row)
            values[row] = isValid(row) ? static_cast<T>(valueAt(row)) : T();
        return finish({buffer});
    }

    template <typename T, typename Vector>
    Result<ArrayPtr> numbers() const
    {
        return fixed<T>([values = as<Vector>().data.data()](int64_t row) { return values[row]; });
    }

    Result<ArrayPtr> booleans() const
    {
        ARROW_ASSIGN_OR_RAISE(const BufferPtr bits, asBits(as<orc::ByteVectorBatch>().data.data()));
        return finish({bits});
    }

    Result<ArrayPtr> decimals() const
    {
        using digits::Int128;
        if (const auto* narrow = dynamic_cast<const orc::Decimal64VectorBatch*>(&m_vector))
            return fixed<Int128>([&](int64_t row) { return narrow->values.data()[row]; });
        const orc::Int128* values = as<orc::Decimal128VectorBatch>().values.data();
        return fixed<Int128>([&](int64_t row) {
            return Int128{values[row].getHighBits()} << 64 | values[row].getLowBits();
        });
    }

    Result<ArrayPtr> timestamps() const
    {
        const auto& vector = as<orc::TimestampVectorBatch>();
        return fixed<int64_t>([&](int64_t row) {
            const int64_t nanos = vector.nanoseconds.data()[row];
            if (nanos % 1000 != 0)
                ++m_tally.cutTimestamps;
            return digits::Int128{vector.data.data()[row]} * digits::microsPerSecond +
                   digits::floorDivide(nanos, 1000);
        });
    }

    Result<ArrayPtr> texts() const
    {
        const auto& vector = as<orc::StringVectorBatch>();
        std::vector<Field> fields(m_rows);
        for (int64_t row = 0; row < m_rows; ++row) {
            if (!isValid(row))
                continue;
            const int64_t length = vector.length.data()[row];
            if (length < 0)
                return fail("A text has a negative length: the file is damaged");
            fields[row] = length == 0 ? "" : Field(vector.data.data()[row], length);
        }
        const Type plain{m_type.isText() ? TypeKind::String : TypeKind::Binary};
        return parseFields(fields, plain, m_tally, BinaryText::Raw);
    }

    Result<DataPtr> child(const orc::ColumnVectorBatch& vector, int64_t rows, size_t index) const
    {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr values,
                              fromOrc(vector, rows, m_type.children[index], m_tally));
        return values->data();
    }

    Result<BufferPtr> narrowed(const int64_t* offsets) const
    {
        if (!std::is_sorted(offsets, offsets + m_rows + 1) || offsets[m_rows] >> 31 != 0)
            return fail("A collection has an impossible length: the file is damaged");
        return arrow::Buffer::FromVector(std::vector<int32_t>(offsets, offsets + m_rows + 1));
    }

    Result<ArrayPtr> arrays() const
    {
        const auto& vector = as<orc::ListVectorBatch>();
        const int64_t count = vector.offsets.data()[m_rows];
        ARROW_ASSIGN_OR_RAISE(const BufferPtr offsets, narrowed(vector.offsets.data()));
        ARROW_ASSIGN_OR_RAISE(const DataPtr items, child(*vector.elements, count, 0));
        return finish({offsets}, {items});
    }

    Result<ArrayPtr> maps() const
    {
        const auto& vector = as<orc::MapVectorBatch>();
        const int64_t count = vector.offsets.data()[m_rows];
        ARROW_ASSIGN_OR_RAISE(const BufferPtr offsets, narrowed(vector.offsets.data()));
        ARROW_ASSIGN_OR_RAISE(const DataPtr keys, child(*vector.keys, count, 0));
        ARROW_ASSIGN_OR_RAISE(const DataPtr items, child(*vector.elements, count, 1));
        if (keys->GetNullCount() > 0)
            return fail("A map with a NULL key is not supported. Leave this column out");
        const auto entry = m_type.toArrow()->field(0)->type();
        return finish({offsets}, {arrow::ArrayData::Make(entry, count, {nullptr}, {keys, items})});
    }

    Result<ArrayPtr> structs() const
    {
        std::vector<DataPtr> children;
        for (size_t i = 0; i < m_type.children.size(); ++i) {
            ARROW_ASSIGN_OR_RAISE(children.emplace_back(),
                                  child(*as<orc::StructVectorBatch>().fields[i], m_rows, i));
        }
        return finish({}, std::move(children));
    }

    const orc::ColumnVectorBatch& m_vector;
    int64_t m_rows;
    const Type& m_type;
    Tally& m_tally;
};

} // namespace

Result<ArrayPtr> fromOrc(const orc::ColumnVectorBatch& vector, int64_t rows, const Type& type,
                         Tally& tally)
{
    // liborc may leave the vector of a child with no values untouched.
    if (rows == 0)
        return arrow::MakeEmptyArray(type.toArrow());
    return Converter(vector, rows, type, tally).convert();
}

} // namespace bucketscope
