#pragma once

#include <cstdint>
#include <string>

/// Each makes its inputs under `scratch`, and prints its rows of a Markdown table.
namespace bucketscope::bench {

struct Setup {
    std::string scratch;
    int64_t rows = 0;
    int files = 0;
    /// Of the things that are timed by their quickest run.
    int repeats = 0;
};

void printStepHeadings();
/// Starts this program again, with `firstPaintOption`.
void timeStart(const Setup& setup);
void timeManyFiles(const Setup& setup);
void timeManyBuckets(const Setup& setup);
void timeManyColumns(const Setup& setup);
void timeLargeResult(const Setup& setup);

/// Prints a table of its own: the same jobs in the window and on the command line.
void compareJobs(const Setup& setup);

constexpr auto firstPaintOption = "first-paint";
/// What the program does with that option: it shows the window, and says when that is painted.
int showUntilPainted();

} // namespace bucketscope::bench
