#pragma once

#include <array>
#include <string_view>

namespace bucketscope {

/// Another engine that we write SQL for.
enum class Engine { Hive, Spark, Trino };

constexpr std::string_view engineName(Engine engine)
{
    return std::array{"Hive", "Spark", "Trino"}[static_cast<size_t>(engine)];
}

} // namespace bucketscope
