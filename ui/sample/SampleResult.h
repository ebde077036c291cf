#pragma once

#include "core/analysis/sample/DrawnSample.h"
#include "ui/widgets/ResultCard.h"

namespace bucketscope {
class Cluster;
}

namespace bucketscope::ui {

class SummaryChart;
class SummaryGrid;

/// Runs a sample, and shows its rows or its summary with what was asked against what was got.
class SampleResult : public ResultCard {
    Q_OBJECT

public:
    explicit SampleResult(const StoragePtr& storage);

    void run(const Warehouse& warehouse, const SampleQueries& queries);
    void runOn(const std::shared_ptr<Cluster>& cluster, const Warehouse& warehouse,
               const SampleQueries& queries);
    void clear(const QString& hint);
    /// The form's HiveQL as it now is, so that an older result can be marked as such.
    void setCurrentScript(const std::string& script);

Q_SIGNALS:
    /// The user accepts the random sample that was offered.
    void alternativeChosen(const bucketscope::SampleForm& form);
    /// A summary, with its remarks and buttons, needs more height than rows do.
    void roomWanted(bool wanted);

private:
    struct Shown {
        Warehouse warehouse;
        SampleQueries queries;
        DrawnSample drawn;
    };

    SampleResult(Task* running, const StoragePtr& storage);
    void present(const Shown& shown);
    void compare();
    void arrange();

    Task* m_running;
    QWidget* m_rows;
    Label* m_yield;
    Label* m_caveat;
    Label* m_stale;
    QPushButton* m_random;
    Segments* m_view;
    QPushButton* m_compare;
    Label* m_comparison;
    QWidget* m_tools = nullptr;
    SummaryGrid* m_grid;
    SummaryChart* m_chart;
    std::optional<Shown> m_shown;
    std::string m_currentScript;
};

} // namespace bucketscope::ui
