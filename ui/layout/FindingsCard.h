#pragma once

#include "core/analysis/Findings.h"
#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

class BusyBar;
class Workspace;

/// What is right and wrong with the selected table, and the check that tells.
class FindingsCard : public Card {
    Q_OBJECT

public:
    explicit FindingsCard(Workspace* workspace);

    /// Those of the check, or until there is one, those that the counts show.
    void showFindings(const Distribution& distribution);
    bool showsSkew() const { return m_showsSkew; }
    /// Or its wrapping note would take height from the other cards.
    bool hasHeightForWidth() const override { return false; }

Q_SIGNALS:
    /// A file that a finding names was chosen.
    void activated(const bucketscope::TablePart& part);
    void remedyRequested(bucketscope::Finding::Kind kind);

private:
    /// `button` is the caption of the way to its remedy, or empty.
    void add(const Finding& finding, const QString& button);
    void showDetails(const Finding& finding);
    void showCheckState();
    /// Has the bar show the selected table's check.
    void followCheck();

    Workspace* m_workspace;
    QPushButton* m_check;
    Label* m_note;
    BusyBar* m_bar = nullptr;
    QVBoxLayout* m_list;
    bool m_showsSkew = false;
};

} // namespace bucketscope::ui
