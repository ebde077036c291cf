#include "ui/import/CsvChoices.h"

#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QSpinBox>

#include <algorithm>
#include <array>

namespace bucketscope::ui {

namespace {

// In the order of each list's items, after "auto".
constexpr std::array separators = {',', ';', '\t', '|'};
constexpr std::array headers = {true, false};
constexpr std::array decimalMarks = {'.', ','};
constexpr std::array dateOrders = {DateOrder::DayFirst, DateOrder::MonthFirst};

template <typename T, size_t N>
std::optional<T> chosen(const QComboBox* choice, const std::array<T, N>& values)
{
    return choice->currentIndex() > 0 ? std::optional(values[choice->currentIndex() - 1])
                                      : std::nullopt;
}

template <typename T, size_t N>
void nameAuto(QComboBox* choice, const std::array<T, N>& values, std::optional<T> found)
{
    const size_t index = std::ranges::find(values, found) - values.begin();
    const bool isFound = choice->currentIndex() == 0 && index < N;
    choice->setItemText(0, isFound ? "auto: " + choice->itemText(index + 1) : "auto");
}

} // namespace

CsvChoices::CsvChoices()
    : m_separator(makeChoice("Separator", {"auto", "comma", "semicolon", "tab", "bar"})),
      m_header(makeChoice("First row", {"auto", "names", "data"})),
      m_skipLines(makeNumber("Skip lines", -1, 9999, -1)),
      m_encoding(
          makeChoice("Encoding", {"UTF-8", "UTF-16", "windows-1252", "windows-1250", "windows-1251",
                                  "ISO-8859-1", "Shift_JIS", "GB18030", "Big5", "EUC-KR"})),
      m_decimalMark(makeChoice("Numbers", {"auto", "1,234.5", "1.234,5"})),
      m_dateOrder(makeChoice("Dates", {"auto", "day first", "month first"})),
      m_emptyRows(makeChoice("Empty rows", {"skip", "keep"})), m_nullTexts(new QLineEdit)
{
    m_skipLines->setSpecialValueText("auto");
    m_nullTexts->setAccessibleName("Read as NULL");
    m_nullTexts->setPlaceholderText("such as: NA, \\N");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    grid->setHorizontalSpacing(10);
    int column = 0;
    for (const auto& [control, choice] : std::initializer_list<std::pair<QWidget*, ImportChoice>>{
             {m_separator, ImportChoice::None},
             {m_header, ImportChoice::Header},
             {m_skipLines, ImportChoice::SkipLines},
             {m_encoding, ImportChoice::Encoding},
             {m_decimalMark, ImportChoice::DecimalMark},
             {m_dateOrder, ImportChoice::DateOrder},
             {m_emptyRows, ImportChoice::EmptyRows},
             {m_nullTexts, ImportChoice::NullText}}) {
        auto* label = new Label(control->accessibleName(), Label::Tone::Muted);
        label->setBuddy(control);
        if (choice != ImportChoice::None)
            m_labels[choice] = label;
        grid->addWidget(label, 0, column);
        grid->addWidget(control, 1, column++);
    }
    for (const QComboBox* choice :
         {m_separator, m_header, m_encoding, m_decimalMark, m_dateOrder, m_emptyRows})
        connect(choice, &QComboBox::currentIndexChanged, this, &CsvChoices::changed);
    connect(m_skipLines, &QSpinBox::valueChanged, this, &CsvChoices::changed);
    connect(m_nullTexts, &QLineEdit::textChanged, this, &CsvChoices::changed);
}

CsvOptions CsvChoices::options() const
{
    CsvOptions options{.encoding = m_encoding->currentText().toStdString(),
                       .separator = chosen(m_separator, separators),
                       .header = chosen(m_header, headers),
                       .decimalMark = chosen(m_decimalMark, decimalMarks),
                       .dateOrder = chosen(m_dateOrder, dateOrders),
                       .keepEmptyRows = m_emptyRows->currentIndex() == 1};
    if (m_skipLines->value() >= 0)
        options.skipLines = m_skipLines->value();
    for (const QString& text : m_nullTexts->text().split(',', Qt::SkipEmptyParts))
        options.nullTexts.push_back(text.trimmed().toStdString());
    return options;
}

void CsvChoices::showFound(const CsvOptions& found)
{
    nameAuto(m_separator, separators, found.separator);
    nameAuto(m_header, headers, found.header);
    nameAuto(m_decimalMark, decimalMarks, found.decimalMark);
    nameAuto(m_dateOrder, dateOrders, found.dateOrder);
    const bool skips = m_skipLines->value() < 0 && found.skipLines > 0;
    m_skipLines->setSpecialValueText(skips ? QString("auto: %1").arg(*found.skipLines) : "auto");
}

QString CsvChoices::nameOf(ImportChoice choice) const
{
    const auto label = m_labels.find(choice);
    return label == m_labels.end() ? QString() : label->second->buddy()->accessibleName();
}

void CsvChoices::pointOut(const std::set<ImportChoice>& asked)
{
    for (const auto& [choice, label] : m_labels) {
        const QString name = nameOf(choice);
        if (asked.contains(choice))
            label->say("▸ " + name, Label::Tone::Warning);
        else
            label->say(name);
    }
}

} // namespace bucketscope::ui
