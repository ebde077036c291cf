#include "ui/import/TableChoices.h"

#include "ui/shell/Workspace.h"
#include "ui/widgets/ColumnPicker.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include <array>

namespace bucketscope::ui {

TableChoices::TableChoices(const Workspace* workspace)
    : Card("Table"), m_database(makeChoice("Database", qs(workspace->databases()))),
      m_name(new QLineEdit), m_partitionBy(new ColumnPicker("Partition by", "no partitions")),
      m_clusterBy(new ColumnPicker("Bucket by", "no buckets")),
      m_buckets(makeNumber("Buckets", 1, TableDefinition::maxBuckets, 8)),
      m_hash(makeChoice("Hash", {"hive1 (Hive 1, 2)", "hive2 (Hive 3+)", "spark"})),
      m_sortBy(new ColumnPicker("Sort buckets by", "not sorted")),
      m_format(makeChoice("Stored as", {"Parquet", "ORC", "Text"}))
{
    m_name->setAccessibleName("Table name");
    m_database->setCurrentText("default");
    if (workspace->selectedName().table.empty())
        m_database->setCurrentText(qs(workspace->selectedName().database));
    m_partitionBy->setToolTip(
        "A folder for each value. Pick a column with few values, such as a month.");
    m_clusterBy->setToolTip("Rows go to a fixed number of files by this key's hash. Pick one with "
                            "many values, such as an id.");

    auto* form = new QFormLayout;
    form->setVerticalSpacing(6);
    form->addRow("Name", makeRow({m_database, new Label("."), m_name}));
    form->addRow("Partition by", m_partitionBy);
    form->addRow("Bucket by", m_clusterBy);
    form->addRow("Into", makeRow({m_buckets, new Label("buckets, by"), m_hash, nullptr}));
    form->addRow("Sort buckets by", m_sortBy);
    form->addRow("Stored as", m_format);
    body()->addLayout(form);
    body()->addStretch(1);
    adapt();

    connect(m_name, &QLineEdit::textChanged, this, &TableChoices::changed);
    connect(m_buckets, &QSpinBox::valueChanged, this, &TableChoices::changed);
    for (const ColumnPicker* picker : {m_partitionBy, m_clusterBy, m_sortBy})
        connect(picker, &ColumnPicker::changed, this, &TableChoices::adapt);
    for (const QComboBox* choice : {m_database, m_hash, m_format})
        connect(choice, &QComboBox::currentIndexChanged, this, &TableChoices::changed);
}

void TableChoices::adapt()
{
    for (QWidget* choice : std::initializer_list<QWidget*>{m_partitionBy, m_clusterBy, m_format})
        choice->setEnabled(m_layoutEnabled);
    for (QWidget* choice : std::initializer_list<QWidget*>{m_buckets, m_hash, m_sortBy})
        choice->setEnabled(m_layoutEnabled && !m_clusterBy->picked().empty());
    Q_EMIT changed();
}

void TableChoices::suggestName(const QString& table)
{
    m_name->setText(table);
    m_name->selectAll();
    m_name->setFocus();
}

void TableChoices::setColumns(const std::vector<std::string>& columns)
{
    for (ColumnPicker* picker : {m_partitionBy, m_clusterBy, m_sortBy})
        picker->setColumns(columns);
}

void TableChoices::setLayoutEnabled(bool enabled)
{
    if (std::exchange(m_layoutEnabled, enabled) != enabled)
        adapt();
}

TableName TableChoices::name() const
{
    return {m_database->currentText().toStdString(),
            m_name->text().trimmed().toLower().toStdString()};
}

TableDefinition TableChoices::definition(Schema columns) const
{
    static constexpr std::array formats = {FileFormat::Parquet, FileFormat::Orc, FileFormat::Text};
    TableDefinition table{.format = formats[m_format->currentIndex()]};
    for (const std::string& name : m_partitionBy->picked()) {
        if (const auto index = findColumn(columns, name)) {
            table.partitionColumns.push_back(columns[*index]);
            columns.erase(columns.begin() + *index);
        }
    }
    table.columns = std::move(columns);
    if (m_clusterBy->picked().empty())
        return table;
    table.bucketColumns = m_clusterBy->picked();
    table.bucketCount = m_buckets->value();
    table.hash = static_cast<HashScheme>(m_hash->currentIndex());
    for (const std::string& name : m_sortBy->picked())
        table.sortColumns.push_back({name});
    return table;
}

} // namespace bucketscope::ui
