#pragma once

#include "core/query/QueryContext.h"
#include "core/query/bind/Scope.h"
#include "core/query/plan/Node.h"

namespace bucketscope {

/// Turns a query's syntax tree into steps, with every name resolved and every type known. It opens
/// the tables, and reads none of their files.
class Binder {
public:
    explicit Binder(const QueryContext& context);

    /// The node's columns have the result's names. `types`, if any, are those of the columns that
    /// an INSERT fills: a query with as many columns gives exactly these.
    Result<Node> bind(const sql::Query& query, const std::vector<Type>& types = {});

private:
    struct Relation {
        Node node;
        Scope scope;
    };
    /// A WITH query sees only those defined before it.
    struct NamedQuery {
        const sql::NamedQuery& definition;
        std::shared_ptr<const NamedQuery> earlier;
    };

    // Binder.cpp
    Result<Node> bindQuery(const sql::Query& query);
    Result<Node> bindUnion(const sql::Union& body);
    Result<Node> bindValues(const sql::Values& values, std::vector<Type> types);
    Status castColumns(Node& node, const std::vector<Type>& types);
    void project(Node& node, Expressions values, const std::vector<std::string>& names);
    static Relation relationOf(Node node, const std::string& alias);

    // BindSelect.cpp
    Result<Node> bindSelect(const sql::Select& select, const sql::Query& query, Relation input);
    Expressions addGroups(Node& node, AggregateStep step, const Expressions& callColumns);

    // BindFrom.cpp
    Result<Relation> bindFrom(const sql::Select& select);
    Result<Relation> bindSource(const sql::Source& source);
    Result<Relation> bindTable(const sql::Source& source, const std::string& alias);
    Status addJoin(Relation& left, const sql::Join& join);
    Status addLateralView(Relation& input, const sql::LateralView& view);

    const QueryContext& m_context;
    Circumstances m_circumstances;
    ColumnMaker m_columns;
    std::shared_ptr<const NamedQuery> m_named;
    int m_sources = 0;
    int m_depth = 0;
};

} // namespace bucketscope
