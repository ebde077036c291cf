#pragma once

#include "core/analysis/FileGrid.h"
#include "ui/shell/TableTab.h"

#include <array>

class QGridLayout;
class QVBoxLayout;

namespace bucketscope::ui {

class Card;
class FileMap;
class Segments;
class ShareChart;
class SmallGrid;
class TopKeysCard;

/// How the selected table lies on disk: totals, shares, skew and findings.
class LayoutTab : public TableTab {
    Q_OBJECT

public:
    explicit LayoutTab(Workspace* workspace);

Q_SIGNALS:
    /// The user wants to see the rows of the selection.
    void rowsRequested();

private:
    struct Figure {
        Label* caption = nullptr;
        Label* value = nullptr;
    };

    QWidget* makeFigures();
    QWidget* makeFindings();
    void showTable() override;
    void showSelection() override;
    void showMeasure();
    void showFigures();
    void showFindings();
    void showColumns();
    void arrangeCards();
    Measure measure() const;
    void activate(const TablePart& part);

    std::shared_ptr<const Distribution> m_distribution;
    std::shared_ptr<const FileGrid> m_files;
    Label* m_title;
    Label* m_facts;
    std::array<Figure, 5> m_figures;
    QGridLayout* m_cards;
    Card* m_chartCard;
    Segments* m_measure;
    ShareChart* m_chart;
    QVBoxLayout* m_findings = nullptr;
    Card* m_mapCard;
    FileMap* m_map;
    TopKeysCard* m_topKeys;
    Card* m_columnsCard;
    SmallGrid* m_columns;
};

} // namespace bucketscope::ui
