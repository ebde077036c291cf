#pragma once

#include "core/warehouse/TableSnapshot.h"
#include "ui/widgets/Controls.h"

namespace bucketscope {
struct FileFacts;
}

namespace bucketscope::ui {

class SmallGrid;
class Task;

/// What one file says of itself: its codec, row groups or stripes, columns, and their ranges.
class FileCard : public Card {
    Q_OBJECT

public:
    explicit FileCard(StoragePtr storage);

    void showFile(const TableSnapshot& table, const DataFile& file);

private:
    void load(std::optional<int> block);
    void showBlocks(const FileFacts& facts);
    void showColumns(const FileFacts& facts);

    StoragePtr m_storage;
    Task* m_task;
    SmallGrid* m_blocks;
    SmallGrid* m_columns;
    DataFile m_file;
    /// For text, which states none.
    Schema m_tableColumns;
};

} // namespace bucketscope::ui
