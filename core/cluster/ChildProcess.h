#pragma once

#include "core/base/Errors.h"

#include <chrono>

namespace bucketscope {

/// Another program, started with no shell and no terminal, that we talk to through its standard
/// streams. It is told to end when this is destroyed, and killed if it has not within seconds.
class ChildProcess {
public:
    /// Where the program finds the text of share(). It lies in memory, and has no name on any disk.
    static constexpr std::string_view sharedPath = "/dev/fd/42";

    /// The first argument is the program. `variable` is a `NAME=value` to add to its environment.
    static Result<std::unique_ptr<ChildProcess>> start(std::vector<std::string> arguments,
                                                       std::string variable);
    ChildProcess() = default;
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    Status share(std::string_view text) const;
    /// To its standard input. If it has ended, receive() will tell.
    void send(std::string_view line) const;

    enum class Heard { Something, Nothing, End };
    /// Appends some of what it has written, waiting at most `patience` for any.
    Heard receive(std::string& output, std::string& errors, std::chrono::milliseconds patience);

private:
    int m_id = 0;
    int m_shared = -1;
    int m_input = -1;
    int m_output = -1;
    int m_errors = -1;
};

} // namespace bucketscope
