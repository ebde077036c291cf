#include "ui/design/Predicting.h"

#include "core/analysis/FileGrid.h"
#include "core/analysis/design/FileSizes.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

Picture Picture::of(const SnapshotPtr& table)
{
    const std::vector<int64_t> sizes = sortedSizes(*table);
    return {table, std::make_shared<Distribution>(table), std::make_shared<FileGrid>(table),
            sizes[(sizes.size() - 1) / 2], sizes.back()};
}

Predicting::Predicting(const Workspace* workspace, QObject* parent)
    : QObject(parent), m_workspace(workspace), m_scanning(new Task(this)),
      m_predicting(new Task(this)), m_curving(new Task(this))
{
}

void Predicting::follow(const SnapshotPtr& table, const Design& design)
{
    const bool isCovered =
        table == m_table && design.sharesScanWith(m_design) && (m_whatIf || m_scanning->isBusy());
    m_table = table;
    m_design = design;
    if (!isCovered)
        scan();
    // A prediction under way is left to end, or a moving slider would never draw one.
    else if (m_whatIf && !m_predicting->isBusy())
        predict();
}

void Predicting::scan()
{
    m_predicting->abandon();
    m_curving->abandon();
    m_whatIf = nullptr;
    Q_EMIT scanStarted();
    using Scanned = Result<std::shared_ptr<const WhatIf>>;
    m_scanning->start(
        [warehouse = m_workspace->warehouse(), name = m_table->name,
         design = m_design](const Job& job) -> Scanned {
            ARROW_ASSIGN_OR_RAISE(const OpenTable table, warehouse.openTable(name, job));
            return WhatIf::scan(warehouse.storage(), table, design, job);
        },
        [this](const Scanned& scanned) {
            if (!scanned.ok())
                return Q_EMIT failed(scanned.status());
            m_whatIf = *scanned;
            m_needsCurve = true;
            predict();
        });
}

void Predicting::predict()
{
    m_predicting->start(
        [whatIf = m_whatIf, design = m_design](const Job& job) {
            return whatIf->predict(design, job).Map(Picture::of);
        },
        [this, design = m_design](const Result<Picture>& picture) {
            if (picture.ok())
                Q_EMIT predicted(*picture);
            else
                Q_EMIT failed(picture.status());
            if (design != m_design)
                predict();
            if (std::exchange(m_needsCurve, false)) {
                m_curving->start([whatIf = m_whatIf](const Job& job) { return whatIf->curve(job); },
                                 [this](const Result<std::vector<SkewPoint>>& points) {
                                     Q_EMIT curveFound(points.ok() ? *points
                                                                   : std::vector<SkewPoint>());
                                 });
            }
        });
}

} // namespace bucketscope::ui
