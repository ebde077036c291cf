#include "app/cli/Console.h"
#include "app/cli/Options.h"
#include "core/base/Bundle.h"
#include "core/base/s3/S3Client.h"
#include "core/cluster/ClusterConnection.h"

#include <algorithm>
#include <span>

using namespace bucketscope;
using namespace bucketscope::cli;

namespace {

/// Takes a password that was typed into a URL out of the process list.
void blankPasswords(std::span<char*> arguments)
{
    for (char* argument : arguments) {
        const std::string_view text = argument;
        const size_t start = text.find("jdbc:");
        if (start == std::string_view::npos)
            continue;
        std::string url = ClusterConnection{std::string(text.substr(start))}.publicUrl();
        url.resize(text.size() - start);
        std::ranges::copy(url, argument + start);
    }
}

/// False when it ran, and found something wrong.
Result<bool> carryOut(const Call& call)
{
    const Work work(call.s3);
    const auto runOne = [&]<typename Command>(const Command& command) -> Result<bool> {
        if constexpr (std::is_same_v<Command, InspectCall>) {
            return run(command, work);
        } else {
            ARROW_RETURN_NOT_OK(run(command, work));
            return true;
        }
    };
    return std::visit(runOne, call.command);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        useBundledFiles();
        const std::variant<Call, int> parsed = parseCall(argc, argv);
        if (const int* status = std::get_if<int>(&parsed))
            return *status;
        blankPasswords({argv, static_cast<size_t>(argc)});
        const Result<bool> isSound = carryOut(std::get<Call>(parsed));
        if (isSound.ok())
            return leaveWith(*isSound ? 0 : 1);
        tell(isSound.status().IsCancelled() ? "Cancelled. The unfinished work changed nothing."
                                            : "Error: " + isSound.status().message());
    } catch (const std::exception& error) {
        tell(fmt::format("Error: {}", error.what()));
    }
    return leaveWith(1);
}
