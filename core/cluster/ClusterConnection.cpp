#include "core/cluster/ClusterConnection.h"

#include "core/base/Secrets.h"
#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace bucketscope {
namespace {

constexpr std::string_view scheme = "jdbc:hive2://";

/// Each with the `;`, `?` or `#` before it.
std::vector<std::string> secretSettings(const std::string& url)
{
    std::vector<std::string> secrets;
    for (size_t at = url.find_first_of(";?#"); at != std::string::npos;) {
        const size_t next = url.find_first_of(";?#", at + 1);
        std::string setting = url.substr(at, next - at);
        const std::string key = lowerCase(setting.substr(0, setting.find('=')));
        if (std::ranges::any_of(std::array{"password", "pwd", "secret", "token", "jwt", "authoriz"},
                                [&](const char* part) { return key.find(part) != key.npos; }))
            secrets.push_back(std::move(setting));
        at = next;
    }
    return secrets;
}

} // namespace

Status ClusterConnection::validate() const
{
    // With no host, beeline would start a Hive of its own in the working folder.
    if (!url.starts_with(scheme) || server().empty())
        return fail("A cluster's URL looks like jdbc:hive2://HOST:10000/DATABASE.");
    if (server().find('@') != std::string::npos)
        return fail("A user and a password do not belong before the host. Give them apart.");
    return beeline.empty() ? fail("Name the beeline program.") : Status::OK();
}

std::string ClusterConnection::server() const
{
    const std::string rest = url.substr(std::min(scheme.size(), url.size()));
    return rest.substr(0, rest.find_first_of("/;?#"));
}

std::string ClusterConnection::publicUrl() const
{
    std::string text = url;
    for (const std::string& setting : secretSettings(url))
        text.erase(text.find(setting), setting.size());
    return text;
}

std::string ClusterConnection::withoutSecrets(std::string text) const
{
    for (const std::string& setting : secretSettings(url))
        text = blanked(std::move(text), setting.substr(setting.find('=') + 1));
    return blanked(std::move(text), password);
}

} // namespace bucketscope
