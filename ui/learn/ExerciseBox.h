#pragma once

#include "core/lessons/Page.h"

#include <QWidget>

class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace bucketscope::ui {

class Label;
class Prose;

/// A step's question, the means to answer it, and the feedback.
class ExerciseBox : public QWidget {
    Q_OBJECT

public:
    /// `page` outlives the box.
    explicit ExerciseBox(const lessons::Page& page);

    /// Without telling anyone, as for the judgement of a task.
    void showFeedback(const lessons::Feedback& feedback);

Q_SIGNALS:
    void answered(const bucketscope::lessons::Feedback& feedback);
    /// The student asked to be shown.
    void gaveUp();

private:
    void addNumberField(QVBoxLayout* column);
    void addChoices(QVBoxLayout* column);
    void checkNumber();
    void reveal();

    const lessons::Page& m_page;
    QLineEdit* m_number = nullptr;
    Label* m_verdict;
    QPushButton* m_reveal;
    Prose* m_feedback;
};

} // namespace bucketscope::ui
