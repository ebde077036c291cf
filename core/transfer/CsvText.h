#pragma once

#include "core/base/Storage.h"

#include <map>

namespace bucketscope::transfer {

/// The text of a CSV file, unpacked and decoded, to be read at any offset. Thread-safe.
class CsvText {
public:
    static constexpr int64_t whole = INT64_MAX;

    /// Gzip and other encodings than UTF-8 are turned into a scratch file here, as far as
    /// `wantedBytes`. Errors do not name the file.
    static Result<std::shared_ptr<CsvText>> open(Storage& storage, const std::string& path,
                                                 const std::string& encoding, int64_t wantedBytes,
                                                 const Job& job);

    int64_t size() const { return m_size; }
    /// False when only the start was unpacked.
    bool isWhole() const { return m_isWhole; }
    int64_t fileBytes() const { return m_fileBytes; }
    Result<std::shared_ptr<arrow::Buffer>> read(int64_t offset, int64_t bytes) const;
    /// From 1. Reads up to `offset`, so it is for messages only.
    int64_t lineAt(int64_t offset) const;
    /// Fails, naming the line, unless the bytes that were read at `offset` are valid UTF-8.
    Status checkEncoding(std::string_view bytes, int64_t offset) const;

private:
    std::shared_ptr<arrow::io::RandomAccessFile> m_file;
    int64_t m_size = 0;
    int64_t m_fileBytes = 0;
    bool m_isWhole = true;
    mutable std::mutex m_mutex;
    mutable std::map<int64_t, int64_t> m_lines = {{0, 1}}; ///< Earlier answers, by offset.
};

} // namespace bucketscope::transfer
