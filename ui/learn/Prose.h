#pragma once

#include "ui/widgets/Controls.h"

namespace bucketscope::ui {

/// A lesson's prose, with its **terms** and `code`. Everything else in it stays text.
class Prose : public Label {
    Q_OBJECT

public:
    explicit Prose(const QString& name = {});

    /// Hides the label when there is none.
    void setProse(std::string_view prose);
};

/// A heading that projector mode enlarges further than other text.
Label* makeTitle(const QString& text = {});

} // namespace bucketscope::ui
