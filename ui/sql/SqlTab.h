#pragma once

#include "core/query/Session.h"

#include <QWidget>

class QComboBox;
class QMenu;

namespace bucketscope {
class Cluster;
}

namespace bucketscope::ui {

class Label;
class PlanCard;
class ResultCard;
class RunOnButton;
class ScriptFile;
class SqlEditor;
class Task;
class Workspace;

/// A HiveQL editor over a session of its own, with each statement's rows and plan.
class SqlTab : public QWidget {
    Q_OBJECT

public:
    explicit SqlTab(Workspace* workspace);

    SqlEditor* editor() const { return m_editor; }
    ScriptFile* scriptFile() const { return m_file; }

private:
    struct Step {
        QString text;
        StatementResult result;
    };
    struct Outcome {
        Session session;
        std::vector<Step> steps; ///< The last of those that ran.
        int finished = 0;
        bool changedWarehouse = false;
        Status failure;
    };

    QWidget* makeButtons();
    void startSession();
    void showDatabases();
    void run(bool all);
    void start(const std::string& script, const std::vector<sql::Span>& spans);
    static Outcome runStatements(Session session, Cluster* cluster, const std::string& script,
                                 const std::vector<sql::Span>& spans, const Job& job);
    void present(const Outcome& outcome, const std::string& script, size_t statements);
    void showStep(int index);
    void fillHistory(QMenu* menu);

    Workspace* m_workspace;
    Session m_session;
    Task* m_task;
    SqlEditor* m_editor;
    ScriptFile* m_file;
    RunOnButton* m_runOn;
    QComboBox* m_database;
    Label* m_error;
    QComboBox* m_stepChoice;
    ResultCard* m_result;
    PlanCard* m_plan;
    std::vector<Step> m_steps;
};

} // namespace bucketscope::ui
