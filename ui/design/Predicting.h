#pragma once

#include "core/analysis/design/WhatIf.h"

#include <QObject>

namespace bucketscope {
class Distribution;
class FileGrid;
} // namespace bucketscope

namespace bucketscope::ui {

class Task;
class Workspace;

/// A table with all that a LayoutView draws of it, worked out off the GUI thread.
struct Picture {
    SnapshotPtr table;
    std::shared_ptr<const Distribution> distribution;
    std::shared_ptr<const FileGrid> grid;
    int64_t medianBytes = 0;
    int64_t largestBytes = 0;

    static Picture of(const SnapshotPtr& table);
};

/// Keeps a prediction in step with a design, and scans the table only when it must.
class Predicting : public QObject {
    Q_OBJECT

public:
    Predicting(const Workspace* workspace, QObject* parent);

    void follow(const SnapshotPtr& table, const Design& design);
    /// Null during a scan.
    const std::shared_ptr<const WhatIf>& whatIf() const { return m_whatIf; }
    Task* scanning() const { return m_scanning; }
    Task* curving() const { return m_curving; }

Q_SIGNALS:
    /// What was predicted before no longer holds.
    void scanStarted();
    void predicted(const bucketscope::ui::Picture& picture);
    void curveFound(const std::vector<bucketscope::SkewPoint>& points);
    void failed(const arrow::Status& status);

private:
    void scan();
    void predict();

    const Workspace* m_workspace;
    Task* m_scanning;
    Task* m_predicting;
    Task* m_curving;
    SnapshotPtr m_table;
    Design m_design;
    std::shared_ptr<const WhatIf> m_whatIf;
    bool m_needsCurve = false;
};

} // namespace bucketscope::ui
