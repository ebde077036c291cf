#pragma once

#include <QWidget>

namespace bucketscope::ui {

class Library;

/// A card for the playground and for each lesson, with the progress made in it.
class ContentsView : public QWidget {
    Q_OBJECT

public:
    explicit ContentsView(const Library* library);

    void refresh();

Q_SIGNALS:
    /// Past the lessons is the playground.
    void chosen(int lesson);

private:
    QWidget* makeIntroduction() const;
    QWidget* makeLessonCard(int index);

    const Library* m_library;
    QWidget* m_page = nullptr;
};

} // namespace bucketscope::ui
