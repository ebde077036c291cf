#include "app/cli/Console.h"

#include "core/base/Text.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <poll.h>
#include <thread>
#include <unistd.h>

namespace bucketscope::cli {
namespace {

bool closed = false;

/// Held while anything is written, so that the status line never lands amid other text.
std::recursive_mutex terminal;
bool showsStatus = false;
bool isAmidLine = false;

/// Messages quote files and scripts, whose control characters must not reach the terminal.
std::string printable(std::string_view text)
{
    std::string safe;
    for (const unsigned char c : text)
        safe += c < ' ' && c != '\n' ? fmt::format("\\x{:02X}", c) : std::string(1, c);
    return safe;
}

/// Ctrl-C does not end a read, since it only asks for a stop.
Status awaitInput(int descriptor, const std::stop_token& stop)
{
    for (pollfd input{descriptor, POLLIN}; ::poll(&input, 1, 100) == 0;) {
        if (stop.stop_requested())
            return Status::Cancelled("Cancelled");
    }
    return Status::OK();
}

std::string systemReason()
{
    return std::generic_category().message(errno);
}

} // namespace

Job interruptibleJob()
{
    std::signal(SIGPIPE, SIG_IGN);
    sigset_t interrupts;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &interrupts, nullptr);

    std::stop_source source;
    Job job{.stop = source.get_token()};
    std::thread([interrupts, source]() mutable {
        int number = 0;
        sigwait(&interrupts, &number);
        source.request_stop();
        sigwait(&interrupts, &number);
        _exit(1); // Commits are atomic, so this is as safe as a crash.
    }).detach();
    return job;
}

bool outputIsTerminal()
{
    return isatty(STDOUT_FILENO) != 0;
}

Status writeOutput(std::string_view text)
{
    static const bool sharesTerminal = outputIsTerminal();
    std::unique_lock lock(terminal, std::defer_lock);
    if (sharesTerminal && !text.empty()) {
        lock.lock();
        showStatusLine({});
        isAmidLine = !text.ends_with('\n');
    }
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
        return Status::OK();
    closed = errno == EPIPE;
    return Status::IOError("Cannot write the output: ", systemReason());
}

bool outputIsClosed()
{
    return closed;
}

void tell(std::string_view message)
{
    const std::scoped_lock lock(terminal);
    showStatusLine({});
    std::fputs((printable(message) + "\n").c_str(), stderr);
}

void showStatusLine(std::string_view line)
{
    const std::scoped_lock lock(terminal);
    if (isAmidLine || (line.empty() && !showsStatus))
        return;
    showsStatus = !line.empty();
    // Wrapping is off meanwhile, so that a narrow terminal cuts the line.
    std::fputs(fmt::format("\r\033[K\033[?7l{}\033[?7h", printable(line)).c_str(), stderr);
}

Result<bool> askYesOrNo(std::string_view question, const std::stop_token& stop)
{
    if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0)
        return false;
    const std::scoped_lock lock(terminal);
    showStatusLine({});
    std::fputs((printable(question) + " [y/N] ").c_str(), stderr);
    ARROW_RETURN_NOT_OK(awaitInput(STDIN_FILENO, stop));
    std::array<char, 256> answer{};
    return ::read(STDIN_FILENO, answer.data(), answer.size()) > 0 && std::tolower(answer[0]) == 'y';
}

Result<std::string> readInput(const std::string& path, const Job& job)
{
    constexpr int64_t longest = 64 << 20;
    const auto close = [](FILE* file) { std::fclose(file); };
    const std::unique_ptr<FILE, decltype(close)> opened(
        path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"));
    const int input = path == "-" ? STDIN_FILENO : opened ? fileno(opened.get()) : -1;
    std::string text;
    std::array<char, 65536> buffer;
    while (input >= 0) {
        ARROW_RETURN_NOT_OK(awaitInput(input, job.stop));
        const ssize_t bytes = ::read(input, buffer.data(), buffer.size());
        if (bytes == 0)
            return text;
        if (bytes < 0)
            break;
        if (std::ssize(text.append(buffer.data(), bytes)) > longest) {
            return fail("{} is longer than {}, the most that a script may be. Load many rows with "
                        "the import command.",
                        path, formatBytes(longest));
        }
    }
    return Status::IOError("Cannot read ", path, ": ", systemReason());
}

} // namespace bucketscope::cli
