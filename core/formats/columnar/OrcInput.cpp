#include "core/formats/columnar/OrcInput.h"

#include <arrow/io/interfaces.h>

namespace bucketscope {
namespace {

class Source : public orc::InputStream {
public:
    /// `tally` may be null.
    Source(std::shared_ptr<arrow::io::RandomAccessFile> input, int64_t bytes,
           std::shared_ptr<Tally> tally)
        : m_input(std::move(input)), m_bytes(bytes), m_tally(std::move(tally))
    {
    }

    uint64_t getLength() const override { return m_bytes; }
    uint64_t getNaturalReadSize() const override { return 256 << 10; }
    const std::string& getName() const override { return m_name; }

    void read(void* out, uint64_t length, uint64_t offset) override
    {
        const auto wanted = static_cast<int64_t>(length);
        const Result<int64_t> got = m_input->ReadAt(static_cast<int64_t>(offset), wanted, out);
        if (!got.ok() || *got != wanted)
            throw std::runtime_error(got.ok() ? "The file ends too early" : got.status().message());
        if (m_tally)
            m_tally->bytesRead += wanted;
    }

private:
    std::shared_ptr<arrow::io::RandomAccessFile> m_input;
    int64_t m_bytes;
    std::shared_ptr<Tally> m_tally;
    std::string m_name = "the file";
};

class CheckedPool : public orc::MemoryPool {
public:
    char* malloc(uint64_t bytes) override
    {
        if (constexpr uint64_t most = 1 << 30; bytes > most)
            throw std::runtime_error("One batch of a column unpacks to more than 1 GB. The file "
                                     "may be damaged");
        return static_cast<char*>(::operator new(bytes));
    }
    void free(char* held) override { ::operator delete(held); }
};

} // namespace

orc::MemoryPool& checkedOrcPool()
{
    static CheckedPool pool;
    return pool;
}

Result<std::unique_ptr<orc::Reader>> openOrc(const SourceFile& file, const std::string& tail,
                                             const std::shared_ptr<Tally>& tally)
{
    ARROW_ASSIGN_OR_RAISE(auto input, file.storage->openRead(file.path));
    orc::ReaderOptions options;
    options.setMemoryPool(checkedOrcPool());
    options.setSerializedFileTail(tail);
    return orc::createReader(std::make_unique<Source>(std::move(input), file.bytes, tally),
                             options);
}

std::vector<Block> stripesOf(const orc::Reader& reader)
{
    std::vector<Block> stripes;
    for (uint64_t i = 0; i < reader.getNumberOfStripes(); ++i) {
        const auto stripe = reader.getStripe(i);
        stripes.push_back({static_cast<int>(i), static_cast<int64_t>(stripe->getOffset()),
                           static_cast<int64_t>(stripe->getLength()),
                           static_cast<int64_t>(stripe->getNumberOfRows())});
    }
    return stripes;
}

} // namespace bucketscope
