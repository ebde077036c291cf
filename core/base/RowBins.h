#pragma once

#include "core/base/Spool.h"

#include <optional>
#include <unordered_map>

namespace bucketscope {

/// Reorders `order`, a list of rows, by each row's digit (below `radix`). Equal digits keep their
/// order, so a second call sorts by a second, weightier digit.
void orderByDigit(std::vector<int32_t>& order, std::span<const int32_t> digits, size_t radix);

/// The rows of `batch` in `order`, in the form that RowBins::add() takes. `labels` has one for
/// each row of `batch`. This is the costly part of binning, and any thread may do it.
Result<Batch> labelRows(const Batch& batch, std::vector<int32_t> order,
                        std::vector<int64_t> labels);

/// Sorts rows into any number of bins, one for each label, keeping their order within a bin. They
/// wait in memory until spill() moves them to one scratch file.
class RowBins {
public:
    struct Bin {
        int64_t label = 0;
        int64_t bytes = 0; ///< About the size of the rows that wait in it.
        std::vector<RowRange> spilled;
        std::vector<RowRange> held;
    };

    RowBins(StoragePtr storage, int64_t cacheBytes);

    void add(const Batch& labelled);
    /// In order of first sight.
    const std::vector<Bin>& bins() const { return m_bins; }
    std::optional<size_t> find(int64_t label) const;
    int64_t heldBytes() const { return m_heldBytes; }

    /// Empties a bin into a stream, which must be used up before the next add(). Different bins
    /// may be taken at once. Reading is fastest when neighbours are taken one after another.
    BatchStream take(size_t bin);
    Status spill(const Job& job);

private:
    Status spillBins(size_t first, size_t end);

    std::shared_ptr<Spool> m_spool;
    std::shared_ptr<std::vector<Batch>> m_held = std::make_shared<std::vector<Batch>>();
    int64_t m_heldBytes = 0;
    int64_t m_heldRows = 0;
    std::vector<Bin> m_bins;
    std::unordered_map<int64_t, size_t> m_binOfLabel;
};

} // namespace bucketscope
