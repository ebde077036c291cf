#include "core/analysis/sample/SampleYield.h"

#include "core/base/Text.h"

#include <algorithm>
#include <cmath>

namespace bucketscope {

using Method = SampleForm::Method;

namespace {

/// The partitions that a sample is drawn from.
struct Source {
    std::optional<int64_t> rows = 0;
    int64_t files = 0;
    int64_t bytes = 0;
    /// The planner's, which counts blocks rather than files, and may ask it of each partition.
    std::optional<int64_t> bytesAsked;
};

Source sourceOf(const SampleRequest& request, const ScanPlan& scan)
{
    Source source{.bytesAsked = scan.bytesAsked};
    for (size_t i = 0; i < scan.files.size(); ++i) {
        if (scan.files[i].verdict == Verdict::OtherPartition)
            continue;
        const std::optional<int64_t> rows = rowsOfFile(scan, i, *request.table);
        source.rows = source.rows && rows ? std::optional(*source.rows + *rows) : std::nullopt;
        ++source.files;
        source.bytes += scan.table->files[i].bytes;
    }
    return source;
}

/// None where it depends on counts that we lack.
std::optional<double> shareAsked(const SampleForm& form, const Source& source)
{
    const auto amountOver = [&](int64_t whole) {
        const int64_t amount = source.bytesAsked.value_or(form.amount);
        return std::min(1.0, static_cast<double>(amount) / std::max<int64_t>(whole, 1));
    };
    switch (form.method) {
    case Method::Bucket:
        return 1.0 / form.outOf;
    case Method::Bytes:
        return amountOver(source.bytes);
    case Method::FirstRows:
    case Method::RandomRows:
        return source.rows ? std::optional(amountOver(*source.rows)) : std::nullopt;
    case Method::StratifiedRows:
        return std::nullopt;
    default:
        return form.percent / 100;
    }
}

std::string wish(const SampleForm& form, const Source& source)
{
    switch (form.method) {
    case Method::Bucket:
        return fmt::format("1 in {} keys", formatCount(form.outOf));
    case Method::Bytes:
        return formatBytes(form.amount) + (source.bytesAsked > form.amount ? " a partition" : "");
    case Method::FirstRows:
    case Method::RandomRows:
        return counted(form.amount, "row");
    case Method::StratifiedRows:
        return counted(form.amount, "row") + " a group";
    default:
        return fmt::format("{}%{}", form.percent, form.isStratified() ? " of each group" : "");
    }
}

std::string describeAsked(const SampleForm& form, const Source& source, std::optional<double> share)
{
    std::vector<std::string> parts;
    if (source.rows && share) {
        parts.push_back(fmt::format("{} of {}", formatCount(std::llround(*share * *source.rows)),
                                    counted(*source.rows, "row")));
    } else if (source.rows) {
        parts.push_back("from " + counted(*source.rows, "row"));
    }
    // To give every row its chance, a random sample looks at them all.
    const double read = form.isRandom() ? 1 : share.value_or(1);
    const auto files = static_cast<int64_t>(std::ceil(read * source.files - 1e-9));
    parts.push_back(fmt::format("{} of {}", formatCount(files), counted(source.files, "file")));
    const int64_t bytes = source.bytesAsked.value_or(std::llround(read * source.bytes));
    parts.push_back(fmt::format("{} of {}", formatBytes(bytes), formatBytes(source.bytes)));
    return fmt::format("Asked for {}: {}", wish(form, source), joined(parts, " · "));
}

std::string_view whyApart(const SampleForm& form)
{
    if (form.method == Method::Bucket)
        return "A bucket sample takes whole keys, and keys differ in size.";
    if (form.method == Method::FirstRows)
        return "With whole blocks, every split gives that many rows.";
    return form.wholeBlocks
               ? "A block sample runs on to the end of the block or file that reaches its size."
               : "A block sample counts bytes, not rows, and each partition gives at least a row.";
}

} // namespace

std::optional<int64_t> rowsOfFile(const ScanPlan& scan, size_t index, const TableSnapshot& earlier)
{
    const DataFile& file = scan.table->files[index];
    if (file.rows || index >= earlier.files.size())
        return file.rows;
    const DataFile& known = earlier.files[index];
    return known.path == file.path && known.modified == file.modified ? known.rows : std::nullopt;
}

SampleYield yieldOf(const SampleRequest& request, const ScanPlan& scan, int64_t rows)
{
    const SampleForm& form = request.form;
    const Source source = sourceOf(request, scan);
    const std::optional<double> share = shareAsked(form, source);
    SampleYield yield{describeAsked(form, source, share),
                      fmt::format("Got {}{} · {} · {}", counted(rows, "row"),
                                  request.isFiltered() ? " matching" : "",
                                  counted(scan.filesRead(), "file"),
                                  formatBytes(scan.bytesRead()))};
    if (form.isRandom() || form.join || !share || !source.rows)
        return yield;
    const double wanted = *share * *source.rows;
    const double slack = wanted / 4 + 1;
    if (rows > wanted + slack || (rows < wanted - slack && !request.isFiltered()))
        yield.why = whyApart(form);
    yield.alternative = form;
    // An exact number would be drawn from the rows that match, and so be a larger share.
    yield.alternative->method = request.isFiltered() ? Method::RandomPercent : Method::RandomRows;
    yield.alternative->percent = *share * 100;
    yield.alternative->amount = std::max<int64_t>(1, std::llround(wanted));
    return yield;
}

} // namespace bucketscope
