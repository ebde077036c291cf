#pragma once

#include "ui/sample/SummaryFigures.h"
#include "ui/widgets/Grid.h"

namespace bucketscope::ui {

/// A summary's figures, with each interval drawn beside its numbers.
class SummaryGrid : public SmallGrid {
    Q_OBJECT

public:
    SummaryGrid();

    void setSummary(const SampleSummary& summary, const SampleForm& form, SummaryFigures figures);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    SummaryFigures m_figures;
};

} // namespace bucketscope::ui
