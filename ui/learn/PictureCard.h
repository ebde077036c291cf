#pragma once

#include "ui/widgets/Controls.h"

namespace bucketscope::lessons {
struct Picture;
}

namespace bucketscope::ui {

/// A lesson's picture, in the view that the other tabs use for it wherever they have one.
Card* makePictureCard(const lessons::Picture& picture);

} // namespace bucketscope::ui
