#include "ui/sample/MethodEditor.h"

#include "ui/widgets/ColumnPicker.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QRandomGenerator>
#include <QSpinBox>

#include <algorithm>
#include <array>
#include <cmath>

namespace bucketscope::ui {

namespace {

using Method = SampleForm::Method;

enum Family { Bucket, Block, Random, Stratified };

struct Unit {
    Family family;
    const char* name;
    Method method;
    int64_t scale; ///< 0 for a percentage.
};

constexpr std::array units = {Unit{Block, "percent", Method::Percent, 0},
                              Unit{Block, "rows", Method::FirstRows, 1},
                              Unit{Block, "bytes", Method::Bytes, 1},
                              Unit{Block, "kB", Method::Bytes, 1 << 10},
                              Unit{Block, "MB", Method::Bytes, 1 << 20},
                              Unit{Block, "GB", Method::Bytes, 1 << 30},
                              Unit{Random, "rows", Method::RandomRows, 1},
                              Unit{Random, "percent", Method::RandomPercent, 0},
                              Unit{Stratified, "rows", Method::StratifiedRows, 1},
                              Unit{Stratified, "percent", Method::StratifiedPercent, 0}};

constexpr int mostRows = 999'999'999;

/// Six digits, because Java's generator starts every small seed with nearly the same number.
int freshSeed()
{
    return QRandomGenerator::global()->bounded(100'000, 1'000'000);
}

/// A column that is likely to have few values.
std::string likelyStratum(const TableDefinition& table)
{
    if (!table.partitionColumns.empty())
        return table.partitionColumns.front().name;
    const auto text = std::find_if(table.columns.rbegin(), table.columns.rend(),
                                   [](const Column& column) { return column.type.isText(); });
    return text == table.columns.rend() ? table.columns.back().name : text->name;
}

} // namespace

MethodEditor::Size MethodEditor::makeSize(int family)
{
    const Size size{new QDoubleSpinBox, makeChoice("Unit")};
    size.number->setAccessibleName("Size");
    size.number->setFixedWidth(100);
    for (int index = 0; index < std::ssize(units); ++index) {
        if (units[index].family == family)
            size.unit->addItem(units[index].name, index);
    }
    return size;
}

MethodEditor::MethodEditor()
    : m_family(new Segments({"Bucket", "Block", "Random", "Stratified"})),
      m_bucket(makeNumber("Bucket number", 1, TableDefinition::maxBuckets, 1)),
      m_outOf(makeNumber("Out of", 1, TableDefinition::maxBuckets, 1)),
      m_key(new ColumnPicker("Sample key", "choose columns")),
      m_ending(makeChoice("Ending", {"cut at a row", "whole blocks"})),
      m_strata(new ColumnPicker("Strata", "choose columns")),
      m_seed(makeNumber("Seed", 0, mostRows, freshSeed()))
{
    for (const Family family : {Block, Random, Stratified}) {
        const Size& size = m_sizes[family] = makeSize(family);
        connect(size.number, &QDoubleSpinBox::valueChanged, this, &MethodEditor::changed);
        connect(size.unit, &QComboBox::currentIndexChanged, this, &MethodEditor::adapt);
    }
    m_family->setAccessibleName("Method");
    m_bucket->setFixedWidth(60);
    m_outOf->setFixedWidth(60);
    QPushButton* redraw = makeButton("New seed", Look::Link);
    m_seedRow = makeRow({new Label("seed"), m_seed, redraw, nullptr});
    m_pages = {makeRow({m_bucket, new Label("out of"), m_outOf, new Label("on"), m_key, nullptr}),
               makeRow({m_sizes[Block].number, m_sizes[Block].unit, m_ending, nullptr}),
               makeRow({m_sizes[Random].number, m_sizes[Random].unit, nullptr}),
               makeRow({m_sizes[Stratified].number, m_sizes[Stratified].unit, new Label("per"),
                        m_strata, nullptr})};
    QVBoxLayout* column = makeColumn(this, 5);
    column->addWidget(m_family);
    for (QWidget* page : m_pages)
        column->addWidget(page);
    column->addWidget(m_seedRow);
    adapt();

    connect(m_family, &Segments::changed, this, &MethodEditor::adapt);
    for (const ColumnPicker* picker : {m_key, m_strata})
        connect(picker, &ColumnPicker::changed, this, &MethodEditor::changed);
    for (const QSpinBox* number : {m_bucket, m_outOf, m_seed})
        connect(number, &QSpinBox::valueChanged, this, &MethodEditor::changed);
    connect(m_ending, &QComboBox::currentIndexChanged, this, &MethodEditor::changed);
    connect(redraw, &QPushButton::clicked, this, [this] { m_seed->setValue(freshSeed()); });
}

void MethodEditor::setTable(const TableSnapshot& table)
{
    const TableDefinition& definition = *table.definition;
    for (ColumnPicker* picker : {m_key, m_strata})
        picker->setColumns(columnNames(definition.allColumns()));
    m_key->setPicked(definition.isBucketed() ? definition.bucketColumns
                                             : std::vector{definition.columns.front().name});
    m_strata->setPicked({likelyStratum(definition)});
    // Without buckets, a bucket sample saves no reading, and is less fair than a random one.
    m_family->setCurrent(definition.isBucketed() ? Bucket : Random);
    m_bucket->setValue(1);
    m_outOf->setValue(definition.isBucketed() ? definition.bucketCount : 10);
    const int64_t rows = table.rows().value_or(INT64_MAX);
    const int usual = rows > 10'000 ? 1000 : rows > 500 ? 100 : 10;
    for (const auto& [family, size] : m_sizes) {
        size.unit->setCurrentIndex(0);
        size.number->setValue(family == Block ? 10 : family == Random ? usual : usual / 10);
    }
}

void MethodEditor::adapt()
{
    for (int page = 0; page < std::ssize(m_pages); ++page)
        m_pages[page]->setVisible(page == m_family->current());
    m_seedRow->setVisible(m_family->current() >= Random);
    for (const auto& [family, size] : m_sizes) {
        const bool isPercent = units[size.unit->currentData().toInt()].scale == 0;
        const bool isTooMuch =
            isPercent && size.number->decimals() == 0 && size.number->value() >= 100;
        size.number->setDecimals(isPercent ? 2 : 0);
        size.number->setRange(isPercent ? 0.01 : 1, isPercent ? 100 : mostRows);
        if (isTooMuch)
            size.number->setValue(10);
    }
    Q_EMIT changed();
}

SampleForm MethodEditor::form() const
{
    const int family = m_family->current();
    if (family == Bucket) {
        return {.bucket = m_bucket->value(),
                .outOf = m_outOf->value(),
                .key = m_key->picked(),
                .seed = m_seed->value()};
    }
    const Size& size = m_sizes.at(family);
    const Unit& unit = units[size.unit->currentData().toInt()];
    return {.method = unit.method,
            .key = family == Stratified ? m_strata->picked() : std::vector<std::string>(),
            .percent = size.number->value(),
            .amount = std::llround(size.number->value()) * unit.scale,
            .wholeBlocks = m_ending->currentIndex() == 1,
            .seed = m_seed->value()};
}

void MethodEditor::setForm(const SampleForm& form)
{
    m_seed->setValue(form.seed);
    if (form.method == Method::Bucket) {
        m_family->setCurrent(Bucket);
        m_bucket->setValue(form.bucket);
        m_outOf->setValue(form.outOf);
        m_key->setPicked(form.key);
        return;
    }
    // The largest unit that gives a whole number.
    const auto unit = std::find_if(units.rbegin(), units.rend(), [&](const Unit& each) {
        return each.method == form.method && (each.scale == 0 || form.amount % each.scale == 0);
    });
    const Size& size = m_sizes[unit->family];
    m_family->setCurrent(unit->family);
    size.unit->setCurrentText(unit->name);
    const int64_t count = form.amount / std::max<int64_t>(unit->scale, 1);
    size.number->setValue(unit->scale == 0 ? form.percent : count);
    m_ending->setCurrentIndex(form.wholeBlocks ? 1 : 0);
    if (form.isStratified())
        m_strata->setPicked(form.key);
}

} // namespace bucketscope::ui
