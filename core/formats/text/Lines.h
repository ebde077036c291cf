#pragma once

#include "core/base/Storage.h"

#include <arrow/type_fwd.h>

/// Cutting files into lines as Hadoop does: a line ends at LF, CRLF or a lone CR, or at the end of
/// the file.
namespace bucketscope {

constexpr int64_t maxLineBytes = int64_t{64} << 20;
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

Status lineTooLong();

using FilePtr = std::shared_ptr<arrow::io::RandomAccessFile>;
using InputPtr = std::shared_ptr<arrow::io::InputStream>;

/// The file's bytes, unpacked if its name says that it is compressed. Refuses, by name, a
/// compression that cannot be read.
Result<InputPtr> unpacked(const FilePtr& file, std::string_view path);
bool isCompressedName(std::string_view path);

/// The first position from `position` on at which a line starts, or else `end`.
Result<int64_t> nextLineStart(const FilePtr& file, int64_t position, int64_t end);
/// Where the last `count` lines between `begin` and `end` start.
Result<int64_t> startOfLastLines(const FilePtr& file, int64_t begin, int64_t end, int count);

/// Reads a stream in runs of whole lines.
class LineReader {
public:
    struct Options {
        int64_t runBytes = 1 << 20;
        bool startsFile = false; ///< So a byte order mark is dropped.
        int headerLines = 0;
        int footerLines = 0;
    };

    LineReader(InputPtr input, const Options& options);

    /// Empty after the last run. It is text as Scan.h wants it, and is valid until the next call.
    Result<std::string_view> next();
    /// The position in the stream of the run that next() gave.
    int64_t position() const { return m_position; }

private:
    Status fill();
    std::string_view pending() const;
    void drop(size_t bytes);

    InputPtr m_input;
    Options m_options;
    std::shared_ptr<arrow::ResizableBuffer> m_buffer;
    int64_t m_begin = 0;
    int64_t m_end = 0;
    int64_t m_position = 0;
    size_t m_given = 0;
    bool m_atEnd = false;
};

} // namespace bucketscope
