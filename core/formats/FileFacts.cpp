#include "core/formats/FileFacts.h"

#include "core/base/Text.h"
#include "core/formats/Detect.h"
#include "core/formats/text/Lines.h"
#include "core/table/StatedColumns.h"

namespace bucketscope {

Result<FileFacts> readFileFacts(const StoragePtr& storage, const std::string& path, int64_t bytes,
                                std::optional<int> block)
{
    if (bytes == 0)
        return FileFacts();
    ARROW_ASSIGN_OR_RAISE(const FileFormat format, detectFormat(storage, path, bytes));
    if (isColumnar(format)) {
        const auto read = format == FileFormat::Parquet ? parquetFacts : orcFacts;
        return about(path, caught([&] { return read({storage, path, bytes}, block); }));
    }
    FileFacts facts{format};
    if (isCompressedName(path))
        facts.codec = lowerCase(path.substr(path.rfind('.') + 1));
    return facts;
}

} // namespace bucketscope
