#include "ui/widgets/ScanView.h"

#include "core/base/Text.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/FileMap.h"

namespace bucketscope::ui {

ScanView::ScanView() : m_map(new FileMap(FileMap::Shading::Verdict)), m_reasons(Label::paragraph())
{
    QVBoxLayout* column = makeColumn(this, 2);
    column->addWidget(m_map);
    column->addWidget(m_reasons);
}

void ScanView::setScan(const ScanPlan& scan)
{
    m_map->setGrid(std::make_shared<FileGrid>(scan.table, scan.files), Measure::Bytes);
    m_map->show();
    m_reasons->say(qs(joined(scan.reasons, " ")));
}

void ScanView::showNothing(const QString& text, bool isError)
{
    m_map->hide();
    m_reasons->say(text, isError ? Label::Tone::Error : Label::Tone::Muted);
}

QString ScanView::files(const ScanPlan& scan)
{
    return qs(formatCount(scan.filesRead()) + " of " + counted(scan.files.size(), "file"));
}

QString ScanView::bytes(const ScanPlan& scan)
{
    return qs(formatBytes(scan.bytesRead()) + " of " + formatBytes(scan.table->bytes()));
}

} // namespace bucketscope::ui
