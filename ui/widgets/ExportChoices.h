#pragma once

#include "core/transfer/Export.h"

class QMenu;

namespace bucketscope::ui {

/// Adds the choices about CSV to a menu. They hold for every export, and are kept for next time.
void addExportChoices(QMenu* menu);
ExportOptions chosenExportOptions();

} // namespace bucketscope::ui
