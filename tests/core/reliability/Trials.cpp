#include "tests/core/reliability/Trials.h"

#include "core/warehouse/Undo.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>
#include <numeric>

namespace bucketscope::testing {

bool isSoak()
{
    return qEnvironmentVariableIsSet("BUCKETSCOPE_SOAK");
}

std::mt19937 seededRandom()
{
    return std::mt19937(qEnvironmentVariable("BUCKETSCOPE_SEED", "1").toUInt());
}

std::vector<int> pointsBelow(int count, int quick, std::mt19937& random)
{
    std::vector<int> points(count);
    std::iota(points.rbegin(), points.rend(), 0);
    if (!isSoak() && count > quick) {
        std::shuffle(points.begin() + 1, points.end(), random);
        points.resize(quick + 1);
    }
    return points;
}

QString contentsOf(TestWarehouse& warehouse)
{
    const Warehouse& catalog = warehouse.session().warehouse();
    QStringList lines;
    for (const std::string& database : must(catalog.databases())) {
        lines << QString::fromStdString(database);
        for (const std::string& table : must(catalog.tables(database))) {
            const TableName name{database, table};
            const SnapshotPtr snapshot = must(catalog.openTable(name, {.threads = 1})).snapshot;
            lines << warehouse.rows("SHOW CREATE TABLE " + name.text());
            lines << QString("%1 files").arg(snapshot->files.size());
            for (const Partition& partition : snapshot->partitions)
                lines << QString::fromStdString(partition.path);
            QStringList rows = warehouse.rows("SELECT * FROM " + name.text()).split(';');
            rows.sort();
            lines << rows.join(';');
        }
    }
    return lines.join('\n');
}

QStringList namesIn(const TestWarehouse& warehouse, std::string_view folder)
{
    static const QRegularExpression sizeOrToken(" [0-9]+$|[0-9a-f-]{32,}|[0-9a-f]{16}");
    QStringList names = warehouse.files(folder).split('\n');
    for (QString& name : names)
        name.remove(sizeOrToken);
    names.sort();
    return names;
}

Status undoLast(TestWarehouse& warehouse, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const auto trash, listTrash(warehouse.session().warehouse()));
    const auto last = lastChange(trash);
    return last ? undo(warehouse.session().warehouse(), *last, job).status()
                : fail("The trash is empty");
}

void startCommand(QProcess& process, const QStringList& arguments, const QString& limits)
{
    const QString program = QFileInfo("/proc/self/exe").canonicalPath() + "/bucketscope-cli";
    process.setProcessChannelMode(QProcess::MergedChannels);
    if (limits.isEmpty())
        process.start(program, arguments);
    else
        process.start("bash",
                      QStringList{"-c", "ulimit " + limits + R"( && exec "$0" "$@")", program} +
                          arguments);
    if (!process.waitForStarted())
        must(fail("{} did not start", program.toStdString()));
}

QString finishCommand(QProcess& process, int status)
{
    process.waitForFinished(-1);
    QString output = process.readAll();
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != status)
        must(fail("It ended with {}: {}", process.exitCode(), output.right(2000).toStdString()));
    return output;
}

} // namespace bucketscope::testing
