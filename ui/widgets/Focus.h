#pragma once

class QWidget;

namespace bucketscope::ui {

/// Has `container.setFocus()` go to `entry`. With a focus proxy, Tab would go there too, and so
/// pass over every control that stands before it.
void setFocusEntry(QWidget* container, QWidget* entry);

/// Draws a frame around a widget that has none of its own, while the keyboard is on it.
void frameOnFocus(QWidget* widget);

} // namespace bucketscope::ui
