#pragma once

#include "core/formats/FileReader.h"
#include "core/query/QueryContext.h"
#include "core/query/plan/Node.h"

namespace bucketscope {

/// The rows of a planned node, with its columns in order. Steps that need all of their input, such
/// as GROUP BY, do that work in this call, and the rest is done as the pieces are read. The pieces
/// keep the tables locked, and need neither the node nor the context.
Result<Pieces> execute(const Node& node, const QueryContext& context);

// One for each kind of step that has a file of its own.
Result<Pieces> execute(const Node& node, const ScanStep& scan, const QueryContext& context);
Result<Pieces> execute(const Node& node, const AggregateStep& groups, const QueryContext& context);
Result<Pieces> execute(const Node& node, const JoinStep& join, const QueryContext& context);
Result<Pieces> execute(const Node& node, const ExplodeStep& explode, const QueryContext& context);
Result<Pieces> execute(const Node& node, const WindowStep& window, const QueryContext& context);

/// As execute(), for the writer of `target`. Where text can be copied, the batches end with each
/// row's line, and hold only the values that the writer needs beside it.
Result<Pieces> executeForWrite(const Node& root, const TableDefinition& target,
                               const QueryContext& context);
/// A filter straight above a scan, whose other columns are decoded only for the rows that pass.
/// Nothing where that does not apply.
std::optional<Result<Pieces>> executeSieved(const Node& filter, const ExpressionPtr& condition,
                                            const QueryContext& context);

/// Reads some data columns of a block, perhaps with others in front, and adds to rowsRead.
using ReadBlock = std::function<BatchStream(const FileReader&, const Block&,
                                            const std::vector<int>& columns, const Job&)>;
/// The planned files of a scan, through `read`. `columns` are in the table's order.
Result<Pieces> scanWith(const ReadBlock& read, const Expressions& columns, const ScanStep& scan,
                        const QueryContext& context);

/// Runs `input`, and gives `values` for each of its rows.
Result<Pieces> compute(const Expressions& values, const Node& input, const QueryContext& context);
/// `wanted`, from pieces that hold `columns`.
Pieces computed(const Expressions& wanted, Pieces pieces, const Expressions& columns,
                const Job& job);

/// The key of each row of a batch, in primitive columns.
using KeyOf = std::function<Result<Batch>(const Batch&)>;
/// The same rows by way of a scratch file, in a fixed number of pieces that share no key. A step
/// whose state does not fit the memory budget then works on one piece at a time.
Result<Pieces> spreadByKey(Pieces input, const KeyOf& keyOf, const StoragePtr& storage,
                           const Job& job);

} // namespace bucketscope
