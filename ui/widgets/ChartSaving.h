#pragma once

class QWidget;

namespace bucketscope::ui {

/// Gives any widget that draws a chart "Save as PNG" and "Save as SVG": in its context menu, and
/// on Ctrl+Shift+P and Ctrl+Shift+G while it has the focus. The picture has the title of the Card
/// that the chart is in. Call it in the chart's constructor, after setting its focus policy.
void makeSavable(QWidget* chart);

} // namespace bucketscope::ui
