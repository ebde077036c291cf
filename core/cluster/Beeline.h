#pragma once

#include "core/base/Job.h"
#include "core/cluster/ClusterConnection.h"

namespace bucketscope {

class ChildProcess;

/// One running beeline with its session on the server. The URL, the password and the statements
/// reach it through memory, and so are in no process list, file or history.
class Beeline {
public:
    static Result<std::unique_ptr<Beeline>> connect(const ClusterConnection& connection,
                                                    const Job& job);
    /// The server cancels what the session is still running.
    ~Beeline();

    /// Starts beeline's `commands`, a line each. They stop at the first that fails.
    Status start(std::string_view commands);
    /// Appends some of their output, amid beeline's prompts. False once all of it is in. Fails with
    /// the server's own message.
    Result<bool> read(std::string& output, const Job& job);
    /// start(), and read() to the end.
    Result<std::string> run(std::string_view commands, const Job& job);

    /// False while commands are unfinished, and once the connection is lost.
    bool isReady() const { return m_isReady; }

private:
    Beeline() = default;

    void send(std::string_view command);
    Status failure() const;

    ClusterConnection m_connection;
    std::unique_ptr<ChildProcess> m_process;
    std::string m_errors;
    /// Beeline has no command that prints, but it complains of an unknown one by name.
    std::string m_succeeded;
    std::string m_ended;
    bool m_isReady = false;
};

} // namespace bucketscope
