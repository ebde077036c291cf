#pragma once

#include "tests/support/TestWarehouse.h"

#include <QProcess>

#include <random>

/// What the tests of faults share.
namespace bucketscope::testing {

/// `./run soak` asks for the long forms.
bool isSoak();
inline int trials(int quick, int soak)
{
    return isSoak() ? soak : quick;
}
/// Seeded by BUCKETSCOPE_SEED, or else by 1.
std::mt19937 seededRandom();
/// Every number below `count` in a soak, and otherwise `quick` of them and the last.
std::vector<int> pointsBelow(int count, int quick, std::mt19937& random);

/// All that a reader can see: the databases, and each table's definition, partitions and rows.
QString contentsOf(TestWarehouse& warehouse);
/// Every file and folder, hidden ones too, with the random parts of names left out.
QStringList namesIn(const TestWarehouse& warehouse, std::string_view folder = "");
Status undoLast(TestWarehouse& warehouse, const Job& job = {});

/// Starts the command line. `limits` are for bash's ulimit, such as "-n 256".
void startCommand(QProcess& process, const QStringList& arguments, const QString& limits = {});
/// What it printed, on both channels, once it has ended by itself with `status`.
QString finishCommand(QProcess& process, int status = 0);

} // namespace bucketscope::testing
