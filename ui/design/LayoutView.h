#pragma once

#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

class FileMap;
class HistogramView;
class ShareChart;
struct Picture;

/// A layout in brief, to stand beside another: its bars, and its heatmap or its file sizes.
class LayoutView : public Card {
    Q_OBJECT

public:
    explicit LayoutView(const QString& title);

    void setPicture(const Picture& picture);
    /// No charts, and this in their place.
    void showNothing(const QString& text, Label::Tone tone = Label::Tone::Muted);
    /// A layout with no partitions or no buckets has no heatmap, and shows its sizes either way.
    void preferHeatmap(bool prefer);

private:
    QString m_title;
    Label* m_skew;
    Label* m_files;
    Label* m_message;
    QWidget* m_charts;
    ShareChart* m_bars;
    Label* m_lowerTitle;
    FileMap* m_map;
    HistogramView* m_sizes;
    bool m_prefersHeatmap = true;
    bool m_hasHeatmap = false;
};

} // namespace bucketscope::ui
