#pragma once

#include <QWidget>

#include <memory>

class QButtonGroup;
class QComboBox;
class QPushButton;
class QSpinBox;
class QStackedWidget;

namespace bucketscope::lessons {
class Classroom;
}

namespace bucketscope::ui {

class ContentsView;
class Label;
class Library;
class Playground;
class StepView;

/// The lessons and the hash playground. It knows nothing of the open warehouse, and builds itself
/// when it is first shown.
class LearnTab : public QWidget {
    Q_OBJECT

public:
    LearnTab() = default;

    /// Whether type is large, and the window should give this tab all of its room.
    bool isProjecting() const;

Q_SIGNALS:
    void projectingChanged();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void build();
    QWidget* makeHeader();
    void connectSteps();
    void showCourse();
    /// At its first step that is not done. Past the lessons is the playground, and -1 the contents.
    void choose(int lesson);
    void openStep(int step);
    /// After the user has asked for another page, so that their next key goes to it.
    void focusPage();
    void turn(int direction);
    void showSteps();
    void applyTypeSize();

    Library* m_library = nullptr;
    QComboBox* m_chooser = nullptr;
    QWidget* m_stepRow = nullptr;
    QButtonGroup* m_stepButtons = nullptr;
    QPushButton* m_reset = nullptr;
    QSpinBox* m_variant = nullptr;
    QPushButton* m_projector = nullptr;
    Label* m_message = nullptr;
    QStackedWidget* m_pages = nullptr;
    ContentsView* m_contents = nullptr;
    Playground* m_playground = nullptr;
    StepView* m_stepView = nullptr;

    int m_lesson = -1;
    int m_step = 0;
    /// Set while a lesson is open.
    std::shared_ptr<lessons::Classroom> m_classroom;
};

} // namespace bucketscope::ui
