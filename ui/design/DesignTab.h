#pragma once

#include "core/analysis/Findings.h"
#include "core/analysis/design/Design.h"
#include "ui/shell/TableTab.h"

class QPushButton;

namespace bucketscope::ui {

class AdvicePage;
class Card;
class DesignForm;
class DesignPage;
class Predicting;
class PreviewPage;
class RewriteDialog;
class Segments;
class Task;

/// Tries a layout on the selected table before anything is written, and then applies it.
class DesignTab : public TableTab {
    Q_OBJECT

public:
    explicit DesignTab(Workspace* workspace);

    /// Fills in what cures a finding on the selected table. The tab is on show.
    void showRemedy(Finding::Kind kind);
    /// For the design in the form. See its constructor for `ownFolder`.
    RewriteDialog* makeRewriteDialog(const QString& ownFolder);

Q_SIGNALS:
    void rewriteRequested();
    void sqlRequested(const QString& text);
    void finished(const QString& summary);

private:
    enum Page { Preview, Recommended, Queries, Join, Script };

    void showTable() override;
    QWidget* makeFormCard();
    QWidget* makePages();
    void showToday();
    void formChanged();
    void setPrediction(const SnapshotPtr& prediction);
    void tryDesign(const TableName& name, const Design& design);
    void compact();

    Predicting* m_predicting;
    Task* m_remedying;
    Task* m_compacting;
    Card* m_formCard;
    DesignForm* m_form;
    Label* m_note;
    QPushButton* m_rewrite;
    QPushButton* m_compact;
    Segments* m_pageChoice;
    PreviewPage* m_preview;
    AdvicePage* m_advice;
    std::vector<DesignPage*> m_pages;
    SnapshotPtr m_formTable;
    SnapshotPtr m_prediction;
    /// A design for a table that is still being selected.
    std::optional<std::pair<TableName, Design>> m_waiting;
};

} // namespace bucketscope::ui
