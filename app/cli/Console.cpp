#include "app/cli/Console.h"

#include "core/base/Text.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <thread>
#include <unistd.h>

namespace bucketscope::cli {
namespace {

bool closed = false;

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
    // Messages quote files and scripts, whose control characters must not reach the terminal.
    std::string line;
    for (const unsigned char c : message)
        line += c < ' ' && c != '\n' ? fmt::format("\\x{:02X}", c) : std::string(1, c);
    std::fputs((line + "\n").c_str(), stderr);
}

Result<std::string> readInput(const std::string& path)
{
    constexpr int64_t longest = 64 << 20;
    const auto close = [](FILE* file) { std::fclose(file); };
    const std::unique_ptr<FILE, decltype(close)> opened(
        path == "-" ? nullptr : std::fopen(path.c_str(), "rb"));
    FILE* file = path == "-" ? stdin : opened.get();
    std::string text;
    std::array<char, 65536> buffer;
    while (file && !std::feof(file) && !std::ferror(file)) {
        text.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file));
        if (std::ssize(text) > longest) {
            return fail("{} is longer than {}, the most that a script may be. Load many rows with "
                        "the import command.",
                        path, formatBytes(longest));
        }
    }
    if (!file || std::ferror(file))
        return Status::IOError("Cannot read ", path, ": ", systemReason());
    return text;
}

} // namespace bucketscope::cli
