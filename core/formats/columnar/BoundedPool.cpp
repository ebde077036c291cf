#include "core/formats/columnar/BoundedPool.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"

#include <arrow/memory_pool.h>

namespace bucketscope {
namespace {

Status checkSize(int64_t bytes)
{
    constexpr int64_t most = int64_t{512} << 20;
    if (bytes <= most)
        return Status::OK();
    return fail("One batch of a column unpacks to more than {}. Leave that column out, or write "
                "the file with smaller row groups",
                formatBytes(most));
}

class BoundedPool : public arrow::ProxyMemoryPool {
public:
    BoundedPool() : ProxyMemoryPool(arrow::default_memory_pool()) {}

    Status Allocate(int64_t bytes, int64_t alignment, uint8_t** out) override
    {
        ARROW_RETURN_NOT_OK(checkSize(bytes));
        return ProxyMemoryPool::Allocate(bytes, alignment, out);
    }
    Status Reallocate(int64_t oldBytes, int64_t bytes, int64_t alignment, uint8_t** held) override
    {
        ARROW_RETURN_NOT_OK(checkSize(bytes));
        return ProxyMemoryPool::Reallocate(oldBytes, bytes, alignment, held);
    }
};

} // namespace

arrow::MemoryPool* boundedPool()
{
    // Never destroyed, as buffers may outlive main().
    static auto* const pool = new BoundedPool;
    return pool;
}

} // namespace bucketscope
