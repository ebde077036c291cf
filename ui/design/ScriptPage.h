#pragma once

#include "ui/design/DesignPage.h"

namespace bucketscope::ui {

class SqlText;

/// The DDL and INSERT that give a copy of the table this design in Hive, Spark or Trino.
class ScriptPage : public DesignPage {
    Q_OBJECT

public:
    explicit ScriptPage(const Workspace* workspace);

private:
    void reset() override;
    void refresh() override;

    Segments* m_engine;
    SqlText* m_script;
    Label* m_problem;
};

} // namespace bucketscope::ui
