#include "ui/learn/Playground.h"

#include "core/base/Text.h"
#include "ui/learn/FileBoxesView.h"
#include "ui/learn/LanesView.h"
#include "ui/learn/LessonCard.h"
#include "ui/learn/Transport.h"
#include "ui/widgets/Controls.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

#include <algorithm>

namespace bucketscope::ui {

namespace {

using lessons::HashTrace;

constexpr std::array schemes = {HashScheme::Hive1, HashScheme::Hive2, HashScheme::Spark};

struct Example {
    const char* name;
    const char* keys;
    const char* type;
    int buckets;
};

constexpr std::array<Example, 6> examples = {{
    {"Countries", "US, UK, CA, DE, IN, BR", "STRING", 3},
    {"Counting numbers", "1, 2, 3, 4, 5, 6, 7, 8", "INT", 4},
    {"Multiples of 8", "8, 16, 24, 32, 40, 48, 56", "INT", 8},
    {"Negative numbers", "-3, -2, -1, 0, 1, 2, 3", "INT", 3},
    {"Missing values", "NULL, NULL, '', Ann, Bo, NULL", "STRING", 4},
    {"Mondays", "2025-01-06, 2025-01-13, 2025-01-20, 2025-01-27", "DATE", 7},
}};

constexpr int moduloStage = 3;

/// A key whose modulo is not the plain remainder of its hash, and so needs words.
const lessons::KeyTrace* firstPuzzling(const HashTrace& trace)
{
    const auto found = std::ranges::find_if(trace.keys, [&](const lessons::KeyTrace& key) {
        return (trace.scheme == HashScheme::Spark ? key.hash % trace.buckets : key.hash) < 0;
    });
    return found == trace.keys.end() ? nullptr : &*found;
}

} // namespace

Playground::Playground()
    : m_keys(new QLineEdit(examples[0].keys)), m_type(makeChoice("Key type")),
      m_hash(new Segments({"hive1", "hive2", "spark", "All three"})),
      m_buckets(makeNumber("Buckets", 1, TableDefinition::maxBuckets, examples[0].buckets)),
      m_transport(new Transport(2000)), m_narration(Label::paragraph()), m_lanes(new LanesView),
      m_scrolling(static_cast<QScrollArea*>(makeScrolling(m_lanes)))
{
    auto* way = new LessonCard("From key to file");
    m_narration->setAccessibleName("Narration");
    m_narration->setAlignment(Qt::AlignTop);
    way->header()->addWidget(m_transport, 1);
    way->body()->addWidget(m_scrolling, 1);
    way->body()->addWidget(m_narration);

    auto* shelves = new QHBoxLayout;
    for (Shelf& shelf : m_shelves) {
        shelf = {new LessonCard("Files"), new FileBoxesView};
        shelf.card->body()->addWidget(shelf.files, 1);
        shelves->addWidget(shelf.card, 1);
    }
    QVBoxLayout* column = makeColumn(this, 8);
    column->addWidget(makeControls());
    column->addWidget(way, 13);
    column->addLayout(shelves, 7);

    connect(m_keys, &QLineEdit::textChanged, this, [this] { retrace(false); });
    connect(m_type, &QComboBox::currentIndexChanged, this, [this] { retrace(false); });
    connect(m_hash, &Segments::changed, this, [this] { retrace(false); });
    connect(m_buckets, &QSpinBox::valueChanged, this, [this] { retrace(true); });
    connect(m_transport, &Transport::moved, this, [this] {
        m_formerCount.reset();
        m_isStepping = true;
        showPosition();
    });
    retrace(false);
}

QWidget* Playground::makeControls()
{
    setFocusProxy(m_keys);
    m_keys->setAccessibleName("Keys");
    m_keys->setMaxLength(2000);
    m_keys->setPlaceholderText("Keys, with commas between them");
    m_buckets->setKeyboardTracking(false);
    for (const Type& type : lessons::traceableTypes())
        m_type->addItem(qs(upperCase(type.name())));
    const std::array tips = {"The hash of Hive 1 and 2", "The hash of new tables since Hive 3",
                             "The hash of Spark's own tables", "Side by side"};
    const QList<QPushButton*> buttons = m_hash->findChildren<QPushButton*>();
    for (size_t index = 0; index < tips.size(); ++index)
        buttons[index]->setToolTip(tips[index]);
    return makeRow({new Label("Keys"), m_keys, makeExamples(), m_type, new Label(" Buckets"),
                    m_buckets, new Label(" Hash"), m_hash});
}

QWidget* Playground::makeExamples()
{
    QPushButton* button = makeButton("Examples", Look::Menu);
    button->setMenu(new QMenu(button));
    for (const Example& example : examples) {
        button->menu()->addAction(example.name, this, [this, example] {
            m_buckets->setValue(example.buckets);
            m_type->setCurrentText(example.type);
            m_keys->setText(example.keys);
        });
    }
    return button;
}

Result<std::vector<HashTrace>> Playground::traces() const
{
    ARROW_ASSIGN_OR_RAISE(const auto keys, lessons::parseKeys(m_keys->text().toStdString()));
    const Type type = lessons::traceableTypes()[m_type->currentIndex()];
    std::vector<HashTrace> made;
    for (int index = 0; index < std::ssize(schemes); ++index) {
        if (m_hash->current() != index && m_hash->current() < std::ssize(schemes))
            continue;
        ARROW_ASSIGN_OR_RAISE(made.emplace_back(),
                              lessons::traceKeys(keys, type, schemes[index], m_buckets->value()));
    }
    return made;
}

int Playground::stepsPerKey() const
{
    return m_traces.size() == 1 ? lessons::KeyTrace::stages : 1;
}

void Playground::retrace(bool isRecount)
{
    const Result<std::vector<HashTrace>> made = traces();
    m_transport->setEnabled(made.ok());
    m_scrolling->setVisible(made.ok());
    if (!made.ok()) {
        m_traces.clear();
        m_transport->setSteps(0, 0);
        for (const Shelf& shelf : m_shelves) {
            shelf.card->setCaption("Files");
            shelf.files->setBoxes({});
        }
        m_narration->say(qs(made.status().message()), m_keys->text().trimmed().isEmpty()
                                                          ? Label::Tone::Muted
                                                          : Label::Tone::Error);
        return;
    }
    const std::vector<HashTrace> former = std::exchange(m_traces, *made);
    isRecount = isRecount && !former.empty();
    m_formerCount = isRecount ? std::optional(former.front().buckets) : std::nullopt;
    m_isStepping = false;
    m_moved.clear();
    for (size_t index = 0; index < m_traces.size(); ++index)
        m_moved.push_back(movedKeys((isRecount ? former : m_traces)[index], m_traces[index]));

    if (m_traces.size() == 1)
        m_lanes->showTrace(m_traces.front(), m_moved.front());
    else
        m_lanes->showSideBySide(m_traces, m_moved);
    const int steps = std::ssize(m_traces.front().keys) * stepsPerKey();
    m_transport->setSteps(steps, steps);
    showPosition();
}

void Playground::showPosition()
{
    const int position = m_transport->position();
    const int cellsPerStep = m_traces.size() == 1 ? 1 : std::ssize(m_traces) + 1;
    const QPoint current = m_lanes->reveal(position * cellsPerStep);
    m_scrolling->ensureVisible(current.x(), current.y(), 0, 2 * fontMetrics().height());
    for (size_t index = 0; index < m_shelves.size(); ++index) {
        const auto [card, files] = m_shelves[index];
        card->setVisible(index < m_traces.size());
        if (index >= m_traces.size())
            continue;
        const HashTrace& trace = m_traces[index];
        const lessons::FileBoxes boxes = boxesOf(trace, position / stepsPerKey(), m_moved[index]);
        card->setCaption("Files by " + qs(schemeName(trace.scheme)),
                         std::ssize(boxes) < trace.buckets ? "empty ones are left out" : "");
        files->setBoxes(boxes);
    }
    m_narration->say(narration(), Label::Tone::Plain);
    // A second line must not make the lanes jump.
    m_narration->setMinimumHeight(2 * m_narration->fontMetrics().lineSpacing());
}

QString Playground::narration() const
{
    const std::vector<lessons::KeyTrace>& keys = m_traces.front().keys;
    if (m_formerCount) {
        std::vector<std::string> counts;
        counts.reserve(m_traces.size());
        for (size_t index = 0; index < m_traces.size(); ++index)
            counts.push_back(fmt::format("{} under {}", std::ranges::count(m_moved[index], true),
                                         schemeName(m_traces[index].scheme)));
        return qs(fmt::format("From {} to {}, the orange rows moved. Of {}, that is {}. This is "
                              "why a new count means writing the table again.",
                              formatCount(*m_formerCount), counted(m_buckets->value(), "bucket"),
                              counted(keys.size(), "row"), joined(counts, ", ")));
    }
    if (m_traces.size() > 1)
        return "hive1 is the hash of Hive 1 and 2, and hive2 that of new tables since Hive 3. "
               "Spark has its own. The same keys land in different buckets.";
    const int position = m_transport->position();
    if (position > 0 && m_isStepping) {
        const auto [key, stage] = std::div(position - 1, lessons::KeyTrace::stages);
        return qs(keys[key].reasons[stage]);
    }
    if (const lessons::KeyTrace* puzzling = firstPuzzling(m_traces.front());
        puzzling && position > 0)
        return qs(puzzling->reasons[moduloStage]);
    return "A key is the value that decides a row's file, its bucket. A hash turns the key into a "
           "number. Press Play to follow each key, or change the bucket count.";
}

} // namespace bucketscope::ui
