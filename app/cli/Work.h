#pragma once

#include "core/base/s3/S3Storage.h"
#include "core/base/s3/Visit.h"

#include <thread>

namespace bucketscope::cli {

/// Each stands in for a variable of the environment.
struct S3Options {
    std::optional<std::string> endpoint;
    std::optional<std::string> region;
    std::optional<std::string> profile;
    int64_t downloadLimit = S3Storage::defaultDownloadLimit;
};

/// What a command runs with: the storage, and a job that Ctrl-C cancels and a terminal shows the
/// progress of. There is one, made before any thread.
class Work {
public:
    explicit Work(const S3Options& options);
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work();

    StoragePtr storage() const { return m_storage; }
    const Job& job() const { return m_job; }
    int64_t bytesFetched() const { return m_storage->bytesFetched(); }

private:
    std::shared_ptr<S3Storage> m_storage;
    Job m_job;
    Visit::Scope m_visit;
    std::jthread m_progressBar;
};

} // namespace bucketscope::cli
