#pragma once

#include "core/lessons/Gradebook.h"

#include <QObject>

class QMenu;

namespace bucketscope::ui {

class Task;

/// The lessons that are open, the student's progress, and the menu that changes or exports them.
/// The folder, the variant and the progress are remembered.
class Library : public QObject {
    Q_OBJECT

public:
    explicit Library(QWidget* parent);

    static lessons::Course builtIn();

    /// Reads the remembered folder, or the built-in lessons if there is none.
    void reload();
    const lessons::Course& course() const { return m_course; }
    /// Empty for the built-in lessons.
    static QString folder();

    static int variant();
    static void setVariant(int variant);

    /// Read each time, since another window may have added to it.
    static lessons::Gradebook gradebook();
    void record(const std::function<void(lessons::Gradebook&)>& change);

    QMenu* makeMenu(QWidget* parent);
    /// Checks and exports.
    Task* task() const { return m_working; }

Q_SIGNALS:
    void courseChanged();
    void progressChanged();
    void announced(const QString& text, bool isFailure);

private:
    QWidget* window() const;
    void open(const QString& folder);
    void checkSteps();
    void exportKey();
    void exportProgress();
    void save(const QString& path, const std::function<Result<std::string>(const Job&)>& make);
    void announce(const Status& status, const QString& success);

    Task* m_loading;
    Task* m_working;
    lessons::Course m_course;
};

} // namespace bucketscope::ui
