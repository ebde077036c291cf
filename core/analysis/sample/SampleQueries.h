#pragma once

#include "core/analysis/sample/SampleForm.h"
#include "core/sql/Statement.h"

namespace bucketscope {

/// Builds every query that a form needs, all over the very same drawn rows.
class SampleQueries {
public:
    /// Fails, in words for the form's user, on a missing column or a mistyped value.
    static Result<SampleQueries> of(SampleRequest request);

    const SampleRequest& request() const { return m_request; }

    /// Any SET that must come before the queries.
    std::vector<sql::Statement> settings() const;
    /// The rows or summary that the form asks for. Order and limit apply once it is drawn.
    sql::Query sample() const { return shaped(drawn()); }
    /// The form's summary of all rows that match, with no order or limit.
    sql::Query wholeTable() const;
    /// How many rows are drawn.
    sql::Query sampleSize() const;

    /// A row for each unit and group: the groups, any strata, and a DrawnUnit's three numbers.
    sql::Query units() const;
    /// For a random sample: any strata, and their rows in the whole table.
    sql::Query strata() const;
    /// For a bucket sample: the rows of each sampled key, of the table or the joined one.
    sql::Query keySizes(bool ofJoined = false) const;
    /// For a bucket sample: how many rows of the table have a NULL key.
    sql::Query nullKeys() const;

    /// HiveQL for settings() and sample(), and on request for the queries that support them.
    std::string script(bool withSupport = false) const;

    // The steps of sample(), for engines that draw rows in another way.

    /// FROM and WHERE of all rows that match.
    sql::Select matching() const;
    /// FROM and WHERE of the rows in the sample.
    sql::Select drawn() const;
    /// Adds the form's columns or summary, its order and its limit.
    sql::Query shaped(sql::Select rows) const;
    /// A column by the name that the form has for it.
    sql::Expr column(const std::string& name) const;
    /// Only the conditions that pick partitions, for the table on its own.
    const std::optional<sql::Expr>& partitionTest() const { return m_partitionTest; }

private:
    explicit SampleQueries(SampleRequest request);

    Status check() const;
    Result<std::optional<sql::Expr>> testOfAll(const std::vector<SampleForm::Condition>& conditions,
                                               bool qualified) const;
    /// `wanted`, lengthened until no column has that name.
    std::string freeName(std::string wanted) const;
    sql::SelectItem item(const std::string& name) const;
    sql::SelectItem measure() const;
    sql::Select summarized(sql::Select rows) const;
    sql::Select drawnByStratum() const;
    sql::Query keyUnits() const;

    SampleRequest m_request;
    Schema m_columns;
    size_t m_ownColumns;
    std::optional<sql::Expr> m_test;
    std::optional<sql::Expr> m_partitionTest;
};

/// `SELECT ... FROM (query) alias`, with no items yet.
sql::Select selectFrom(sql::Query query, std::string alias);
/// Adds a test that rows must pass as well.
void narrow(sql::Select& select, sql::Expr test);

} // namespace bucketscope
