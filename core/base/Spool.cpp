#include "core/base/Spool.h"

#include <arrow/io/interfaces.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/util/byte_size.h>

namespace bucketscope {

Spool::Spool(StoragePtr storage, int64_t memoryBytes)
    : m_storage(std::move(storage)), m_memoryBytes(memoryBytes)
{
}

Result<int> Spool::append(const Batch& batch)
{
    // Whole buffers count here, because keeping a slice keeps all that it was cut from.
    const int64_t heldBytes = arrow::util::TotalBufferSize(*batch);
    const std::scoped_lock lock(m_mutex);
    if (m_keptBytes + heldBytes <= m_memoryBytes) {
        m_keptBytes += heldBytes;
        m_items.push_back({batch});
        return static_cast<int>(m_items.size()) - 1;
    }
    if (!m_file.output) {
        ARROW_ASSIGN_OR_RAISE(m_file, m_storage->openScratch());
        m_schema = batch->schema();
    }
    ARROW_RETURN_NOT_OK(about("Cannot write a temporary file; is the disk that holds TMPDIR full?",
                              arrow::ipc::SerializeRecordBatch(*batch, {}, m_file.output.get())));
    ARROW_ASSIGN_OR_RAISE(const int64_t end, m_file.output->Tell());
    m_items.push_back({nullptr, m_fileBytes, end - m_fileBytes});
    m_fileBytes = end;
    return static_cast<int>(m_items.size()) - 1;
}

Result<Batch> Spool::read(int number) const
{
    std::unique_lock lock(m_mutex);
    const Item item = m_items[number];
    if (item.batch)
        return item.batch;
    lock.unlock();

    ARROW_ASSIGN_OR_RAISE(auto bytes, m_file.input->ReadAt(item.offset, item.bytes));
    arrow::io::BufferReader input(std::move(bytes));
    const arrow::ipc::DictionaryMemo noDictionaries;
    ARROW_ASSIGN_OR_RAISE(Batch batch,
                          arrow::ipc::ReadRecordBatch(m_schema, &noDictionaries, {}, &input));

    lock.lock();
    if (!m_items[number].batch) {
        m_items[number].batch = batch;
        m_cached.push_back(number);
        m_cachedBytes += item.bytes;
    }
    for (; m_cachedBytes > m_memoryBytes && m_cached.size() > 1; m_cached.pop_front()) {
        m_items[m_cached.front()].batch.reset();
        m_cachedBytes -= m_items[m_cached.front()].bytes;
    }
    return batch;
}

bool Spool::isInMemory(int number) const
{
    const std::scoped_lock lock(m_mutex);
    return m_items[number].batch != nullptr;
}

int Spool::size() const
{
    const std::scoped_lock lock(m_mutex);
    return static_cast<int>(m_items.size());
}

} // namespace bucketscope
