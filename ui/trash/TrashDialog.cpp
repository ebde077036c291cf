#include "ui/trash/TrashDialog.h"

#include "core/base/Text.h"
#include "ui/trash/TrashActions.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Grid.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

TrashDialog::TrashDialog(TrashActions* trash, QWidget* parent)
    : QDialog(parent), m_trash(trash), m_grid(new SmallGrid("Changes in the trash")),
      m_restore(makeButton("Restore", Look::Primary)), m_empty(makeButton("Empty the trash…"))
{
    setWindowTitle("Trash");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(640, 400);
    m_grid->setPlaceholder("The trash is empty.\nWhat you drop, truncate or overwrite comes here.");
    m_grid->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_grid->setSelectionMode(QAbstractItemView::SingleSelection);
    QPushButton* close = makeButton("Close");
    auto* column = new QVBoxLayout(this);
    column->setSpacing(8);
    column->addWidget(m_grid, 1);
    column->addWidget(Label::paragraph(
        qs(TrashBound().text()) +
        " If a table has changed since, its old rows come back as a new table beside it."));
    column->addWidget(makeRow({m_empty, nullptr, close, m_restore}));

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_restore, &QPushButton::clicked, this, &TrashDialog::restoreChosen);
    connect(m_empty, &QPushButton::clicked, this, [this] {
        confirm(this, "Empty the trash?", "Its files will be deleted. This cannot be undone.",
                "Empty the trash", [this] { m_trash->empty(); });
    });
    connect(trash, &TrashActions::changed, this, &TrashDialog::fill);
    fill();
}

void TrashDialog::fill()
{
    QStringList folders;
    QList<SmallGrid::Row> rows;
    for (const TrashEntry& entry : m_trash->entries()) {
        folders << qs(entry.folder);
        rows << SmallGrid::Row{qs(entry.text()), qs(entry.timeText()),
                               qs(formatBytes(entry.bytes))};
    }
    if (folders != m_folders || folders.isEmpty()) {
        m_folders = folders;
        m_grid->setRows({"Kept from", "When", "Size"}, rows, 1);
        m_grid->fillWidth();
        m_grid->selectRow(0);
    }
    for (QPushButton* button : {m_restore, m_empty})
        button->setEnabled(!rows.isEmpty() && !m_trash->task()->isBusy());
}

void TrashDialog::restoreChosen()
{
    const TrashEntry entry = m_trash->entries().at(std::max(m_grid->currentIndex().row(), 0));
    accept();
    m_trash->restore(entry);
}

} // namespace bucketscope::ui
