#include "core/analysis/sample/Dialects.h"

#include "core/base/Text.h"
#include "core/sql/BucketFilter.h"
#include "core/sql/Keywords.h"
#include "core/sql/Lexer.h"
#include "core/sql/Printer.h"
#include "core/sql/Quoting.h"

#include <algorithm>

namespace bucketscope {

using sql::Expr;
using Method = SampleForm::Method;

namespace {

struct Draw {
    sql::Select rows;
    std::string caveat;
};

/// Whether the table's hash of the key is the key itself, which any engine can work out.
bool hashesToItself(const SampleRequest& request)
{
    const Schema columns = request.columns();
    const Type& type = columns[*findColumn(columns, request.form.key[0])].type;
    return request.table->definition->hash == HashScheme::Hive1 && request.form.key.size() == 1 &&
           type.isInteger() && !type.is(TypeKind::BigInt);
}

/// The sampled columns in the order in which Hive hashes them.
std::vector<Expr> keyOf(const SampleQueries& queries)
{
    const std::vector<std::string>& declared = queries.request().table->definition->bucketColumns;
    const std::vector<std::string>& picked = queries.request().form.key;
    std::vector<Expr> key;
    for (const std::string& name :
         std::ranges::is_permutation(picked, declared) ? declared : picked)
        key.push_back(queries.column(name));
    return key;
}

Expr withoutSign(Expr hash)
{
    return Expr::call("bitwise_and", {std::move(hash), Expr::integer(INT32_MAX)});
}

Expr trinoHash(const std::vector<Expr>& key)
{
    std::vector<Expr> texts = {Expr::string("|")};
    for (const Expr& part : key)
        texts.push_back(Expr::cast(part, {TypeKind::String}));
    Expr hash = Expr::call("concat_ws", std::move(texts));
    for (const char* step : {"to_utf8", "xxhash64", "from_big_endian_64"})
        hash = Expr::call(step, {hash});
    return hash;
}

/// Trino has no BUCKET x OUT OF y.
Draw drawBucketInTrino(const SampleQueries& queries)
{
    const SampleRequest& request = queries.request();
    const std::vector<Expr> key = keyOf(queries);
    const bool sameKeys = hashesToItself(request);
    const Expr hash =
        sameKeys ? Expr::call("coalesce", {key[0], Expr::integer(0)}) : trinoHash(key);
    const Expr bucket = Expr::call("%", {withoutSign(hash), Expr::integer(request.form.outOf)});
    Draw draw{queries.matching()};
    narrow(draw.rows, Expr::call("=", {bucket, Expr::integer(request.form.bucket - 1)}));
    if (!sameKeys)
        draw.caveat =
            "Trino lacks this table's hash, so it takes the same share of whole keys, but "
            "not the same keys.";
    return draw;
}

/// `rows`, ordered if asked and cut to the form's size, as a subquery.
sql::Select firstOf(sql::Select rows, std::vector<sql::OrderItem> order, const SampleForm& form)
{
    rows.items = {{Expr::star()}};
    return selectFrom({.body = std::move(rows), .orderBy = std::move(order), .limit = form.amount},
                      "drawn");
}

Result<Draw> drawBlock(const SampleQueries& queries, Engine engine)
{
    const SampleForm& form = queries.request().form;
    if (form.method != Method::FirstRows || form.wholeBlocks) {
        return fail("{} cannot take the first blocks or bytes of a table: its TABLESAMPLE draws at "
                    "random. Choose Random, or a number of rows cut at a row.",
                    engineName(engine));
    }
    const sql::Select matching = queries.matching();
    Draw draw{firstOf({.from = matching.from, .where = queries.partitionTest()}, {}, form),
              fmt::format("{} takes whichever rows it reads first.", engineName(engine))};
    if (queries.request().isFiltered())
        draw.rows.where = matching.where;
    return draw;
}

std::string hiveCaveat(const SampleRequest& request)
{
    if (request.form.isBlockSample())
        return "Hive cuts a bare SELECT at a row, and gives any other query whole splits.";
    if (request.table->definition->hash == HashScheme::Spark)
        return "Hive lacks Spark's hash, so it takes the same share of keys, but other keys.";
    return {};
}

bool sortsByHiddenColumn(const SampleForm& form)
{
    return form.order && !form.summary && !form.columns.empty() &&
           std::ranges::count(form.columns, form.order->name) == 0;
}

Result<Draw> drawIn(const SampleQueries& queries, Engine engine)
{
    const SampleForm& form = queries.request().form;
    if (form.isRandom()) {
        Draw draw{queries.drawn(),
                  fmt::format("{} draws by the same rule, but other rows{}.", engineName(engine),
                              engine == Engine::Trino ? ", anew each run" : "")};
        if (form.method == Method::RandomRows && engine != Engine::Hive)
            draw.rows = firstOf(queries.matching(), draw.rows.from->subquery->sortBy, form);
        return draw;
    }
    if (engine == Engine::Hive)
        return Draw{queries.drawn(), hiveCaveat(queries.request())};
    if (form.isBlockSample())
        return drawBlock(queries, engine);
    return engine == Engine::Spark ? Draw{queries.drawn()} : drawBucketInTrino(queries);
}

std::string inQuotes(std::string_view text, char quote)
{
    std::string token(1, quote);
    for (const char c : text)
        token.append(c == quote ? 2 : 1, c);
    return token + quote;
}

/// Our printer puts keywords and types in upper case, and names and functions in lower.
std::string trinoWord(std::string_view word, bool isCalled)
{
    if (word == "STRING" || word == "FLOAT")
        return word == "FLOAT" ? "REAL" : "VARCHAR";
    if (isCalled)
        return std::string(word == "instr" ? "strpos" : word);
    constexpr std::string_view reservedThereAlone =
        "current_catalog current_path current_role current_schema current_time current_user "
        "deallocate escape except execute extract json_array json_exists json_object json_query "
        "json_table json_value listagg localtime localtimestamp natural normalize prepare "
        "recursive skip trim uescape unnest";
    return sql::isAmong(word, reservedThereAlone) ? inQuotes(word, '"') : std::string(word);
}

std::string trinoToken(sql::Token::Kind kind, std::string_view text, bool isCalled)
{
    switch (kind) {
    case sql::Token::Kind::QuotedName:
        return inQuotes(sql::unquoteName(text), '"');
    case sql::Token::Kind::String:
        return inQuotes(sql::unquoteString(text), '\'');
    case sql::Token::Kind::Number:
        return std::string(text.substr(0, text.find_first_of("YSLBD")));
    default:
        return trinoWord(text, isCalled);
    }
}

} // namespace

std::string inTrinoSpelling(std::string_view hiveql)
{
    std::string text;
    size_t done = 0;
    for (const sql::Token& token : sql::tokenize(hiveql)) {
        const size_t start = token.span.offset;
        if (start < done)
            continue;
        text += hiveql.substr(done, start - done);
        done = start + token.span.length;
        if (hiveql.substr(start).starts_with("rand(")) {
            text += "random()"; // It takes no seed: an argument would be an upper bound.
            done = hiveql.find(')', start) + 1;
        } else {
            text += trinoToken(token.kind, hiveql.substr(start, token.span.length),
                               hiveql.substr(done).starts_with('('));
        }
    }
    return text;
}

Result<Translation> translateSample(const SampleQueries& queries, Engine engine)
{
    ARROW_ASSIGN_OR_RAISE(Draw draw, drawIn(queries, engine));
    SampleRequest request = queries.request();
    if (SampleForm& form = request.form; engine == Engine::Hive && sortsByHiddenColumn(form)) {
        form.columns.push_back(form.order->name);
        draw.caveat += draw.caveat.empty() ? "" : " ";
        draw.caveat += "The sort column is shown too, as Hive 2.3 requires.";
    }
    ARROW_ASSIGN_OR_RAISE(const SampleQueries adapted, SampleQueries::of(std::move(request)));
    sql::Query query = adapted.shaped(std::move(draw.rows));
    // Trino alone puts NULL last by default, whatever the direction.
    for (sql::OrderItem& item : query.orderBy) {
        if (engine == Engine::Trino && !item.descending)
            item.nullsFirst = true;
    }
    std::string text = sql::print(query);
    if (engine == Engine::Trino)
        text = inTrinoSpelling(text);
    if (engine == Engine::Spark) {
        const SampleRequest& tables = queries.request();
        const auto definitionOf = [&](const TableName& name) {
            return *(name == tables.table->name ? tables.table : tables.joined)->definition;
        };
        ARROW_ASSIGN_OR_RAISE(sql::SpelledOut spelled,
                              sql::spellOutBuckets(text, engine, definitionOf));
        text = std::move(spelled.statement);
    }
    return Translation{(draw.caveat.empty() ? "" : "-- " + draw.caveat + "\n") + text + ";",
                       draw.caveat};
}

} // namespace bucketscope
