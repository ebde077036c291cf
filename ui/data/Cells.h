#pragma once

#include "core/base/Text.h"

#include <QHeaderView>
#include <QTableView>

/// Cells of a grid of statistics, with a dash for what is not known.
namespace bucketscope::ui {

inline QString valueCell(const std::optional<std::string>& value)
{
    if (!value)
        return "–";
    return value->empty() ? "''" : QString::fromStdString(*value);
}

inline QString countCell(std::optional<int64_t> count)
{
    return valueCell(count ? std::optional(formatCount(*count)) : std::nullopt);
}

/// For a grid with types in its second column, whose last two hold the min and the max.
inline void makeRoomForRange(QTableView& grid)
{
    constexpr int widestType = 130;
    QHeaderView* header = grid.horizontalHeader();
    header->resizeSection(1, std::min(header->sectionSize(1), widestType));
    for (const int fromEnd : {1, 2})
        header->setSectionResizeMode(header->count() - fromEnd, QHeaderView::Stretch);
}

} // namespace bucketscope::ui
