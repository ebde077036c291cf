#pragma once

#include "core/analysis/FileGrid.h"
#include "ui/shell/TableTab.h"

#include <array>

class QFrame;
class QPushButton;

namespace bucketscope::ui {

class Card;
class DeltaCard;
class FileMap;
class FindingsCard;
class HistogramView;
class Segments;
class ShareChart;
class SmallGrid;
class TopKeysCard;
class TreemapView;

/// How the selected table lies on disk: totals, shares, skew and findings.
class LayoutTab : public TableTab {
    Q_OBJECT

public:
    explicit LayoutTab(Workspace* workspace);

    const FindingsCard* findings() const { return m_findings; }

Q_SIGNALS:
    /// The user wants to see the rows of the selection.
    void rowsRequested();
    void detectedLayoutAccepted();
    void sqlRequested(const QString& text);

private:
    struct Figure {
        Label* caption = nullptr;
        Label* value = nullptr;
    };

    QWidget* makeFigures();
    QWidget* makeVerdict();
    QLayout* makeCards();
    void showTable() override;
    void showSelection() override;
    /// The newest version, unless the slider of a Delta table is at another.
    void showVersion();
    void showMeasure();
    void showFigures();
    void showVerdict();
    void showEvent(QShowEvent* event) override;
    /// When a check has ended.
    void showCheck();
    void showColumns();
    void arrangeCards();
    Measure measure() const;
    void activate(const TablePart& part);

    /// With the detected layout, once there is one.
    SnapshotPtr m_drawn;
    std::shared_ptr<const Distribution> m_distribution;
    /// Of the version on show.
    std::shared_ptr<const Distribution> m_totals;
    std::shared_ptr<const FileGrid> m_files;
    Label* m_title;
    Label* m_facts;
    std::array<Figure, 5> m_figures;
    QFrame* m_verdict = nullptr;
    Label* m_verdictText;
    QPushButton* m_accept;
    Card* m_chartCard;
    Segments* m_measure;
    ShareChart* m_chart;
    FindingsCard* m_findings;
    Card* m_mapCard;
    FileMap* m_map;
    Card* m_treemapCard;
    TreemapView* m_treemap;
    TopKeysCard* m_topKeys;
    Card* m_sizesCard;
    HistogramView* m_sizes;
    Card* m_columnsCard;
    SmallGrid* m_columns;
    Segments* m_deltaView;
    DeltaCard* m_deltaCard;
};

} // namespace bucketscope::ui
