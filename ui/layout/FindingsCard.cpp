#include "ui/layout/FindingsCard.h"

#include "core/analysis/check/TableCheck.h"
#include "core/analysis/design/Remedy.h"
#include "core/base/Text.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/Task.h"

#include <QDialog>
#include <QListView>
#include <QSet>
#include <QStringListModel>

#include <algorithm>
#include <array>

namespace bucketscope::ui {

namespace {

using Kind = Finding::Kind;
using Tone = Label::Tone;

Label* titleOf(const Finding& finding)
{
    // The sign says what the colour says.
    static constexpr std::array signs = {"✓ ", "● ", "▲ ", "✕ "};
    static constexpr std::array tones = {Tone::Good, Tone::Plain, Tone::Warning, Tone::Error};
    const auto severity = static_cast<size_t>(finding.severity);
    Label* title = Label::heading(signs[severity] + qs(finding.title));
    title->setTone(tones[severity]);
    return title;
}

Label* remedyOf(const Finding& finding)
{
    return Label::paragraph("Remedy: " + qs(finding.remedy));
}

bool isSkew(const Finding& finding)
{
    static constexpr std::array kinds = {Kind::Skew,    Kind::HotKey,        Kind::NullKeys,
                                         Kind::FewKeys, Kind::PatternedKeys, Kind::PartitionSkew};
    return std::ranges::count(kinds, finding.kind) > 0;
}

std::vector<Finding> findingsToShow(const Distribution& distribution, const TableCheck* check)
{
    const bool isChecked = check && (check->table->definition->isBucketed() || check->table->delta);
    std::vector<Finding> findings = isChecked ? check->findings : findingsOf(distribution);
    if (check && findings.empty())
        findings.push_back({.title = "Nothing is amiss",
                            .message = "The files' sizes and columns give no cause for concern."});
    return findings;
}

QString detailsCaption(const Finding& finding)
{
    const bool namesFiles = finding.kind == Kind::MisplacedRows || finding.kind == Kind::Unsorted ||
                            finding.kind == Kind::UnreadableFile ||
                            finding.kind == Kind::WrongStatistics;
    return namesFiles ? qs("Show " + counted(std::ssize(finding.details), "file"))
                      : QString("Show details");
}

QListView* makeDetailList(const Finding& finding)
{
    auto* list = new QListView;
    list->setAccessibleName("Details");
    list->setModel(
        new QStringListModel(qs(finding.details).replaceInStrings("; ", "\n    "), list));
    list->setEditTriggers(QListView::NoEditTriggers);
    list->setLayoutMode(QListView::Batched);
    list->setResizeMode(QListView::Adjust);
    list->setVerticalScrollMode(QListView::ScrollPerPixel);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setWordWrap(true);
    list->setSpacing(3);
    return list;
}

} // namespace

FindingsCard::FindingsCard(Workspace* workspace)
    : Card("Findings"), m_workspace(workspace),
      m_check(makeButton("Check every row", Look::Primary)), m_note(Label::paragraph())
{
    auto* page = new QWidget;
    m_list = makeColumn(page, 2);
    header()->addWidget(m_check);
    body()->addWidget(m_note);
    body()->addWidget(makeScrolling(page), 1);
    connect(m_check, &QPushButton::clicked, workspace, &Workspace::checkSelected);
    connect(workspace->loading(), &Task::busyChanged, this, &FindingsCard::showCheckState);
    connect(workspace, &Workspace::selectedTableChanged, this, &FindingsCard::followCheck);
}

void FindingsCard::followCheck()
{
    delete m_bar;
    m_bar = new BusyBar(m_workspace->checking(), "Checking");
    body()->insertWidget(body()->indexOf(m_note), m_bar);
    connect(m_workspace->checking(), &Task::busyChanged, m_bar, [this] { showCheckState(); });
}

void FindingsCard::showCheckState()
{
    const TableState state = m_workspace->selectedState();
    const bool isComing = m_workspace->checking()->isBusy() || m_workspace->loading()->isBusy();
    m_check->setVisible(!state.check && !isComing);
    if (m_check->isHidden())
        m_note->say({});
    else if (state.checkError.isEmpty())
        m_note->say("A check reads the keys of the whole table, to tell how it is bucketed and "
                    "whether each row is in its right bucket.");
    else
        m_note->say(state.checkError, Tone::Warning);
}

void FindingsCard::showFindings(const Distribution& distribution)
{
    while (const QLayoutItem* item = m_list->takeAt(0)) {
        delete item->widget();
        delete item;
    }
    const bool isBucketed = distribution.axis() == Distribution::Axis::Buckets;
    const auto findings = findingsToShow(distribution, m_workspace->selectedState().check.get());
    QSet<QString> offered;
    for (const Finding& finding : findings) {
        const QString button = qs(remedyCaption(finding.kind));
        add(finding, offered.contains(button) ? QString() : button);
        offered << button;
    }
    m_list->addStretch();
    m_showsSkew = std::ranges::any_of(findings, [isBucketed](const Finding& finding) {
        return isSkew(finding) && isBucketed != (finding.kind == Kind::PartitionSkew);
    });
    showCheckState();
}

void FindingsCard::add(const Finding& finding, const QString& button)
{
    // So that several findings fit, the remedy of a warning is among its details.
    const bool defersRemedy =
        finding.severity == Finding::Severity::Warning && !finding.remedy.empty();
    QWidget* heading = makeRow({titleOf(finding), nullptr});
    if (defersRemedy || !finding.details.empty()) {
        QPushButton* details = makeButton(detailsCaption(finding), Look::Link);
        details->setAccessibleDescription(qs(finding.title));
        connect(details, &QPushButton::clicked, this, [this, finding] { showDetails(finding); });
        heading->layout()->addWidget(details);
    }
    m_list->addWidget(heading);
    m_list->addWidget(Label::paragraph(qs(finding.message), Tone::Plain));
    if (!defersRemedy && !finding.remedy.empty())
        m_list->addWidget(remedyOf(finding));
    if (!button.isEmpty()) {
        QPushButton* remedy = makeButton(button);
        connect(remedy, &QPushButton::clicked, this,
                [this, kind = finding.kind] { Q_EMIT remedyRequested(kind); });
        m_list->addWidget(makeRow({remedy, nullptr}));
    }
    m_list->addSpacing(4);
}

void FindingsCard::showDetails(const Finding& finding)
{
    auto* dialog = new QDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(qs(finding.title));
    QListView* list = makeDetailList(finding);
    QPushButton* open = makeButton("Show the file", Look::Primary);
    QPushButton* close = makeButton("Close");
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(Label::paragraph(qs(finding.message), Tone::Plain));
    column->addWidget(remedyOf(finding));
    column->addWidget(list, 1);
    column->addWidget(makeRow({nullptr, close, open}));

    const SnapshotPtr table = m_workspace->selectedState().drawn();
    const auto showFile = [=, this, details = finding.details] {
        const int row = std::max(0, list->currentIndex().row());
        if (const DataFile* file = fileNamedBy(*table, details[row])) {
            dialog->accept();
            Q_EMIT activated(TablePart::ofFile(*table, *file));
        }
    };
    list->setCurrentIndex(list->model()->index(0, 0));
    list->setHidden(finding.details.empty());
    const bool namesFile = !finding.details.empty() && fileNamedBy(*table, finding.details.front());
    open->setVisible(namesFile);
    dialog->resize(namesFile ? QSize(820, 440) : QSize(600, finding.details.empty() ? 150 : 280));
    connect(open, &QPushButton::clicked, dialog, showFile);
    connect(list, &QListView::activated, dialog, showFile);
    connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
    dialog->open();
}

} // namespace bucketscope::ui
