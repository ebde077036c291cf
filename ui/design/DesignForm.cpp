#include "ui/design/DesignForm.h"

#include "core/analysis/TablePart.h"
#include "core/analysis/design/WhatIf.h"
#include "ui/widgets/ColumnPicker.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QFormLayout>
#include <QScopedValueRollback>
#include <QSlider>
#include <QSpinBox>

#include <algorithm>

namespace bucketscope::ui {

namespace {

std::vector<std::string> textsOf(const std::vector<PartitionLevel>& levels)
{
    std::vector<std::string> texts(levels.size());
    std::ranges::transform(levels, texts.begin(), &PartitionLevel::text);
    return texts;
}

} // namespace

std::vector<std::string> plainColumns(const TableSnapshot& table)
{
    Schema columns = table.definition->allColumns();
    std::erase_if(columns, [](const Column& column) { return column.type.isNested(); });
    return columnNames(columns);
}

DesignForm::DesignForm()
    : m_partitionBy(new ColumnPicker("Partition by", "no partitions")),
      m_key(new ColumnPicker("Bucket by", "no buckets")),
      m_buckets(makeNumber("Buckets", 1, TableDefinition::maxBuckets, 1)),
      m_slider(new QSlider(Qt::Horizontal)),
      m_hash(makeChoice("Hash", {"hive1 (Hive 1, 2)", "hive2 (Hive 3+)", "spark"})),
      m_sortBy(new ColumnPicker("Sort by", "not sorted")), m_format(makeChoice("Stored as"))
{
    m_slider->setAccessibleName("Bucket count");
    m_slider->setRange(0, std::ssize(curveCounts()) - 1);
    m_slider->setPageStep(8);
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->setVerticalSpacing(6);
    form->addRow("Partition by", m_partitionBy);
    form->addRow("Bucket by", m_key);
    form->addRow("Buckets", m_buckets);
    form->addRow(m_slider);
    form->addRow("Hash", m_hash);
    form->addRow("Sort by", m_sortBy);
    form->addRow("Stored as", m_format);
    setFocusProxy(m_partitionBy);

    for (ColumnPicker* picker : {m_partitionBy, m_key, m_sortBy}) {
        picker->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(picker, &ColumnPicker::changed, this, &DesignForm::adapt);
    }
    for (const QComboBox* choice : {m_hash, m_format})
        connect(choice, &QComboBox::currentIndexChanged, this, &DesignForm::adapt);
    connect(m_slider, &QSlider::valueChanged, this,
            [this](int place) { m_buckets->setValue(curveCounts()[place]); });
    connect(m_buckets, &QSpinBox::valueChanged, this, [this](int count) {
        const QSignalBlocker quiet(m_slider);
        m_slider->setValue(std::ranges::lower_bound(curveCounts(), count) - curveCounts().begin());
        adapt();
    });
}

void DesignForm::adapt()
{
    for (QWidget* field : std::initializer_list<QWidget*>{m_buckets, m_slider, m_hash, m_sortBy})
        field->setEnabled(!m_key->picked().empty());
    if (!m_filling)
        Q_EMIT changed();
}

void DesignForm::setTable(const TableSnapshot& table)
{
    const QScopedValueRollback filling(m_filling, true);
    m_levels = partitionChoices(table);
    m_partitionBy->setColumns(textsOf(m_levels));
    m_key->setColumns(plainColumns(table));
    m_sortBy->setColumns(plainColumns(table));
    m_format->clear();
    for (const FileFormat format :
         {FileFormat::Parquet, FileFormat::Orc, FileFormat::Text, table.definition->format}) {
        if (m_format->findData(static_cast<int>(format)) < 0)
            m_format->addItem(qs(formatTitle(format)), static_cast<int>(format));
    }
}

void DesignForm::setDesign(const Design& design)
{
    {
        const QScopedValueRollback filling(m_filling, true);
        m_partitionBy->setPicked(textsOf(design.partitions));
        m_key->setPicked(design.key);
        m_buckets->setValue(design.buckets);
        m_hash->setCurrentIndex(static_cast<int>(design.hash));
        m_givenOrder = design.sortColumns;
        std::vector<std::string> sorted(m_givenOrder.size());
        std::ranges::transform(m_givenOrder, sorted.begin(), &SortColumn::name);
        m_sortBy->setPicked(sorted);
        m_format->setCurrentIndex(m_format->findData(static_cast<int>(design.format)));
    }
    adapt();
}

Design DesignForm::design() const
{
    Design design{.key = m_key->picked(),
                  .buckets = m_buckets->value(),
                  .hash = static_cast<HashScheme>(m_hash->currentIndex()),
                  .format = static_cast<FileFormat>(m_format->currentData().toInt())};
    for (const std::string& text : m_partitionBy->picked())
        design.partitions.push_back(*std::ranges::find(m_levels, text, &PartitionLevel::text));
    for (const std::string& name : m_sortBy->picked())
        design.sortColumns.push_back(
            {name, std::ranges::count(m_givenOrder, SortColumn{name, true}) > 0});
    return design;
}

} // namespace bucketscope::ui
