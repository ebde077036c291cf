#pragma once

#include "core/base/Job.h"

namespace bucketscope::cli {

/// A job that Ctrl-C or SIGTERM cancels. A second signal ends the process at once. Call it once,
/// before any thread starts.
Job interruptibleJob();

bool outputIsTerminal();
/// Once nobody reads the output any more, this fails and outputIsClosed() turns true.
Status writeOutput(std::string_view text);
bool outputIsClosed();
/// A line on stderr.
void tell(std::string_view message);

/// The last line of a terminal's stderr, until the next call or the next output. Empty clears it.
void showStatusLine(std::string_view line);
/// Whether there is a person at a terminal who answers yes. Cancelled by `stop`.
Result<bool> askYesOrNo(std::string_view question, const std::stop_token& stop);

/// A file, which may be a pipe. "-" is the standard input.
Result<std::string> readInput(const std::string& path, const Job& job);

} // namespace bucketscope::cli
