#include "core/base/Bundle.h"

#include <cstdlib>
#include <filesystem>

namespace bucketscope {

void useBundledFiles()
{
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path bundle =
        fs::canonical("/proc/self/exe", ignored).parent_path().parent_path() / "lib/bundled";
    if (!fs::is_directory(bundle, ignored))
        return;
    for (const auto& [variable, name] :
         {std::pair("TZDIR", "zoneinfo"), std::pair("FONTCONFIG_FILE", "fonts.conf"),
          std::pair("XKB_CONFIG_ROOT", "xkb"), std::pair("XLOCALEDIR", "locale")})
        ::setenv(variable, (bundle / name).c_str(), 0);
}

} // namespace bucketscope
