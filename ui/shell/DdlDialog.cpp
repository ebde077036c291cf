#include "ui/shell/DdlDialog.h"

#include "core/transfer/Inspection.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/SqlText.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

DdlDialog::DdlDialog(Workspace* workspace, QWidget* parent)
    : QDialog(parent), m_workspace(workspace), m_name(workspace->selectedName()),
      m_task(new Task(this)), m_text(new SqlText("DDL")), m_message(Label::paragraph())
{
    setWindowTitle("DDL of " + qs(m_name.text()));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(720, 480);
    QPushButton* forget = makeButton("Forget");
    QPushButton* cancel = makeButton("Cancel");
    QPushButton* use = makeButton("Use this DDL", Look::Primary);
    m_text->setPlainText(workspace->ddlOf(m_name));
    m_text->setPlaceholderText("CREATE TABLE …");
    m_text->setTabChangesFocus(true);
    auto* column = new QVBoxLayout(this);
    column->setSpacing(8);
    column->addWidget(Label::paragraph(
        "Paste what SHOW CREATE TABLE prints in Hive or Spark, to give the columns their names and "
        "types, and to check the rows against the declared buckets. It is remembered for " +
        qs(workspace->warehouse().pathOf(m_name)) + ", where nothing is written."));
    column->addWidget(m_text, 1);
    column->addWidget(m_message);
    column->addWidget(new BusyBar(m_task, "Trying it", false));
    column->addWidget(makeRow({forget, nullptr, cancel, use}));
    m_message->hide();
    forget->setVisible(!m_text->document()->isEmpty());

    connect(forget, &QPushButton::clicked, this, [this] { keep({}); });
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(use, &QPushButton::clicked, this, &DdlDialog::tryText);
    connect(this, &QDialog::finished, m_task, &Task::abandon);
}

void DdlDialog::tryText()
{
    const QString ddl = m_text->toPlainText();
    m_task->start(
        [warehouse = m_workspace->warehouse(), name = m_name,
         ddl](const Job& job) mutable -> Status {
            ARROW_ASSIGN_OR_RAISE(TableDefinition definition, definitionFromDdl(ddl.toStdString()));
            warehouse.declare(name, std::make_shared<TableDefinition>(std::move(definition)));
            return warehouse.openTable(name, job, Survey::Quick).status();
        },
        [this, ddl](const Status& status) {
            if (status.ok())
                keep(ddl);
            else
                m_message->say(qs(status.message()), Label::Tone::Error);
        });
}

void DdlDialog::keep(const QString& ddl)
{
    m_workspace->setDdl(m_name, ddl);
    accept();
}

} // namespace bucketscope::ui
