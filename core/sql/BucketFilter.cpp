#include "core/sql/BucketFilter.h"

#include "core/base/Text.h"
#include "core/sql/Keywords.h"
#include "core/sql/Lexer.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"
#include "core/sql/SparkHashing.h"

#include <algorithm>

namespace bucketscope::sql {
namespace {

using Names = std::vector<std::string>;

/// In the order in which they are hashed.
Result<Names> keyOf(const Source& source, const TableDefinition& table)
{
    Names names;
    for (const Expr& on : source.sample->on) {
        if (on.kind != Expr::Kind::Name)
            return fail("On a cluster, a bucket sample is ON columns or rand(), not {}", print(on));
        names.push_back(on.text);
    }
    if (names.empty() && !table.isBucketed())
        return fail("Table {} has no buckets, so say what to sample on: ON a column, or ON rand()",
                    source.table.text());
    return names.empty() || std::ranges::is_permutation(names, table.bucketColumns)
               ? table.bucketColumns
               : names;
}

/// SQL for each row's bucket, from 0.
Result<std::string> bucketOf(const Names& key, const TableDefinition& table, int64_t buckets,
                             Engine engine)
{
    const Schema columns = table.allColumns();
    Names values;
    std::string hash;
    for (const std::string& name : key) {
        const auto index = findColumn(columns, name);
        if (!index)
            return fail("The table has no column {}.{}", name,
                        didYouMean(name, columnNames(columns)));
        const Type& type = columns[*index].type;
        // Another engine may have guessed another type from the folders' names.
        values.push_back(print(findColumn(table.partitionColumns, name)
                                   ? Expr::cast(Expr::name(name), type)
                                   : Expr::name(name)));
        if (engine == Engine::Spark && table.hash != HashScheme::Spark) {
            ARROW_ASSIGN_OR_RAISE(const std::string own,
                                  hiveHashInSpark(table.hash, values.back(), type));
            hash = hash.empty() ? own : fmt::format("(31 * ({} & 4294967295) + {})", hash, own);
        }
    }
    if (table.hash == HashScheme::Spark) {
        if (engine != Engine::Spark)
            return fail("Hive lacks the spark hash, so it would sample other rows. Run the sample "
                        "on Spark, or here.");
        return fmt::format("pmod(hash({}), {})", joined(values, ", "), buckets);
    }
    if (engine == Engine::Hive)
        hash = fmt::format("{}({})", table.hash == HashScheme::Hive1 ? "hash" : "murmur_hash",
                           joined(values, ", "));
    return fmt::format("({} & 2147483647) % {}", hash, buckets);
}

class Speller {
public:
    Speller(std::string_view statement, Engine engine,
            const std::function<Result<TableDefinition>(const TableName&)>& definitionOf)
        : m_text(statement), m_tokens(tokenize(statement)), m_engine(engine),
          m_definitionOf(definitionOf)
    {
        std::erase_if(m_tokens, [](const Token& t) { return t.kind == Token::Kind::Comment; });
    }

    Result<SpelledOut> run()
    {
        for (size_t i = 1; i < m_tokens.size(); ++i) {
            if (wordAt(i) != "TABLESAMPLE" || wordAt(i + 1) != "(")
                continue;
            if (wordAt(i + 2) == "BUCKET")
                ARROW_RETURN_NOT_OK(replace(i));
            else
                m_result.notes.push_back(fmt::format(
                    "{} takes a PERCENT, size or ROWS sample by its own rule, so the rows differ "
                    "from those here.",
                    engineName(m_engine)));
        }
        m_result.statement += m_text.substr(m_done);
        return std::move(m_result);
    }

private:
    std::string wordAt(size_t i) const
    {
        return i < m_tokens.size()
                   ? upperCase(m_text.substr(m_tokens[i].span.offset, m_tokens[i].span.length))
                   : "";
    }

    bool isAlias(size_t i) const
    {
        const std::string word = wordAt(i);
        return !word.empty() &&
               (word == "AS" || m_tokens[i].kind == Token::Kind::QuotedName ||
                (m_tokens[i].kind == Token::Kind::Word && !isStructural(word) &&
                 !isAmong(word, "ANTI CLUSTER DISTRIBUTE LIMIT MINUS NATURAL OFFSET PIVOT QUALIFY "
                                "SEMI SORT UNPIVOT WINDOW")));
    }

    Result<std::string> filterOf(const Source& source)
    {
        const Sample& sample = *source.sample;
        if (sample.bucket < 1 || sample.bucket > sample.outOf || sample.outOf > INT32_MAX)
            return fail("There is no BUCKET {} OUT OF {}: buckets count from 1", sample.bucket,
                        sample.outOf);
        if (sample.on.size() == 1 && sample.on[0].kind == Expr::Kind::Call &&
            sample.on[0].text == "rand") {
            m_result.notes.push_back(fmt::format(
                "{} has random numbers of its own, so it draws other rows.", engineName(m_engine)));
            return fmt::format("floor({} * {}) = {}", print(sample.on[0]), sample.outOf,
                               sample.bucket - 1);
        }
        ARROW_ASSIGN_OR_RAISE(const TableDefinition table, m_definitionOf(source.table));
        ARROW_ASSIGN_OR_RAISE(const Names key, keyOf(source, table));
        ARROW_ASSIGN_OR_RAISE(const std::string bucket,
                              bucketOf(key, table, sample.outOf, m_engine));
        return fmt::format("{} = {}", bucket, sample.bucket - 1);
    }

    /// `clause` is the place of TABLESAMPLE.
    Status replace(size_t clause)
    {
        const size_t first = clause - (clause >= 3 && wordAt(clause - 2) == "." ? 3 : 1);
        size_t last = clause + 1;
        for (int depth = 1; depth > 0 && last + 1 < m_tokens.size();) {
            const std::string word = wordAt(++last);
            depth += word == "(" ? 1 : word == ")" ? -1 : 0;
        }
        const size_t start = m_tokens[first].span.offset;
        const size_t end = m_tokens[last].span.offset + 1;
        const std::string before = first > 0 ? wordAt(first - 1) : "";
        if (start < m_done || !isAmong(before, "FROM JOIN ,"))
            return fail("TABLESAMPLE(BUCKET ...) must follow the name of a table, and any alias "
                        "comes after it");
        const std::string query =
            fmt::format("SELECT * FROM {}", m_text.substr(start, end - start));
        const Result<Statement> parsed = parseStatement(query, {0, query.size()});
        if (!parsed.ok())
            return fail("{}", parsed.status().message());
        const Source& source = *std::get<Select>(std::get<Query>(*parsed).body).from;
        ARROW_ASSIGN_OR_RAISE(const std::string filter, filterOf(source));
        m_result.statement +=
            fmt::format("{}(SELECT * FROM {} WHERE {}){}", m_text.substr(m_done, start - m_done),
                        trimmed(m_text.substr(start, m_tokens[clause].span.offset - start)), filter,
                        isAlias(last + 1) ? "" : " " + printName(source.table.table));
        m_done = end;
        return Status::OK();
    }

    std::string_view m_text;
    std::vector<Token> m_tokens;
    Engine m_engine;
    const std::function<Result<TableDefinition>(const TableName&)>& m_definitionOf;
    SpelledOut m_result;
    size_t m_done = 0; ///< How much of the text is in the result.
};

} // namespace

Result<SpelledOut>
spellOutBuckets(std::string_view statement, Engine engine,
                const std::function<Result<TableDefinition>(const TableName&)>& definitionOf)
{
    return Speller(statement, engine, definitionOf).run();
}

} // namespace bucketscope::sql
