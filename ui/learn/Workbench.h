#pragma once

#include "core/lessons/Page.h"

#include <QWidget>

class QHBoxLayout;
class QPushButton;

namespace bucketscope::ui {

class Label;
class LessonCard;
class SqlText;

/// The right half of a step: its SQL, to change and run, above its pictures.
class Workbench : public QWidget {
    Q_OBJECT

public:
    Workbench();

    void showPage(const lessons::Page& page);
    void showOutcome(const lessons::Outcome& outcome);
    void showFailure(const QString& message);
    /// Makes the pictures again, for another size of type.
    void redraw();

    std::string script() const;
    void setScript(const std::string& script);
    void focusEditor();
    /// A prediction comes before the run.
    void setLocked(bool isLocked);

Q_SIGNALS:
    void runRequested();

private:
    void showPictures(std::vector<lessons::Picture> pictures);
    void fitEditor();

    LessonCard* m_card;
    SqlText* m_editor;
    QPushButton* m_run;
    Label* m_message;
    QHBoxLayout* m_row;
    std::vector<lessons::Picture> m_pictures;
};

} // namespace bucketscope::ui
