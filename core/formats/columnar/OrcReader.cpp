#include "core/base/Text.h"
#include "core/formats/FormatOptions.h"
#include "core/formats/columnar/Conform.h"
#include "core/formats/columnar/OrcInput.h"
#include "core/formats/columnar/OrcVectors.h"
#include "core/table/StatedColumns.h"

#include <algorithm>

namespace bucketscope {
namespace {

Result<std::vector<std::string>> namesOf(const orc::Type& row)
{
    if (row.getKind() != orc::STRUCT)
        return fail("The rows of this ORC file are not structs, so it is no table's file");
    std::vector<std::string> names(row.getSubtypeCount());
    for (size_t i = 0; i < names.size(); ++i)
        names[i] = row.getFieldName(i);
    return names;
}

/// The batches of one stripe.
struct StripeStream {
    ColumnChoice choice;
    std::shared_ptr<Tally> tally;
    std::vector<Type> storedTypes;
    std::unique_ptr<orc::Reader> file;
    std::unique_ptr<orc::RowReader> rows;
    std::unique_ptr<orc::ColumnVectorBatch> vector;

    Result<Batch> next() const
    {
        if (!rows->next(*vector))
            return Batch();
        const auto& fields = dynamic_cast<const orc::StructVectorBatch&>(*vector).fields;
        const auto count = static_cast<int64_t>(vector->numElements);
        std::vector<ArrayPtr> arrays;
        for (size_t i = 0; i < storedTypes.size(); ++i) {
            ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(),
                                  fromOrc(*fields.at(i), count, storedTypes[i], *tally));
        }
        return choice.arrange(arrays, count, *tally);
    }
};

class OrcReader : public FileReader, public std::enable_shared_from_this<OrcReader> {
public:
    OrcReader(SourceFile file, const orc::Reader& reader, std::vector<int> positions)
        : m_file(std::move(file)), m_tail(reader.getSerializedFileTail()),
          m_positions(std::move(positions)), m_rows(static_cast<int64_t>(reader.getNumberOfRows())),
          m_blocks(stripesOf(reader))
    {
    }

    std::vector<Block> blocks(int64_t /*textBlockBytes*/) const override { return m_blocks; }
    Result<int64_t> countRows(const Job& /*job*/) const override { return m_rows; }

    BatchStream read(const Block& block, const std::vector<int>& columns,
                     const Job& job) const override
    {
        return deferred([self = shared_from_this(), index = block.index, columns, job] {
            return self->openStripe(self->m_blocks.at(index),
                                    {self->m_file.table->columns, self->m_positions, columns},
                                    job.tally);
        });
    }

private:
    Result<BatchStream> openStripe(const Block& stripe, const ColumnChoice& choice,
                                   const std::shared_ptr<Tally>& tally) const
    {
        const std::vector<int>& wanted = choice.fileColumns();
        if (wanted.empty())
            return choice.nullRows(*stripe.rows);
        const auto stream = std::make_shared<StripeStream>(choice, tally);
        ARROW_ASSIGN_OR_RAISE(stream->file, openOrc(m_file, m_tail, tally));
        for (const int column : wanted) {
            ARROW_ASSIGN_OR_RAISE(stream->storedTypes.emplace_back(),
                                  hiveTypeOf(*stream->file->getType().getSubtype(column)));
        }
        orc::RowReaderOptions options;
        options.include(std::list<uint64_t>(wanted.begin(), wanted.end()));
        options.range(stripe.offset, 1);
        options.setUseTightNumericVector(true);
        stream->rows = stream->file->createRowReader(options);
        // A batch takes at most 4 MB of the stripe, which may unpack to many times that.
        const int64_t parts = std::max<int64_t>(stripe.bytes >> 22, 0) + 1;
        stream->vector =
            stream->rows->createRowBatch(std::clamp<int64_t>(*stripe.rows / parts, 1, batchRows));
        return BatchStream([stream] { return stream->next(); });
    }

    SourceFile m_file;
    std::string m_tail;
    std::vector<int> m_positions;
    int64_t m_rows;
    std::vector<Block> m_blocks;
};

} // namespace

Result<ReaderPtr> openOrcReader(SourceFile file)
{
    ARROW_ASSIGN_OR_RAISE(const auto reader, openOrc(file));
    ARROW_ASSIGN_OR_RAISE(const auto names, namesOf(reader->getType()));
    const std::vector<std::string> wanted = columnNames(file.table->columns);
    const auto areEvents = [](const std::vector<std::string>& columns) {
        return columns.size() == 6 && lowerCase(columns[1]) == "originaltransaction" &&
               columns[5] == "row";
    };
    if (areEvents(names) && !areEvents(wanted))
        return fail(
            "This is a file of a transactional (ACID) table. Open that table's folder to read it");
    ARROW_ASSIGN_OR_RAISE(const bool forced, flagOf(*file.table, "orc.force.positional.evolution"));
    ARROW_ASSIGN_OR_RAISE(std::vector<int> positions,
                          forced || std::ranges::all_of(names, isPlaceholder)
                              ? matchPositions(wanted.size(), names.size())
                              : matchNames(wanted, names));
    return std::make_shared<OrcReader>(std::move(file), *reader, std::move(positions));
}

Result<Schema> orcColumns(const SourceFile& file)
{
    ARROW_ASSIGN_OR_RAISE(const auto reader, openOrc(file));
    ARROW_ASSIGN_OR_RAISE(const auto names, namesOf(reader->getType()));
    Schema columns;
    for (size_t i = 0; i < names.size(); ++i) {
        ARROW_ASSIGN_OR_RAISE(
            Type type, about("Column " + names[i], hiveTypeOf(*reader->getType().getSubtype(i))));
        columns.push_back({names[i], std::move(type)});
    }
    return columns;
}

} // namespace bucketscope
