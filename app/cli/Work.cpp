#include "app/cli/Work.h"

#include "app/cli/Console.h"
#include "core/base/Text.h"

#include <algorithm>
#include <condition_variable>
#include <unistd.h>

namespace bucketscope::cli {
namespace {

using namespace std::chrono_literals;

S3Connection connectionOf(const S3Options& options)
{
    const S3Connection usual = S3Connection::fromEnvironment();
    S3Connection connection = options.profile ? S3Connection{.profile = *options.profile} : usual;
    connection.endpoint = options.endpoint.value_or(usual.endpoint);
    connection.region = options.region.value_or(usual.region);
    return connection;
}

Status askToDownload(const std::string& question, const std::stop_token& stop)
{
    ARROW_ASSIGN_OR_RAISE(const bool agrees, askYesOrNo(question + " Go on?", stop));
    return agrees ? Status::OK()
                  : fail("{} To allow that, raise --download-limit, as in --download-limit 100GB.",
                         question);
}

std::string progressLine(const Progress::State& state, int64_t bytesFetched, int64_t seconds)
{
    constexpr int width = 24;
    std::string line = state.stage.empty() ? "Working" : state.stage;
    if (state.total > 0) {
        const double share =
            std::min(1.0, static_cast<double>(state.done) / static_cast<double>(state.total));
        line +=
            fmt::format(" [{:<{}}] {:3.0f}%", std::string(static_cast<size_t>(share * width), '#'),
                        width, share * 100);
    }
    line += fmt::format("  {} s", seconds);
    return bytesFetched > 0 ? line + "  " + formatBytes(bytesFetched) + " fetched" : line;
}

} // namespace

Work::Work(const S3Options& options)
    : m_storage(std::make_shared<S3Storage>()), m_job(interruptibleJob()), m_visit(m_job)
{
    m_storage->connect("", connectionOf(options));
    m_storage->askBeyond(options.downloadLimit, askToDownload);
    const char* kind = std::getenv("TERM");
    if (isatty(STDERR_FILENO) == 0 || (kind && std::string_view(kind) == "dumb"))
        return;
    m_progressBar = std::jthread([this](const std::stop_token& stop) {
        const auto start = std::chrono::steady_clock::now();
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any asleep;
        // Work that ends in a blink shows no bar.
        for (auto pause = 500ms;
             !asleep.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });
             pause = 100ms) {
            showStatusLine(progressLine(m_job.progress->state(), bytesFetched(),
                                        (std::chrono::steady_clock::now() - start) / 1s));
        }
        showStatusLine({});
    });
}

Work::~Work()
{
    m_progressBar = {};
    if (bytesFetched() > 0)
        tell(fmt::format("Fetched {} from S3.", formatBytes(bytesFetched())));
}

} // namespace bucketscope::cli
