#pragma once

#include "core/analysis/design/Advice.h"
#include "ui/design/DesignPage.h"

namespace bucketscope::ui {

class ColumnPicker;

/// Keys and counts in rank, each with its reason and a button that puts it in the form.
class AdvicePage : public DesignPage {
    Q_OBJECT

public:
    explicit AdvicePage(const Workspace* workspace);

    /// The table as the form would partition it, or null until that is known.
    void setPlanned(const SnapshotPtr& planned);
    /// Takes these as the user's word on the table, until they pick others.
    void assumeUse(std::vector<std::string> filtered, std::vector<std::string> joined);

private:
    void reset() override;
    void refresh() override;
    void clearList();
    void showAdvice(const Advice& advice);
    QPushButton* makeUse(const QString& caption, const KeyCandidate& candidate);

    ColumnPicker* m_filtered;
    ColumnPicker* m_joined;
    QSpinBox* m_target;
    Label* m_summary;
    QVBoxLayout* m_list;
    SnapshotPtr m_planned;
    /// What the list on show answers, so that a change of the key or count does not ask again.
    std::optional<std::tuple<SnapshotPtr, HashScheme, std::vector<std::string>,
                             std::vector<std::string>, std::vector<std::string>, int>>
        m_asked;
};

} // namespace bucketscope::ui
