#include "tests/core/reliability/Trials.h"
#include "tests/support/FuzzTargets.h"

using namespace bucketscope;
using namespace bucketscope::testing;

/// The fuzzers' starting inputs, among them all that once failed, and seeded changes of each.
class FuzzInputsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsEveryPromise_data()
    {
        QTest::addColumn<QString>("target");
        for (const auto& [name, target] : fuzzTargets())
            QTest::newRow(name.c_str()) << QString::fromStdString(name);
    }

    void keepsEveryPromise()
    {
        QFETCH(const QString, target);
        const FuzzTarget tryOut = fuzzTargets().at(target.toStdString());
        const auto entries = must(Storage().list(testPath("data/fuzz/" + target.toStdString())));
        QVERIFY(!entries.empty());
        std::mt19937 random = seededRandom();
        for (const Entry& entry : entries) {
            const std::string input = readFile(entry.path);
            must(about(entry.path, tryOut(input)));
            for (int trial = 0; trial < trials(10, 300); ++trial) {
                std::string changed = input;
                const size_t at = random() % input.size();
                const size_t from = random() % input.size();
                const size_t length = random() % 4;
                changed.replace(at, random() % 4, input.substr(from, length));
                must(about(changed, tryOut(changed)));
            }
        }
    }
};

REGISTER_TEST(FuzzInputsTest);
#include "FuzzInputsTest.moc"
