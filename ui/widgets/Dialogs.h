#pragma once

#include "core/base/Errors.h"

#include <QString>

#include <functional>

class QWidget;

namespace bucketscope::ui {

// Each returns at once, and calls back only if the user agrees.

enum class Choose { FileToOpen, FileToSave, Folder };

/// Starts in the folder that was last used. `suggestion` is a file name, whose suffix is the
/// default.
void choosePath(QWidget* parent, Choose what, const QString& title, const QString& filter,
                const QString& suggestion, const std::function<void(const QString&)>& chosen);

/// Before something that cannot be undone. Cancel is the default.
void confirm(QWidget* parent, const QString& question, const QString& detail, const QString& verb,
             const std::function<void()>& confirmed);

/// While `check` fails for what is typed, the dialog says why, and cannot be accepted.
void askText(QWidget* parent, const QString& title, const QString& label, const QString& text,
             const std::function<void(const QString&)>& entered,
             const std::function<Status(const QString&)>& check = {});

void showFailure(QWidget* parent, const QString& what, const QString& why);

} // namespace bucketscope::ui
