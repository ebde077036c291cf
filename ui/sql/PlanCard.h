#pragma once

#include "core/query/QueryPlan.h"
#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

/// A statement's plan: its joins, the files read of each table, and its steps.
class PlanCard : public Card {
    Q_OBJECT

public:
    PlanCard();

    void setPlan(const QueryPlan& plan);

private:
    QWidget* m_page = nullptr;
};

} // namespace bucketscope::ui
