#include "core/analysis/sample/Estimation.h"

#include "core/analysis/sample/HotKeys.h"
#include "core/analysis/sample/SampleYield.h"
#include "core/base/Text.h"

#include <algorithm>
#include <set>

namespace bucketscope {
namespace {

using Function = SampleForm::Summary::Function;

/// Numbers the distinct runs of text, and finds them without copying.
class TextIndex {
public:
    using Run = std::span<const std::optional<std::string>>;

    void add(Run run) { m_numbers.emplace(Texts(run.begin(), run.end()), m_numbers.size()); }

    std::optional<int> find(Run run) const
    {
        const auto found = m_numbers.find(run);
        return found == m_numbers.end() ? std::nullopt : std::optional(found->second);
    }

private:
    struct Order {
        using is_transparent = void;
        bool operator()(Run a, Run b) const { return std::ranges::lexicographical_compare(a, b); }
    };
    std::map<Texts, int, Order> m_numbers;
};

/// What the sample was drawn from.
struct Frame {
    std::vector<Stratum> strata;
    TextIndex index;
    /// Whether the strata's rows were counted, rather than scaled up from the sample.
    bool counted = true;
    /// Why no group can have an interval, as a clause.
    std::string doubt;
};

struct SampledKeys {
    KeyEvidence evidence;
    std::optional<int64_t> tableRows = 0; ///< In the partitions that the conditions pick.
};

Result<SampledKeys> sampledKeys(Session& session, const SampleQueries& queries, bool ofJoined,
                                const Job& job)
{
    const SampleRequest& request = queries.request();
    const SampleForm& form = request.form;
    const std::vector<std::string> key = ofJoined ? std::vector{form.join->column} : form.key;
    ARROW_ASSIGN_OR_RAISE(const StatementResult result,
                          session.run(queries.keySizes(ofJoined), job));
    SampledKeys keys{{.outOf = form.outOf}};
    ARROW_RETURN_NOT_OK(
        forEachRow(*result.rows, std::ssize(key), job,
                   [&](const Texts&, Numbers rows) { addPowers(keys.evidence.sizes, *rows[0]); }));

    const ScanPlan& scan = result.plan.scans.front();
    const TableDefinition& definition = *scan.table->definition;

    const TableSnapshot& given = *(ofJoined ? request.joined : request.table);
    std::vector<int64_t>& buckets = keys.evidence.rowsPerBucket;
    if (std::ranges::is_permutation(key, definition.bucketColumns))
        buckets.resize(definition.bucketCount);
    for (size_t i = 0; i < scan.files.size(); ++i) {
        const DataFile& file = scan.table->files[i];
        if (scan.files[i].verdict == Verdict::OtherPartition)
            continue;
        const std::optional<int64_t> rows = rowsOfFile(scan, i, given);
        keys.tableRows =
            rows && keys.tableRows ? std::optional(*rows + *keys.tableRows) : std::nullopt;
        if (rows && file.verified && file.bucket && *file.bucket < std::ssize(buckets))
            buckets[*file.bucket] += *rows;
        else
            buckets.clear();
    }
    return keys;
}

Result<Frame> frameOfKeys(Session& session, const SampleQueries& queries, const Job& job)
{
    const SampleRequest& request = queries.request();
    ARROW_ASSIGN_OR_RAISE(SampledKeys keys, sampledKeys(session, queries, false, job));
    const PowerSums& sizes = keys.evidence.sizes;
    const double rows = keys.tableRows ? *keys.tableRows : sizes[1] * request.form.outOf;
    Frame frame{.strata = {{rows, sizes}}, .counted = keys.tableRows.has_value()};
    frame.index.add({});
    if (request.form.outOf == 1)
        return frame;
    if (!keys.evidence.rowsPerBucket.empty()) {
        ARROW_ASSIGN_OR_RAISE(keys.evidence.nullKeyRows, countOf(session, queries.nullKeys(), job));
    }
    frame.doubt = doubtAboutKeys(keys.evidence);
    if (frame.doubt.empty() && request.joined) {
        ARROW_ASSIGN_OR_RAISE(const SampledKeys others, sampledKeys(session, queries, true, job));
        if (const std::string doubt = doubtAboutKeys(others.evidence); !doubt.empty())
            frame.doubt = fmt::format("in {}, {}", request.joined->name.table, doubt);
    }
    return frame;
}

/// `units` has `groupColumns` before its strata, and a row for each row drawn.
Result<Frame> frameOfRows(Session& session, const SampleQueries& queries, const ResultSet& units,
                          int groupColumns, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const ResultSetPtr strata, rowsOf(session, queries.strata(), job));
    const int columns = std::ssize(strata->schema()) - 1;
    Frame frame;
    ARROW_RETURN_NOT_OK(forEachRow(*strata, columns, job, [&](const Texts& texts, Numbers rows) {
        frame.index.add(texts);
        frame.strata.push_back({*rows[0]});
    }));
    ARROW_RETURN_NOT_OK(
        forEachRow(units, groupColumns + columns, job, [&](const Texts& texts, Numbers) {
            if (const auto stratum = frame.index.find(std::span(texts).subspan(groupColumns)))
                addPowers(frame.strata[*stratum].sizes, 1);
        }));
    return frame;
}

bool isWithin(const std::vector<std::string>& some, const std::vector<std::string>& all)
{
    return std::ranges::all_of(
        some, [&](const std::string& name) { return std::ranges::count(all, name) > 0; });
}

/// Whether each group is made of whole strata, all of whose rows it counts.
bool isKnownCount(const SampleRequest& request)
{
    const SampleForm& form = request.form;
    if (form.summary->function != Function::Count || (!form.isRandom() && request.isFiltered()))
        return false;
    return isWithin(form.summary->groups,
                    form.isStratified() ? form.key : std::vector<std::string>());
}

std::string describe(Doubt doubt, std::string_view unit)
{
    switch (doubt) {
    case Doubt::FewUnits:
        return fmt::format("a figure rests on fewer than {} sampled {}s", fewestUnits, unit);
    case Doubt::FewExtremes:
        return fmt::format("too much hangs on a few {}s", unit);
    case Doubt::NoSpread:
        return fmt::format("the sampled {}s are all alike, which others may not be", unit);
    default:
        return "a large group gave too few rows to speak for it";
    }
}

std::string caveatOf(const SampleSummary& summary, const Frame& frame, std::string_view unit)
{
    std::set<std::string> reasons;
    int64_t lacking = 0;
    for (const SampleSummary::Row& row : summary.rows) {
        if (row.estimate && !row.estimate->margin) {
            reasons.insert(frame.doubt.empty() ? describe(row.estimate->doubt, unit) : frame.doubt);
            ++lacking;
        }
    }
    const auto hasEstimate = [](const SampleSummary::Row& row) { return row.estimate.has_value(); };
    if (std::ranges::none_of(summary.rows, hasEstimate))
        return "No estimate: the sample holds no value to go by.";
    if (lacking == 0)
        return {};
    return fmt::format(
        "No honest interval{}: {}. {}",
        lacking < std::ssize(summary.rows) ? " for " + counted(lacking, "group") : "",
        joined({reasons.begin(), reasons.end()}, ", or "),
        frame.doubt.empty() ? "A larger sample may give one." : "A random sample may give one.");
}

} // namespace

