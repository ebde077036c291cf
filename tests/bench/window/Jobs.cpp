#include "core/base/Text.h"
#include "tests/bench/window/Inputs.h"
#include "tests/bench/window/Meter.h"
#include "tests/bench/window/Scenes.h"
#include "tests/ui/Driver.h"

#include <QFile>
#include <QProcess>

#include <algorithm>

namespace bucketscope::bench {

namespace {

using testing::Driver;
using testing::must;
using ui::MainWindow;

void runCommandLine(const QStringList& arguments)
{
    QProcess child;
    child.start(Meter::applicationDirPath() + "/bucketscope-cli", arguments);
    if (!child.waitForFinished(-1) || child.exitCode() != 0)
        must(fail("bucketscope-cli failed: {}", child.readAllStandardError().toStdString()));
}

struct Contest {
    std::string job;
    /// Before each run of either kind, and not timed.
    std::function<void()> reset;
    QStringList command;
    /// Fills in the window's form. Not timed.
    std::function<void()> prepare;
    std::function<void()> act;
    /// What the window says when it has succeeded.
    QString outcome;
};

Reading timed(const std::function<void()>& act)
{
    Meter::get().restart();
    act();
    return Meter::get().read();
}

/// In turns, so that other load on the machine falls on both.
void hold(const Contest& contest, Driver& driver, int repeats)
{
    std::vector<Reading> commandLine;
    std::vector<Reading> window;
    for (int run = 0; run < repeats; ++run) {
        contest.reset();
        commandLine.push_back(timed([&] { runCommandLine(contest.command); }));
        contest.reset();
        contest.prepare();
        window.push_back(timed(contest.act));
        if (!(driver.text() + driver.tree().join('\n')).contains(contest.outcome))
            must(fail("{} failed in the window:\n{}", contest.job, driver.text().toStdString()));
    }
    const double theirs = std::ranges::min(commandLine, {}, &Reading::seconds).seconds;
    const Reading ours = std::ranges::min(window, {}, &Reading::seconds);
    fmt::print("| {} | {:.2f} | {:.2f} | {:+.0f}% | {:.0f} | {:.0f} |\n", contest.job, theirs,
               ours.seconds, 100 * (ours.seconds / theirs - 1), 1000 * ours.cpu,
               1000 * ours.stall.wall);
    std::fflush(stdout);
}

/// The jobs, on one warehouse that both programs have open.
class Jobs {
public:
    explicit Jobs(const Setup& setup)
        : m_rows(setup.rows), m_repeats(setup.repeats),
          m_folder(QString::fromStdString(setup.scratch + "/jobs")), m_csv(m_folder + ".csv"),
          m_driver("")
    {
        makeSales(m_folder.toStdString(), setup.rows, 32);
        m_driver.window().openPath(m_folder);
        m_driver.settle();
    }

    /// As the tree shows it.
    QString filledCopy() const { return QString::fromStdString("copied " + formatCount(m_rows)); }

    void runStatement(const std::string& job, const QString& statement, const QString& outcome)
    {
        hold({job, [this] { dropCopy(); }, sql(statement), [&] { edit(statement); },
              [this] { m_driver.click("Run all"); }, outcome},
             m_driver, m_repeats);
    }

    /// The window exports the rows that it shows, so there the query comes first.
    void exportRows(const std::string& job, bool timesTheQuery)
    {
        const QString query = "SELECT * FROM sales;";
        const auto prepare = [&] {
            edit(query);
            if (!timesTheQuery)
                m_driver.click("Run all");
        };
        const auto act = [&] {
            if (timesTheQuery)
                m_driver.click("Run all");
            m_driver.click("Export CSV…");
            m_driver.answerFileDialog(m_csv);
        };
        hold({job, [this] { QFile::remove(m_csv); }, sql(query) << "-o" << m_csv, prepare, act,
              "Exported"},
             m_driver, m_repeats);
    }

    /// Of what was exported.
    void importRows()
    {
        const auto prepare = [this] {
            m_driver.window().openPath(m_csv);
            m_driver.settle();
            m_driver.type("Table name", "copied");
            m_driver.pick("Bucket by", "customer");
            m_driver.type("Buckets", "32");
        };
        hold({"Import CSV into 32 buckets",
              [this] { dropCopy(); },
              {"import", m_csv, "-w", m_folder, "--table", "copied", "--cluster-by", "customer",
               "--buckets", "32"},
              prepare,
              [this] { m_driver.click("Import"); },
              filledCopy()},
             m_driver, m_repeats);
    }

private:
    QStringList sql(const QString& script) const { return {"sql", "-w", m_folder, "-e", script}; }

    void edit(const QString& script)
    {
        m_driver.showTab(MainWindow::Sql);
        m_driver.type("SQL editor", script);
    }

    /// The window's last result goes too, since freeing it is no part of the next job.
    void dropCopy()
    {
        edit("DROP TABLE IF EXISTS copied PURGE;");
        m_driver.click("Run all");
        m_driver.workspace().refresh();
        m_driver.settle();
    }

    int64_t m_rows;
    int m_repeats;
    QString m_folder;
    QString m_csv;
    Driver m_driver;
};

} // namespace

void compareJobs(const Setup& setup)
{
    fmt::print("\n| Job | Command line, s | Window, s | Window costs | GUI thread's CPU, ms | "
               "Longest stall, ms |\n|---|--:|--:|--:|--:|--:|\n");
    Jobs jobs(setup);
    jobs.runStatement("Query with GROUP BY",
                      "SELECT product, sold, sum(amount) AS total FROM sales "
                      "GROUP BY product, sold ORDER BY total DESC LIMIT 100;",
                      "100 rows");
    jobs.runStatement(
        "Bucketed write",
        "CREATE TABLE copied (id BIGINT, customer INT, region STRING, channel STRING, "
        "product INT, amount DOUBLE, sold DATE) CLUSTERED BY (id) INTO 32 BUCKETS "
        "STORED AS PARQUET; INSERT INTO copied SELECT * FROM sales;",
        jobs.filledCopy());
    jobs.exportRows("Export the rows on show as CSV", false);
    jobs.exportRows("Query all rows, and export them", true);
    jobs.importRows();
}

} // namespace bucketscope::bench
