#pragma once

#include "core/analysis/FileGrid.h"
#include "core/lessons/HashTrace.h"
#include "core/lessons/JoinScene.h"

namespace bucketscope::lessons {

/// Each pair of two columns' values, with the file that holds it.
struct PointGrid {
    static constexpr int maxSide = 16;

    struct Point {
        int across = 0;
        int up = 0;
        int file = 0;
        FileBox::Use use = FileBox::Use::Unknown;
        bool isWanted = false;
    };
    std::array<std::string, 2> columns;
    /// The values of each column, in order.
    std::array<std::vector<std::string>, 2> labels;
    std::vector<Point> points;
};

/// Estimates, each beside the true figure.
struct Estimates {
    struct Row {
        std::string label;
        double value = 0;
        double exact = 0;
    };
    std::string caption;
    std::vector<Row> rows;
};

/// A plain value that stays good after its tables have changed.
struct Picture {
    std::string title;
    std::string remark;
    std::variant<FileBoxes, std::shared_ptr<const Distribution>, std::shared_ptr<const FileGrid>,
                 ScanPlan, ResultSetPtr, Estimates, HashTrace, JoinScene, PointGrid>
        content;
};

/// The functions that may follow `show:`.
std::vector<std::string> pictureNames();

Result<Picture> drawPicture(const Subject& subject, const std::string& function,
                            std::string_view argument);

} // namespace bucketscope::lessons
