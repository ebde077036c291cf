#pragma once

#include "core/query/Session.h"

namespace bucketscope::lessons {

/// The result of each statement of a script.
using Results = std::vector<StatementResult>;
using TextRows = std::vector<std::vector<std::string>>;

/// A warehouse in a temporary folder that goes with this object. Statements that name a path are
/// refused, and so is any I/O outside the folder. One thread at a time may use it.
class Scratch {
public:
    /// The most files that may be written between two resets.
    static constexpr int maxFiles = 10'000;

    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    const std::string& folder() const { return m_folder; }

    /// Leaves one table: `numbers`, whose column `n` counts from 0 to 9,999.
    Status reset(const Job& job);
    /// In a session of its own. An error has its place in the script.
    Result<Results> run(std::string_view script, const Job& job);
    /// The last result of a script that may change nothing, and must end with a query.
    Result<StatementResult> query(std::string_view script, const Job& job) const;
    /// With every file counted.
    Result<SnapshotPtr> table(std::string_view name, const Job& job) const;

private:
    Result<Results> execute(std::string_view script, bool mayChange, const Job& job) const;

    std::string m_folder;
    Warehouse m_warehouse;
};

/// The first rows as Hive prints them.
Result<TextRows> textRows(const ResultSet& rows, int64_t limit);

} // namespace bucketscope::lessons
