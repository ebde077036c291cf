#pragma once

#include "core/query/QueryPlan.h"

#include <QWidget>

namespace bucketscope::ui {

/// Which buckets meet in a bucket join: one table's along the top, the other's along the bottom.
class JoinDiagram : public QWidget {
    Q_OBJECT

public:
    explicit JoinDiagram(JoinPlan join);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    JoinPlan m_join;
};

} // namespace bucketscope::ui