Status addEstimates(SampleSummary& summary, Session& session, const SampleQueries& queries,
                    const Job& job)
{
    const SampleForm& form = queries.request().form;
    const std::vector<std::string>& by = form.summary->groups;
    ARROW_ASSIGN_OR_RAISE(const ResultSetPtr units, rowsOf(session, queries.units(), job));
    ARROW_ASSIGN_OR_RAISE(const Frame frame, form.isRandom() ? frameOfRows(session, queries, *units,
                                                                           std::ssize(by), job)
                                                             : frameOfKeys(session, queries, job));
    TextIndex groups;
    for (const SampleSummary::Row& row : summary.rows)
        groups.add(row.group);
    const SampleDesign design{.strata = frame.strata,
                              .groups = static_cast<int>(summary.rows.size()),
                              .average = form.summary->function == Function::Average,
                              .groupsFollowStrata =
                                  isWithin(by, form.key) || isWithin(form.key, by)};
    const auto forEachUnit = [&](const std::function<void(const DrawnUnit&)>& use) {
        const int textColumns = std::ssize(units->schema()) - 3;
        return forEachRow(*units, textColumns, job, [&](const Texts& texts, Numbers unit) {
            const auto group = groups.find(std::span(texts).first(by.size()));
            const auto stratum = frame.index.find(std::span(texts).subspan(by.size()));
            if (group && stratum && unit[2])
                use({*group, *stratum, *unit[0], *unit[1], *unit[2]});
        });
    };
    ARROW_ASSIGN_OR_RAISE(const auto estimates, estimateGroups(design, forEachUnit));

    const bool isKnown = frame.counted && isKnownCount(queries.request());
    for (size_t i = 0; i < estimates.size(); ++i) {
        std::optional<Estimate>& estimate = summary.rows[i].estimate = estimates[i];
        if (estimate && isKnown)
            estimate->margin = 0;
        else if (estimate && !frame.doubt.empty() && estimate->margin != 0)
            estimate->margin.reset();
    }
    summary.estimated = true;
    summary.caveat = caveatOf(summary, frame, form.isRandom() ? "row" : "key");
    return Status::OK();
}

} // namespace bucketscope
