#pragma once

#include <QColor>
#include <QFont>

namespace bucketscope::ui {

/// Blue against orange carries the meaning, since most kinds of colour blindness keep them apart.
struct Theme {
    QColor page, surface, line, border, selection;
    QColor text, muted, faint;
    QColor accent, link, bar, hot;
    QColor heatLow, heatHigh;
    QColor good, warning, error;
};

enum class Appearance { System, Light, Dark };

/// The colours in force. Widgets that keep any restyle on QEvent::PaletteChange.
const Theme& theme();
/// Sets the application's style, palette and style sheet.
void applyTheme(Appearance appearance);

QFont codeFont();
QFont scaledFont(QFont font, double factor, bool bold = false);

} // namespace bucketscope::ui
