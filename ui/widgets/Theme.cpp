#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPalette>
#include <QStyleHints>

namespace bucketscope::ui {

namespace {

const Theme light = {
    .page = 0xf3f4f6,
    .surface = 0xffffff,
    .line = 0xe2e5ea,
    .border = 0xc9ced8,
    .selection = 0xe1ebfb,
    .text = 0x1c2330,
    .muted = 0x5d6779,
    .faint = 0x8c95a5,
    .accent = 0x2563c9,
    .link = 0x2563c9,
    .bar = 0x4a85dd,
    .hot = 0xe07b18,
    .heatLow = 0xdde9fa,
    .heatHigh = 0x174a96,
    .good = 0x0b7a4b,
    .warning = 0xb45500,
    .error = 0xc0262d,
};

const Theme dark = {
    .page = 0x15181e,
    .surface = 0x1e222a,
    .line = 0x2e343f,
    .border = 0x454d5c,
    .selection = 0x263a5a,
    .text = 0xe4e8ef,
    .muted = 0xa0a9b9,
    .faint = 0x737d8f,
    .accent = 0x2f6fd6,
    .link = 0x7fb0f8,
    .bar = 0x5590e8,
    .hot = 0xf0953a,
    .heatLow = 0x233450,
    .heatHigh = 0x8fbcff,
    .good = 0x54c793,
    .warning = 0xf5a855,
    .error = 0xff8585,
};

const Theme* current = &light;

QPalette paletteOf(const Theme& colors)
{
    QPalette palette(colors.surface, colors.page);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, colors.faint);
    }
    palette.setColor(QPalette::Base, colors.surface);
    palette.setColor(QPalette::AlternateBase, colors.page);
    palette.setColor(QPalette::PlaceholderText, colors.faint);
    palette.setColor(QPalette::Highlight, colors.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, colors.link);
    return palette;
}

QString styleSheetOf(const Theme& colors)
{
    QFile file(":/window.qss");
    QString sheet = file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    for (const auto& [name, color] :
         std::initializer_list<std::pair<const char*, QColor>>{{"@page", colors.page},
                                                               {"@surface", colors.surface},
                                                               {"@line", colors.line},
                                                               {"@border", colors.border},
                                                               {"@selection", colors.selection},
                                                               {"@text", colors.text},
                                                               {"@muted", colors.muted},
                                                               {"@faint", colors.faint},
                                                               {"@accent", colors.accent},
                                                               {"@link", colors.link},
                                                               {"@good", colors.good},
                                                               {"@warning", colors.warning},
                                                               {"@error", colors.error}})
        sheet.replace(name, color.name());
    return sheet;
}

} // namespace

const Theme& theme()
{
    return *current;
}

void applyTheme(Appearance appearance)
{
    const bool systemIsDark = QApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
    const bool isDark =
        appearance == Appearance::System ? systemIsDark : appearance == Appearance::Dark;
    current = isDark ? &dark : &light;
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle("Fusion");
    QApplication::setPalette(paletteOf(*current));
    qApp->setStyleSheet(styleSheetOf(*current));
}

QFont codeFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QFont scaledFont(QFont font, double factor, bool bold)
{
    font.setPointSizeF(font.pointSizeF() * factor);
    font.setBold(bold);
    return font;
}

} // namespace bucketscope::ui
