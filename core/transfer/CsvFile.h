#pragma once

#include "core/base/Batch.h"
#include "core/transfer/CsvLayout.h"
#include "core/transfer/CsvText.h"

namespace bucketscope::transfer {

/// One column of some rows. The fields are valid during the call that is given them.
struct FieldColumn {
    std::span<const Field> fields;
    const char* text = nullptr; ///< What the fields point into,
    int64_t textOffset = 0;     ///< and where that lies in the file.

    int64_t offsetOf(Field field) const { return textOffset + (field.data() - text); }
};

/// Is given one or more rows, on any thread. It returns a batch to pass on, or null.
using FieldConsumer = std::function<Result<Batch>(std::span<const FieldColumn>)>;

/// What a pass over the file met besides fields.
struct PassReport {
    std::atomic<int64_t> emptyRows = 0; ///< Those that were passed over.
    std::atomic<int64_t> nullLines = 0; ///< Blank lines of a lone column, read as NULL unasked.
};

/// A CSV file whose layout is known. Errors do not name it.
class CsvFile {
public:
    /// Without `readsAll`, pieces() may not be called.
    static Result<CsvFile> open(Storage& storage, const std::string& path,
                                const CsvOptions& options, bool readsAll, const Job& job);

    const CsvText& text() const { return *m_text; }
    const CsvLayout& layout() const { return m_layout; }
    const CsvOptions& options() const { return m_options; }
    /// From here on, the text has only blank lines.
    int64_t blankTailOffset() const { return m_blankTailOffset; }

    /// Reads the rows of the first megabyte.
    Status head(const FieldConsumer& use) const;
    bool headIsAll() const;
    /// The offset of a last line that looks like a row of totals. None if the end is out of reach.
    std::optional<int64_t> findTotalRow() const;
    /// All rows, split on any threads. This object and `report` must outlive the pieces.
    Pieces pieces(const FieldConsumer& use, PassReport& report, const Job& job) const;

private:
    std::shared_ptr<const CsvText> m_text;
    CsvLayout m_layout;
    CsvOptions m_options;
    int64_t m_blankTailOffset = 0;
};

/// A value for a message: in quotes, on one line, and cut if it is long.
std::string excerpt(std::string_view text);

} // namespace bucketscope::transfer
