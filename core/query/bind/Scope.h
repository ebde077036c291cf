#pragma once

#include "core/query/expression/Expression.h"
#include "core/sql/Span.h"

namespace bucketscope {

/// The columns that a clause can name.
struct Scope {
    struct Entry {
        std::string table; ///< The alias or table name that qualifies it.
        std::string name;
        ExpressionPtr value;
        bool inStar = true;
        /// The twin of a USING column, which only its table's name reaches.
        bool needsTable = false;
    };

    std::vector<Entry> entries;

    bool hasTable(const std::string& table) const;
    bool hasColumn(const std::string& table, const std::string& name) const;
    /// `table` may be empty. Fails when there is no such column, or more than one.
    Result<ExpressionPtr> find(const std::string& table, const std::string& name) const;
    /// What `*` or `table.*` stands for.
    Result<std::vector<Entry>> star(const std::string& table) const;
};

/// What is the same all through a statement.
struct Circumstances {
    std::string database;
    /// The timestamp at which it began. Null outside a statement.
    ExpressionPtr now;
};

/// Gives out the columns of one query, each with an id of its own.
class ColumnMaker {
public:
    ExpressionPtr make(std::string name, Type type);

private:
    int m_next = 0;
};

} // namespace bucketscope
