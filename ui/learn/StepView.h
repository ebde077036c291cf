#pragma once

#include "core/lessons/Page.h"

#include <QWidget>

class QPushButton;
class QScrollArea;

namespace bucketscope::lessons {
class Classroom;
}

namespace bucketscope::ui {

class Card;
class ExerciseBox;
class Task;
class Workbench;

/// One step of a lesson: its words and exercise on the left, and its workbench on the right.
/// Given the focus, it hands it on to where the answer goes, once the step is ready.
class StepView : public QWidget {
    Q_OBJECT

public:
    struct Place {
        std::shared_ptr<lessons::Classroom> classroom;
        /// The lesson's file, to name in a mistake.
        QString file;
        int step = 0;
        int steps = 0;
        /// Then it may be run without a prediction.
        bool isDone = false;
        bool hasNextLesson = false;
    };

    StepView();

    void open(Place place);
    /// Stops any work, and lets go of the scratch warehouse.
    void leave();
    /// Builds the scratch warehouse again, and starts the step afresh.
    void reset();
    /// For another size of type.
    void redraw();

Q_SIGNALS:
    void tried(const bucketscope::lessons::Feedback& feedback);
    void gaveUp();
    /// 1 for the next step, and -1 for the one before.
    void turned(int direction);

private:
    void load(bool isReset);
    void showPage(const lessons::Page& page);
    void guideKeyboard();
    /// In place of a page.
    void showNotice(std::initializer_list<QWidget*> widgets);
    void showMistake(const Status& status);
    void setWords(std::initializer_list<QWidget*> widgets);
    void takeAnswer(const lessons::Feedback& feedback);
    void showSolution();
    void run();
    void scrollToFeedback();

    Task* m_task;
    Card* m_card;
    QScrollArea* m_words;
    QPushButton* m_next;
    Workbench* m_bench;
    ExerciseBox* m_exercise = nullptr;
    Place m_place;
    lessons::Page m_page;
};

} // namespace bucketscope::ui
