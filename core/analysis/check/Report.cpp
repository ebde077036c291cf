#include "core/analysis/check/Report.h"

#include "core/analysis/check/ReportCharts.h"
#include "core/base/Text.h"

#include <algorithm>

namespace bucketscope {
namespace {

constexpr std::string_view styleSheet = R"(
:root { color-scheme: light dark; --page: #f3f4f6; --card: #fff; --text: #1c2430; --muted: #5d6877;
  --line: #dfe3e8; --bar: #3b7ddd; --error: #b3261e; --warning: #a85400; --fine: #16703a; }
@media (prefers-color-scheme: dark) { :root { --page: #16191e; --card: #20242b; --text: #e6e9ee;
  --muted: #a0a9b6; --line: #353b45; --bar: #6aa3f0; --error: #ff8a80; --warning: #f5a54a; --fine: #62c98a; } }
body { font: 15px/1.45 system-ui, sans-serif; background: var(--page); color: var(--text);
  max-width: 960px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h1 { margin: 0; } h2 { font-size: 1.05em; margin: 0 0 .6em; } h3 { font-size: 1em; margin: 1em 0 0; }
p { margin: .25em 0; } small, .muted, th { color: var(--muted); }
section, .figures div { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: .9em 1.1em; }
section, .figures { margin: .8em 0; } .figures { display: flex; gap: .8em; flex-wrap: wrap; }
.figures div { flex: 1; white-space: nowrap; } .figures b { display: block; font-size: 1.5em; }
.error { color: var(--error); } .warning { color: var(--warning); } .fine { color: var(--fine); }
svg { width: 100%; } rect { fill: var(--bar); } rect.hot { fill: #e07b18; }
text { fill: var(--muted); font-size: 12px; } line { stroke: var(--text); stroke-dasharray: 4 3; }
table { border-collapse: collapse; width: 100%; } td, th { border-bottom: 1px solid var(--line); padding: .25em; text-align: right; }
td:first-child, th:first-child { text-align: left; }
)";

/// The first few, and how many more there are.
std::vector<std::string> firstDetails(const Finding& finding, size_t count)
{
    std::vector<std::string> details = finding.details;
    if (details.size() > count) {
        details.resize(count);
        details.push_back(fmt::format(
            "and {} more", formatCount(std::ssize(finding.details) - std::ssize(details))));
    }
    return details;
}

std::string rowsText(const TableSnapshot& table)
{
    return formatCount(table.knownRows()) + (table.damagedFiles() > 0 ? " (partial)" : "");
}

std::string section(std::string_view title, const std::string& body)
{
    return fmt::format("<section><h2>{}</h2>{}</section>\n", htmlEscaped(title), body);
}

std::string figuresHtml(const Distribution& distribution)
{
    const TableSnapshot& table = distribution.table();
    const bool isPartitioned = !table.definition->partitionColumns.empty();
    std::string html;
    for (const auto& [name, value] : std::vector<std::pair<std::string, std::string>>{
             {"Rows", rowsText(table)},
             {"Size", formatBytes(table.bytes())},
             {"Partitions", isPartitioned ? formatCount(table.partitionCount()) : "none"},
             {"Files", formatCount(std::ssize(table.files))},
             {"Skew (1.0× is even)", formatSkew(distribution.skew(Measure::Rows))}})
        html += fmt::format("<div><small>{}</small><b>{}</b></div>", name, value);
    return fmt::format(R"(<div class="figures">{}</div>)", html);
}

std::string findingsHtml(const TableCheck& check)
{
    constexpr size_t mostDetails = 100;
    const bool isDetected = check.detected() && !check.declared;
    std::string html = fmt::format(
        "<p>{}{}</p>", isDetected ? "No DDL was given, so the layout was detected. " : "",
        htmlEscaped(check.detection.explanation));
    for (const Finding& finding : check.findings) {
        const std::string_view severity = severityName(finding.severity);
        html += fmt::format(R"(<h3 class="{0}">{1} <small>{0}</small></h3><p>{2}</p>)", severity,
                            htmlEscaped(finding.title), htmlEscaped(finding.message));
        if (!finding.remedy.empty())
            html += fmt::format("<p><b>Remedy.</b> {}</p>", htmlEscaped(finding.remedy));
        std::string items;
        for (const std::string& detail : firstDetails(finding, mostDetails))
            items += fmt::format("<li>{}</li>", htmlEscaped(detail));
        html += items.empty() ? "" : fmt::format(R"(<ul class="muted">{}</ul>)", items);
    }
    return html;
}

std::string topKeysHtml(const TableCheck& check)
{
    const auto& buckets = check.census.buckets;
    const auto largest = std::ranges::max_element(buckets, {}, &KeyCensus::Bucket::rows);
    std::string html =
        fmt::format("<table><tr><th>{}<th>rows<th>share of the bucket",
                    htmlEscaped(joined(check.table->definition->bucketColumns, ", ")));
    for (const KeyCensus::TopKey& key : largest->top) {
        html += fmt::format("<tr><td>{}<td>{}<td>{}", htmlEscaped(key.text), formatCount(key.rows),
                            htmlEscaped(formatShare(key.rows, largest->rows)));
    }
    return section(fmt::format("Top keys in bucket {}, the largest", largest - buckets.begin() + 1),
                   html + "</table>");
}

} // namespace

std::string htmlReport(const TableCheck& check)
{
    const TableSnapshot& table = *check.table;
    const Distribution distribution(check.table);
    std::string body = figuresHtml(distribution) + section("Findings", findingsHtml(check));
    if (table.knownRows() > 0) {
        body += section(fmt::format("Rows per {}", distribution.noun()), barsSvg(distribution));
        if (table.partitions.size() > 1)
            body += section(table.definition->isBucketed() ? "Partitions × buckets"
                                                           : "Partitions × files",
                            heatmapSvg(check.table));
    }
    if (check.census.rows > 0)
        body += topKeysHtml(check);
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{0}: layout report</title><style>{1}</style></head><body>
<h1>{0}</h1><p class="muted">{2}</p><p class="muted">{3}</p>
{4}<p class="muted">The even share is what each part would hold if all were equal, and skew is the largest over that.
Buckets count from 1, so bucket 1 is the file numbered 0. Made with Bucketscope {5}.</p>
</body></html>
)",
                       htmlEscaped(table.name.text()), styleSheet,
                       htmlEscaped(describeLayout(table)),
                       htmlEscaped(childPath(table.folder, table.part)), body, BUCKETSCOPE_VERSION);
}

std::string textReport(const TableCheck& check)
{
    constexpr size_t mostDetails = 10;
    const TableSnapshot& table = *check.table;
    std::string text = fmt::format(
        "{}\n{} rows in {}, {} of {}\n{}\n", childPath(table.folder, table.part), rowsText(table),
        counted(std::ssize(table.files), "file"), formatBytes(table.bytes()),
        table.definition->provider(), check.detection.explanation);
    for (const Finding& finding : check.findings) {
        text += fmt::format("\n{}: {}\n  {}\n", upperCase(severityName(finding.severity)),
                            finding.title, finding.message);
        for (const std::string& detail : firstDetails(finding, mostDetails))
            text += fmt::format("    {}\n", detail);
        if (!finding.remedy.empty())
            text += fmt::format("  Remedy: {}\n", finding.remedy);
    }
    // A value from a file must not be able to steer the terminal.
    std::ranges::replace_if(text, [](char c) { return c >= 0 && c < ' ' && c != '\n'; }, '?');
    return text;
}

} // namespace bucketscope
