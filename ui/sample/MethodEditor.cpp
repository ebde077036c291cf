#include "ui/sample/MethodEditor.h"

#include "ui/widgets/ColumnPicker.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QSpinBox>

#include <algorithm>
#include <array>
#include <cmath>

namespace bucketscope::ui {

namespace {

using Method = SampleForm::Method;

enum Family { Bucket, Block, Random };

struct Unit {
    const char* name;
    Method method;
    int64_t scale;
};

constexpr std::array units = {
    Unit{"percent", Method::Percent, 1}, Unit{"rows", Method::FirstRows, 1},
    Unit{"bytes", Method::Bytes, 1},     Unit{"kB", Method::Bytes, 1 << 10},
    Unit{"MB", Method::Bytes, 1 << 20},  Unit{"GB", Method::Bytes, 1 << 30}};

constexpr int mostRows = 999'999'999;

} // namespace

MethodEditor::MethodEditor()
    : m_family(new Segments({"Bucket", "Block", "Random"})),
      m_bucket(makeNumber("Bucket number", 1, TableDefinition::maxBuckets, 1)),
      m_outOf(makeNumber("Out of", 1, TableDefinition::maxBuckets, 1)),
      m_key(new ColumnPicker("Sample key", "choose columns")), m_size(new QDoubleSpinBox),
      m_unit(makeChoice("Unit")), m_ending(makeChoice("Ending", {"cut at a row", "whole blocks"})),
      m_randomKind(makeChoice("Kind of random sample", {"exactly", "about 1 in"})),
      m_randomRows(makeNumber("Random rows", 1, mostRows, 100)),
      m_oneIn(makeNumber("One in", 1, mostRows, 10))
{
    for (const Unit& unit : units)
        m_unit->addItem(unit.name);
    m_size->setAccessibleName("Size");
    m_size->setValue(10);
    m_size->setFixedWidth(84);
    m_bucket->setFixedWidth(60);
    m_outOf->setFixedWidth(60);
    m_pages = {makeRow({m_bucket, new Label("out of"), m_outOf, new Label("on"), m_key, nullptr}),
               makeRow({m_size, m_unit, m_ending, nullptr}),
               makeRow({m_randomKind, m_randomRows, m_oneIn, new Label("rows"), nullptr})};
    QVBoxLayout* column = makeColumn(this);
    column->addWidget(m_family);
    for (QWidget* page : m_pages)
        column->addWidget(page);
    adapt();

    connect(m_family, &Segments::changed, this, &MethodEditor::adapt);
    connect(m_key, &ColumnPicker::changed, this, &MethodEditor::adapt);
    connect(m_size, &QDoubleSpinBox::valueChanged, this, &MethodEditor::changed);
    for (const QSpinBox* number : {m_bucket, m_outOf, m_randomRows, m_oneIn})
        connect(number, &QSpinBox::valueChanged, this, &MethodEditor::changed);
    for (const QComboBox* choice : {m_unit, m_ending, m_randomKind})
        connect(choice, &QComboBox::currentIndexChanged, this, &MethodEditor::adapt);
}

void MethodEditor::setTable(const TableDefinition& table)
{
    m_key->setColumns(columnNames(table.allColumns()));
    m_key->setPicked(table.isBucketed() ? table.bucketColumns
                                        : std::vector{table.columns.front().name});
    m_bucket->setValue(1);
    m_outOf->setValue(table.isBucketed() ? table.bucketCount : 10);
}

void MethodEditor::adapt()
{
    for (int page = 0; page < std::ssize(m_pages); ++page)
        m_pages[page]->setVisible(page == m_family->current());
    m_randomRows->setVisible(m_randomKind->currentIndex() == 0);
    m_oneIn->setVisible(m_randomKind->currentIndex() != 0);
    const bool isPercent = units[m_unit->currentIndex()].method == Method::Percent;
    m_size->setDecimals(isPercent ? 2 : 0);
    m_size->setRange(isPercent ? 0.01 : 1, isPercent ? 100 : mostRows);
    Q_EMIT changed();
}

SampleForm MethodEditor::form() const
{
    if (m_family->current() == Bucket)
        return {.bucket = m_bucket->value(), .outOf = m_outOf->value(), .key = m_key->picked()};
    if (m_family->current() == Random) {
        return {.method =
                    m_randomKind->currentIndex() == 0 ? Method::RandomRows : Method::RandomShare,
                .outOf = m_oneIn->value(),
                .amount = m_randomRows->value()};
    }
    const Unit& unit = units[m_unit->currentIndex()];
    return {.method = unit.method,
            .percent = m_size->value(),
            .amount = std::llround(m_size->value()) * unit.scale,
            .wholeBlocks = m_ending->currentIndex() == 1};
}

} // namespace bucketscope::ui
