#include "core/cluster/Beeline.h"

#include "core/base/Storage.h"
#include "core/base/Text.h"
#include "core/cluster/ChildProcess.h"

#include <unicode/unistr.h>

namespace bucketscope {
namespace {

using namespace std::chrono_literals;
constexpr size_t npos = std::string_view::npos;
constexpr std::string_view errorStart = "\nError: ";

/// A line of a Java properties file, which is Latin-1 with \u for the rest.
std::string property(std::string_view key, std::string_view value)
{
    std::string line = fmt::format("{}=", key);
    const auto units = icu::UnicodeString::fromUTF8(value);
    for (int32_t i = 0; i < units.length(); ++i)
        line += fmt::format("\\u{:04x}", static_cast<unsigned>(units[i]));
    return line + '\n';
}

/// Without the names of Java's exceptions that it starts with, and the plan or trace after it.
std::string gistOf(std::string_view error)
{
    constexpr std::string_view thrown = "Exception: ";
    const size_t lineEnd = error.find('\n');
    if (const size_t at = error.substr(0, lineEnd).rfind(thrown); at != npos)
        error.remove_prefix(at + thrown.size());
    error = trimmed(error);
    error = error.substr(0, error.find('\n'));
    // Spark's position is one in the query as we wrapped it.
    return std::string(
        trimmed(error.substr(0, std::min(error.find("(state="), error.find("; line 1 pos ")))));
}

} // namespace

Beeline::~Beeline() = default;

Result<std::unique_ptr<Beeline>> Beeline::connect(const ClusterConnection& connection,
                                                  const Job& job)
{
    ARROW_RETURN_NOT_OK(connection.validate());
    job.progress->begin("Connecting to " + connection.server(), 0);
    // Each of these may be set otherwise in the user's own beeline.properties.
    auto process = ChildProcess::start(
        {connection.beeline, "--silent=true", "--verbose=false", "--color=false", "--force=false",
         "--autosave=false", "--incremental=true", "--showHeader=false", "--nullemptystring=false"},
        "LC_ALL=C.UTF-8");
    if (!process.ok()) {
        return fail("{}. A cluster is reached through beeline, which comes with Hive and with "
                    "Spark. Put it in PATH, or give its path.",
                    process.status().message());
    }
    std::unique_ptr<Beeline> beeline(new Beeline);
    beeline->m_process = std::move(*process);
    beeline->m_connection = connection;
    beeline->m_succeeded = "succeeded" + uniqueToken();
    beeline->m_ended = "ended" + uniqueToken();

    ARROW_RETURN_NOT_OK(beeline->m_process->share(
        property("url", connection.url) + property("user", connection.user) +
        property("password", connection.password) +
        property("driver", "org.apache.hive.jdbc.HiveDriver")));
    beeline->send("!properties");
    // This command does not say that it succeeded, so only an error counts.
    beeline->m_errors = beeline->m_succeeded + '\n';
    const auto deadline = std::chrono::steady_clock::now() + 2min;
    std::string ignored;
    for (bool goesOn = true; goesOn;) {
        ARROW_ASSIGN_OR_RAISE(goesOn, beeline->read(ignored, job));
        if (std::chrono::steady_clock::now() > deadline)
            return fail("{} has not answered for two minutes.", connection.server());
    }
    if (beeline->m_errors.find(errorStart) != npos)
        return about("Cannot connect to " + connection.server(), beeline->failure());
    return beeline;
}

void Beeline::send(std::string_view command)
{
    m_isReady = false;
    m_errors = "\n";
    m_process->send(fmt::format("{} {}\n!{}\n", command, ChildProcess::sharedPath, m_ended));
}

Status Beeline::start(std::string_view commands)
{
    ARROW_RETURN_NOT_OK(m_process->share(fmt::format("{}\n!{}\n", commands, m_succeeded)));
    send("!run");
    return Status::OK();
}

Result<bool> Beeline::read(std::string& output, const Job& job)
{
    ARROW_RETURN_NOT_OK(job.check());
    // All of the output was written before that complaint, so there is no more to wait for.
    const bool hasEnded = m_errors.find(m_ended + '\n') != npos;
    const auto heard = m_process->receive(output, m_errors, hasEnded ? 0ms : 50ms);
    if (heard == ChildProcess::Heard::End)
        return about("beeline has ended", failure());
    if (heard == ChildProcess::Heard::Something || !hasEnded)
        return true;
    constexpr std::string_view connectionLost = "state=08S01";
    m_isReady = m_errors.find(connectionLost) == npos;
    if (m_errors.find(m_succeeded) == npos)
        return failure();
    return false;
}

Result<std::string> Beeline::run(std::string_view commands, const Job& job)
{
    ARROW_RETURN_NOT_OK(start(commands));
    std::string output;
    for (bool goesOn = true; goesOn;) {
        ARROW_ASSIGN_OR_RAISE(goesOn, read(output, job));
    }
    return output;
}

Status Beeline::failure() const
{
    constexpr std::string_view cause = "\nCaused by: ";
    constexpr size_t longest = 1000;
    std::string_view said = m_errors;
    said = said.substr(0, said.find("Aborting command set"));
    std::string message;
    if (const size_t at = said.find(errorStart); at != npos) {
        message = gistOf(said.substr(at + errorStart.size()));
        const size_t last = said.rfind(cause);
        const std::string root = last == npos ? "" : gistOf(said.substr(last + cause.size()));
        if (message.find(root) == npos)
            message += "\nBecause: " + root;
    } else {
        said = trimmed(said);
        message = said.substr(said.rfind('\n') + 1);
    }
    if (message.empty() || message == m_succeeded)
        message = "It gave no reason.";
    return Status::IOError(m_connection.withoutSecrets(message).substr(0, longest));
}

} // namespace bucketscope
