#include "ui/remote/RegisterDialog.h"

#include "core/cluster/Handover.h"
#include "core/table/TypedName.h"
#include "ui/remote/Fields.h"
#include "ui/remote/RunOnButton.h"
#include "ui/widgets/SqlText.h"
#include "ui/widgets/Task.h"

#include <QClipboard>
#include <QGuiApplication>

namespace bucketscope::ui {

RegisterDialog::RegisterDialog(Warehouse warehouse, SnapshotPtr table, QWidget* parent)
    : JobDialog("Register " + qs(table->name.text()) + " on a cluster", "Register", parent),
      m_warehouse(std::move(warehouse)), m_table(std::move(table)),
      m_engine(new Segments({"Spark", "Hive"})), m_runOn(new RunOnButton("no cluster")),
      m_copy(makeButton("Copy")), m_script(new SqlText("DDL for the cluster"))
{
    const Registration usual = Registration::of(*m_table);
    QFormLayout* rows = makeForm(form());
    rows->addRow(Label::paragraph("The cluster reads the table's own files, so it must be able to "
                                  "reach them. Dropping the table there deletes none, but another "
                                  "client's overwrite would."));
    m_name = addField(rows, "Name there", usual.name.text());
    m_location = addField(rows, "Folder there", usual.location);
    rows->addRow("DDL for", makeRow({m_engine, m_copy, nullptr, m_runOn}));
    rows->addRow(m_script);
    m_script->setReadOnly(true);
    m_script->setTabChangesFocus(true);
    resize(720, 520);

    connect(m_name, &QLineEdit::textChanged, this, &RegisterDialog::adapt);
    connect(m_location, &QLineEdit::textChanged, this, &RegisterDialog::adapt);
    connect(m_engine, &Segments::changed, this, &RegisterDialog::adapt);
    connect(m_runOn, &RunOnButton::changed, this, &RegisterDialog::adapt);
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_script->toPlainText()); });
    adapt();
}

Registration RegisterDialog::registration() const
{
    return {tableNamed(typedIn(m_name)), typedIn(m_location)};
}

void RegisterDialog::adapt()
{
    const Result<std::string> script = registrationScript(
        *m_table, registration(), m_engine->current() == 0 ? Engine::Spark : Engine::Hive);
    m_script->setPlainText(script.ok() ? qs(*script) : QString());
    m_copy->setEnabled(script.ok());
    setReadiness(script.status() &
                 (m_runOn->cluster() ? Status::OK()
                                     : fail("Copy the DDL, or choose a cluster under Run on.")));
}

void RegisterDialog::start()
{
    task()->start([cluster = m_runOn->cluster(), here = m_warehouse, table = m_table,
                   wanted = registration()](
                      const Job& job) { return registerOn(*cluster, here, *table, wanted, job); },
                  [this](const Result<std::string>& summary) {
                      if (summary.ok())
                          succeed(qs(*summary));
                      else
                          showFailure(afterCluster(summary.status()));
                  });
}

} // namespace bucketscope::ui
