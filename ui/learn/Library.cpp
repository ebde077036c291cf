#include "ui/learn/Library.h"

#include "core/transfer/WholeFile.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Task.h"

#include <QDir>
#include <QMenu>
#include <QSettings>

#include <algorithm>

namespace bucketscope::ui {

namespace {

using lessons::Course;

constexpr auto folderKey = "learn/folder";
constexpr auto variantKey = "learn/variant";
constexpr auto progressKey = "learn/progress";
constexpr auto studentKey = "learn/student";

} // namespace

Library::Library(QWidget* parent)
    : QObject(parent), m_loading(new Task(this)), m_working(new Task(this, Task::Effect::Writes))
{
}

Course Library::builtIn()
{
    Course course;
    for (const QFileInfo& info : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name)) {
        if (QFile file(info.filePath()); file.open(QFile::ReadOnly))
            course.push_back(lessons::CourseFile::of(info.fileName().toStdString(),
                                                     file.readAll().toStdString()));
    }
    return course;
}

QString Library::folder()
{
    return QSettings().value(folderKey).toString();
}

int Library::variant()
{
    return std::clamp(QSettings().value(variantKey).toInt(), 0, lessons::maxVariant);
}

void Library::setVariant(int variant)
{
    QSettings().setValue(variantKey, variant);
}

lessons::Gradebook Library::gradebook()
{
    return lessons::Gradebook::fromJson(QSettings().value(progressKey).toString().toStdString());
}

void Library::record(const std::function<void(lessons::Gradebook&)>& change)
{
    lessons::Gradebook book = gradebook();
    change(book);
    QSettings().setValue(progressKey, qs(book.toJson()));
    Q_EMIT progressChanged();
}

QWidget* Library::window() const
{
    return static_cast<QWidget*>(parent())->window();
}

void Library::reload()
{
    open(folder());
}

void Library::open(const QString& folder)
{
    m_loading->start(
        [path = folder.toStdString()](const Job&) -> Result<Course> {
            Storage storage;
            return path.empty() ? builtIn() : lessons::readCourse(storage, path);
        },
        [this, folder](const Result<Course>& course) {
            if (course.ok() || m_course.empty()) {
                m_course = course.ok() ? *course : builtIn();
                QSettings().setValue(folderKey, course.ok() ? folder : QString());
                Q_EMIT courseChanged();
            }
            announce(course.status(), {});
        });
}

QMenu* Library::makeMenu(QWidget* parent)
{
    auto* menu = new QMenu(parent);
    menu->addAction("Export my progress…", this, &Library::exportProgress);
    menu->addAction("Clear my progress…", this, [this] {
        confirm(window(), "Clear your progress?", "That is every lesson's, in every variant.",
                "Clear", [this] { record([](lessons::Gradebook& book) { book = {}; }); });
    });
    menu->addSeparator();
    menu->addAction("Export an answer key…", this, &Library::exportKey);
    menu->addAction("Open a folder of lessons…", this, [this] {
        choosePath(window(), Choose::Folder, "Open a folder of lessons", {}, {},
                   [this](const QString& path) { open(path); });
    });
    const QList<QAction*> forFolder = {
        menu->addAction("Reload the folder", this, &Library::reload),
        menu->addAction("Check every step", this, &Library::checkSteps),
        menu->addAction("Back to the built-in lessons", this, [this] { open({}); })};
    connect(this, &Library::courseChanged, menu, [forFolder] {
        for (QAction* action : forFolder)
            action->setEnabled(!folder().isEmpty());
    });
    connect(m_working, &Task::busyChanged, parent, &QWidget::setDisabled);
    return menu;
}

void Library::checkSteps()
{
    m_working->start([course = m_course, number = variant()](
                         const Job& job) { return lessons::answerKey(course, {number}, job); },
                     [this](const Result<std::string>& key) {
                         announce(key.status(), "Every step runs, and every check holds.");
                     });
}

void Library::exportKey()
{
    askText(window(), "Export an answer key",
            "For which variants? For example 3, or 1-30:", QString::number(variant()),
            [this](const QString& text) {
                const auto variants = lessons::parseVariants(text.toStdString());
                announce(variants.status(), {});
                if (!variants.ok())
                    return;
                choosePath(window(), Choose::FileToSave, "Export an answer key", "Text (*.txt)",
                           "answer-key.txt", [this, wanted = *variants](const QString& path) {
                               save(path, [course = m_course, wanted](const Job& job) {
                                   return lessons::answerKey(course, wanted, job);
                               });
                           });
            });
}

void Library::exportProgress()
{
    askText(window(), "Export my progress",
            "Your name, for whoever reads the file:", QSettings().value(studentKey).toString(),
            [this](const QString& name) {
                QSettings().setValue(studentKey, name);
                choosePath(window(), Choose::FileToSave, "Export my progress", "CSV (*.csv)",
                           "progress.csv", [this, name](const QString& path) {
                               save(path, [csv = gradebook().toCsv(m_course, variant(),
                                                                   name.toStdString())](
                                              const Job&) { return csv; });
                           });
            });
}

void Library::save(const QString& path, const std::function<Result<std::string>(const Job&)>& make)
{
    m_working->start(
        [make, target = path.toStdString()](const Job& job) -> Status {
            ARROW_ASSIGN_OR_RAISE(const std::string text, make(job));
            Storage storage;
            return writeWholeFile(storage, target, [&](const TextSink& put) { return put(text); });
        },
        [this, path](const Status& status) { announce(status, "Saved " + path); });
}

void Library::announce(const Status& status, const QString& success)
{
    if (!status.IsCancelled())
        Q_EMIT announced(status.ok() ? success : qs(status.message()), !status.ok());
}

} // namespace bucketscope::ui
