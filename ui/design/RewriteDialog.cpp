#include "ui/design/RewriteDialog.h"

#include "core/analysis/TablePart.h"
#include "core/base/Text.h"
#include "core/cluster/Handover.h"
#include "core/table/TypedName.h"
#include "ui/remote/RunOnButton.h"
#include "ui/shell/DemoWarehouse.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Task.h"

#include <QCheckBox>
#include <QLineEdit>

namespace bucketscope::ui {

namespace {

enum Where { InPlace, AsCopy };

} // namespace

RewriteDialog::RewriteDialog(Workspace* workspace, const TableSnapshot& table, const Design& design,
                             const TableSnapshot& after, const std::string& alteredColumn,
                             QString ownFolder, QWidget* parent)
    : JobDialog("Rewrite " + qs(table.name.text()), "Rewrite", parent), m_workspace(workspace),
      m_table(std::make_shared<TableSnapshot>(table)), m_design(design),
      m_ownFolder(std::move(ownFolder)), m_rewritable(checkRewritable(table)),
      m_where(new Segments({"In place", "As a new table"})),
      m_name(new QLineEdit(qs(table.name.text() + "_new"))), m_runOn(new RunOnButton),
      m_effect(Label::paragraph()),
      m_emptyAsNull(
          new QCheckBox(plainCaption(qs("Let empty text in " + alteredColumn + " become NULL"))))
{
    m_name->setAccessibleName("New table");
    QVBoxLayout* column = makeColumn(form(), 8);
    column->addWidget(Label::paragraph(
        qs(fmt::format("{}\n{} in {}, about {}.", describeLayout(*after.definition),
                       counted(after.knownRows(), "row"), counted(std::ssize(after.files), "file"),
                       formatBytes(after.bytes()))),
        Label::Tone::Plain));
    column->addWidget(makeRow({m_where, m_name, m_runOn}));
    column->addWidget(m_effect);
    column->addWidget(m_emptyAsNull);
    column->addStretch(1);
    m_emptyAsNull->setHidden(alteredColumn.empty());
    resize(680, 210);

    connect(m_where, &Segments::changed, this, &RewriteDialog::adapt);
    connect(m_runOn, &RunOnButton::changed, this, &RewriteDialog::adapt);
    connect(m_name, &QLineEdit::textChanged, this, &RewriteDialog::adapt);
    connect(m_emptyAsNull, &QCheckBox::toggled, this, &RewriteDialog::adapt);
    adapt();
}

RewriteRequest RewriteDialog::request() const
{
    RewriteRequest request{m_table->name, m_design, {}, m_emptyAsNull->isChecked()};
    if (m_where->current() == AsCopy)
        request.copy = tableNamed(m_name->text().toStdString(), m_table->name.database);
    return request;
}

void RewriteDialog::adapt()
{
    m_where->setEnabled(m_rewritable.ok() && !m_runOn->cluster());
    if ((!m_rewritable.ok() || m_runOn->cluster()) && m_where->current() != AsCopy)
        m_where->setCurrent(AsCopy);
    const std::optional<TableName> copy = request().copy;
    m_name->setEnabled(copy.has_value());
    if (m_runOn->cluster())
        m_effect->say("The cluster copies its own " + qs(m_table->name.text()) +
                      " to a new table there. Spark always writes the spark hash, and Hive never "
                      "does, so the buckets may differ from the preview.");
    else if (!copy)
        m_effect->say("The files and the definition change together, or not at all. The old files "
                      "go to the trash.");
    else if (m_workspace->warehouse().isBrowsed())
        m_effect->say("This folder is only read. The copy goes to your warehouse at " +
                      m_ownFolder + ".");
    else
        m_effect->say((qs(m_rewritable.message()) + " This table stays as it is.").trimmed());

    Status status =
        copy ? checkObjectName("database", copy->database) & checkObjectName("table", copy->table)
             : Status::OK();
    if (status.ok() && !m_emptyAsNull->isHidden() && !m_emptyAsNull->isChecked())
        status = fail("A partition folder cannot tell empty text from NULL. Accept that, or "
                      "partition by another column.");
    setReadiness(status);
}

void RewriteDialog::startOnCluster()
{
    task()->start(
        [cluster = m_runOn->cluster(), here = m_workspace->warehouse(), table = m_table,
         asked = request()](const Job& job) {
            return rewriteOn(*cluster, here, *table, asked.design, asked.copy.value_or(TableName()),
                             job);
        },
        [this](const Result<std::string>& summary) {
            if (summary.ok())
                succeed(qs(*summary));
            else
                showFailure(afterCluster(summary.status()));
        });
}

void RewriteDialog::start()
{
    if (m_runOn->cluster())
        return startOnCluster();
    const RewriteRequest asked = request();
    const bool isElsewhere = m_workspace->warehouse().isBrowsed();
    task()->start(
        [warehouse = m_workspace->warehouse(), asked, folder = m_ownFolder.toStdString(),
         isDemo = m_ownFolder == demoFolder()](const Job& job) -> Result<std::string> {
            Warehouse destination = warehouse;
            if (warehouse.isBrowsed()) {
                ARROW_ASSIGN_OR_RAISE(destination,
                                      isDemo ? openDemo(warehouse.storage(), folder, job)
                                             : Warehouse::open(warehouse.storage(), folder));
            }
            return rewriteTable(warehouse, destination, asked, job);
        },
        [this, isElsewhere,
         name = asked.copy.value_or(m_table->name)](const Result<std::string>& summary) {
            if (!summary.ok())
                return showFailure(summary.status());
            if (isElsewhere)
                Q_EMIT copiedElsewhere(name);
            else
                m_workspace->refresh(name);
            succeed(qs(*summary));
        });
}

} // namespace bucketscope::ui
