#pragma once

#include "core/formats/ParseFields.h"
#include "core/formats/text/LineFormat.h"

#include <map>

namespace bucketscope {

/// Turns runs of lines into columns. One thread at a time may call it.
class Decoder {
public:
    virtual ~Decoder() = default;

    /// Finds the fields of a run from LineReader, and returns the number of its rows.
    virtual Result<int64_t> split(std::string_view lines) = 0;
    /// One column of some of those rows. The run must still be valid.
    virtual Result<ArrayPtr> column(int position, int64_t firstRow, int64_t rows) = 0;
    /// Some text of the run's `rows` that no column takes, or none. Within a nested value, it is
    /// found only once its column was asked for.
    virtual Field surplus(int64_t rows) const = 0;
};

class LineDecoder : public Decoder {
public:
    /// The same rows as lines of another table, for which mayCopyLines() holds. `known` has the
    /// columns that were decoded already, by position, so that no lost value is counted twice.
    virtual Result<ArrayPtr> lines(const LineFormat& target, int64_t firstRow, int64_t rows,
                                   const std::map<int, ArrayPtr>& known) = 0;
};

/// The arguments must outlive the decoder.
std::unique_ptr<LineDecoder> makeHiveDecoder(const Dialect& dialect, const Schema& columns,
                                             Tally& tally);
std::unique_ptr<Decoder> makeCsvDecoder(const Dialect& dialect, const Schema& columns,
                                        Tally& tally);

} // namespace bucketscope
