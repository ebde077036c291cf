#include "ui/design/ScriptPage.h"

#include "core/analysis/design/Scripts.h"
#include "ui/widgets/SqlText.h"

#include <QApplication>
#include <QClipboard>

namespace bucketscope::ui {

ScriptPage::ScriptPage(const Workspace* workspace)
    : DesignPage(workspace), m_engine(new Segments({"Hive", "Spark", "Trino"})),
      m_script(new SqlText("Script of the design")), m_problem(Label::paragraph())
{
    setTitle("The same on a cluster", "as a new table");
    QPushButton* copy = makeButton("Copy");
    m_script->setReadOnly(true);
    header()->addWidget(m_engine);
    header()->addWidget(copy);
    body()->addWidget(m_problem);
    body()->addWidget(m_script, 1);
    connect(m_engine, &Segments::changed, this, &ScriptPage::outdate);
    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(m_script->toPlainText()); });
}

void ScriptPage::reset()
{
    const QSignalBlocker quiet(m_engine);
    m_engine->setCurrent(
        static_cast<int>(design().hash == HashScheme::Spark ? Engine::Spark : Engine::Hive));
}

void ScriptPage::refresh()
{
    const TableName& name = table()->name;
    const Result<std::string> script =
        rewriteScript(*table(), design(), {name.database, name.table + "_new"},
                      static_cast<Engine>(m_engine->current()));
    m_script->setPlainText(script.ok() ? qs(*script) : QString());
    sayFailure(m_problem, script.status());
}

} // namespace bucketscope::ui
