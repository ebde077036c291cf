#pragma once

#include "core/transfer/ColumnProfile.h"
#include "core/transfer/Import.h"

namespace bucketscope::transfer {

/// How the text of a column becomes values.
struct ColumnReading {
    /// Void for a column that is empty so far. It is stored as STRING.
    Type type;
    /// The user chose the type, so `007` may be 7. A type that we found takes only values that
    /// would have led us to that same type.
    bool chosen = false;
    bool rounds = false; ///< To the nearest FLOAT or DOUBLE.
    /// While one of these two is unset, no value that depends on it fits.
    std::optional<char> decimalMark;
    std::optional<DateOrder> dateOrder;
    bool takesPlus = false;
    bool takesShortYears = false;
    bool takesEmptyText = false; ///< As NULL, in a column that is not text.

    /// It is text for now, and more rows could yet give it a type.
    bool provisional = false;
    ImportChoice doubt = ImportChoice::None; ///< What would give it one.
    /// The value that keeps a column of numbers or dates as text, and what is the matter with it.
    Witness cause;
    std::string_view trouble;

    Type storedType() const { return type.is(TypeKind::Void) ? Type{TypeKind::String} : type; }
};

/// One for each column. `chosen` has the types that the user chose, by position.
std::vector<ColumnReading> chooseReadings(const CsvFile& file, const FileProfile& profile,
                                          const std::map<size_t, Type>& chosen);

/// Why the column is text although it looks like something else. It may have no text.
ImportNote explainText(const CsvFile& file, const std::string& name, const ColumnReading& reading);

/// Fails at the first value that does not fit, which isMisfit() then tells. `placeOf` says where a
/// field of that index is in the file: "Line 7".
Result<ArrayPtr> convertColumn(const std::string& name, std::span<const Field> fields,
                               const ColumnReading& reading,
                               const std::function<std::string(size_t)>& placeOf);
bool isMisfit(const Status& status);

} // namespace bucketscope::transfer
