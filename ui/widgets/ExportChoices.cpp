#include "ui/widgets/ExportChoices.h"

#include <QActionGroup>
#include <QMenu>
#include <QSettings>

namespace bucketscope::ui {

namespace {

constexpr auto separatorKey = "export/separator";
constexpr auto commaKey = "export/decimalComma";
constexpr auto headerKey = "export/header";
constexpr auto markKey = "export/byteOrderMark";
constexpr auto exactKey = "export/exact";

/// Each tab has its own menu, so an item looks its setting up whenever it is about to show.
QAction* addItem(QMenu* menu, const QString& caption,
                 const std::function<bool(const ExportOptions&)>& isChosen,
                 const std::function<void(bool)>& choose)
{
    QAction* action = menu->addAction(caption);
    action->setCheckable(true);
    QObject::connect(menu, &QMenu::aboutToShow, action,
                     [action, isChosen] { action->setChecked(isChosen(chosenExportOptions())); });
    QObject::connect(action, &QAction::triggered, choose);
    return action;
}

} // namespace

void addExportChoices(QMenu* menu)
{
    menu->addSeparator();
    auto* separators = new QActionGroup(menu);
    for (const auto& [name, separator] : {std::pair("commas", ','), std::pair("semicolons", ';'),
                                          std::pair("tabs", '\t'), std::pair("bars", '|')}) {
        separators->addAction(addItem(
            menu, QString("CSV with %1").arg(name),
            [separator](const ExportOptions& options) { return options.separator == separator; },
            [separator](bool) { QSettings().setValue(separatorKey, QString(QChar(separator))); }));
    }
    menu->addSeparator();
    addItem(
        menu, "Decimal commas: 1,5",
        [](const ExportOptions& options) { return options.decimalMark == ','; },
        [](bool isOn) { QSettings().setValue(commaKey, isOn); });
    for (const auto& [caption, key, option] :
         {std::tuple("Header row", headerKey, &ExportOptions::header),
          std::tuple("Byte order mark, for Excel", markKey, &ExportOptions::byteOrderMark),
          std::tuple("Exact values: leave =1+1 as it is", exactKey, &ExportOptions::exact)})
        addItem(menu, caption, option, [key](bool isOn) { QSettings().setValue(key, isOn); });
}

ExportOptions chosenExportOptions()
{
    const QSettings settings;
    const QByteArray separator = settings.value(separatorKey).toString().toLatin1();
    return {.separator = separator.isEmpty() ? ',' : separator[0],
            .header = settings.value(headerKey, true).toBool(),
            .byteOrderMark = settings.value(markKey, true).toBool(),
            .exact = settings.value(exactKey).toBool(),
            .decimalMark = settings.value(commaKey).toBool() ? ',' : '.'};
}

} // namespace bucketscope::ui
