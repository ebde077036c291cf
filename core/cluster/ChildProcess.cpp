#include "core/cluster/ChildProcess.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace bucketscope {
namespace {

constexpr int sharedDescriptor = 42;

Status systemFailure(std::string_view action, int error)
{
    return Status::IOError("Cannot ", action, ": ", std::generic_category().message(error));
}

/// In a session of its own, so that Ctrl-C reaches only us, and with none of our blocked signals.
int spawn(int& id, std::vector<std::string>& arguments, std::string& variable,
          const std::array<int, 4>& descriptors)
{
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& text) { return text.data(); });
    std::vector<char*> variables = {variable.data()};
    for (char** each = environ; *each; ++each) {
        if (!std::string_view(*each).starts_with(variable.substr(0, variable.find('=') + 1)))
            variables.push_back(*each);
    }
    variables.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; target < 4; ++target)
        posix_spawn_file_actions_adddup2(&actions, descriptors[target],
                                         target < 3 ? target : sharedDescriptor);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    const int error =
        posix_spawnp(&id, argv[0], &actions, &attributes, argv.data(), variables.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

void reap(int id)
{
    for (int tenths = 0; tenths < 150; ++tenths) {
        if (::waitpid(id, nullptr, WNOHANG) != 0)
            return;
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    ::kill(-id, SIGKILL);
    ::waitpid(id, nullptr, 0);
}

} // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(std::vector<std::string> arguments,
                                                          std::string variable)
{
    auto child = std::make_unique<ChildProcess>();
    child->m_shared = ::memfd_create("bucketscope", MFD_CLOEXEC);
    int error = child->m_shared < 0 ? errno : 0;
    std::array<int, 4> theirs = {-1, -1, -1, child->m_shared};
    // Sockets, because a write to a pipe whose reader has gone would raise SIGPIPE.
    const std::array ours = {&child->m_input, &child->m_output, &child->m_errors};
    for (size_t i = 0; i < ours.size() && error == 0; ++i) {
        std::array<int, 2> ends = {-1, -1};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            error = errno;
        *ours[i] = ends[0];
        theirs[i] = ends[1];
    }
    if (error == 0)
        error = spawn(child->m_id, arguments, variable, theirs);
    for (size_t i = 0; i < ours.size(); ++i)
        ::close(theirs[i]);
    if (error != 0)
        return systemFailure("start " + arguments.front(), error);
    return child;
}

ChildProcess::~ChildProcess()
{
    for (const int descriptor : {m_shared, m_input, m_output, m_errors})
        ::close(descriptor);
    if (m_id > 0) {
        ::kill(-m_id, SIGTERM);
        std::thread(reap, m_id).detach();
    }
}

Status ChildProcess::share(std::string_view text) const
{
    if (::ftruncate(m_shared, 0) != 0 ||
        ::pwrite(m_shared, text.data(), text.size(), 0) != std::ssize(text))
        return systemFailure("pass on the statement", errno);
    return Status::OK();
}

void ChildProcess::send(std::string_view line) const
{
    ::send(m_input, line.data(), line.size(), MSG_NOSIGNAL);
}

ChildProcess::Heard ChildProcess::receive(std::string& output, std::string& errors,
                                          std::chrono::milliseconds patience)
{
    if (m_output < 0 && m_errors < 0)
        return Heard::End;
    std::array<pollfd, 2> streams = {{{m_output, POLLIN}, {m_errors, POLLIN}}};
    if (::poll(streams.data(), streams.size(), static_cast<int>(patience.count())) == 0)
        return Heard::Nothing;
    std::array<char, 65536> buffer;
    for (size_t i = 0; i < streams.size(); ++i) {
        if (streams[i].revents == 0)
            continue;
        if (const ssize_t bytes = ::read(streams[i].fd, buffer.data(), buffer.size()); bytes > 0)
            (i == 0 ? output : errors).append(buffer.data(), bytes);
        else
            ::close(std::exchange(i == 0 ? m_output : m_errors, -1));
    }
    return Heard::Something;
}

} // namespace bucketscope
