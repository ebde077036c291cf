#include "core/warehouse/Trash.h"
#include "tests/core/reliability/Changes.h"
#include "tests/core/reliability/Trials.h"
#include "tests/support/FaultyStorage.h"

#include <QScopeGuard>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

enum class Fault { Once, ForGood, PowerCut, Cancel };

/// Makes one change again and again from the same start, and judges what each fault leaves.
class Sweep {
public:
    explicit Sweep(const Change& change) : m_change(change), m_warehouse(m_storage)
    {
        change.prepare(m_warehouse);
        m_start.emplace(folder());
        m_old = {contents(), names()};
        const size_t trashBefore = trashSize();
        must(change.make(m_warehouse, {.threads = 1}));
        reopen();
        m_new = {contents(), names()};
        m_fillsTrash = !change.isUndo && trashSize() > trashBefore;
        QVERIFY(m_old.contents != m_new.contents || m_old.names != m_new.names);
    }

    /// The calls at which the fault may strike, and one more that stands for just after the last.
    int points(Fault fault)
    {
        startOver();
        return interrupt(fault, INT32_MAX, [&](const Job& job) { return make(job); }).calls + 1;
    }

    void strike(Fault fault, int point, unsigned seed)
    {
        startOver();
        const Outcome outcome = interrupt(fault, point, [&](const Job& job) { return make(job); });
        if (fault == Fault::PowerCut)
            m_storage->cutPower(seed);
        QVERIFY2(outcome.status.ok() || outcome.calls > point, outcome.status.message().c_str());
        const QString unrecovered = contents();
        QCOMPARE(unrecovered, unrecovered == m_old.contents && !outcome.status.ok()
                                  ? m_old.contents
                                  : m_new.contents);
        if (fault == Fault::Cancel && !outcome.status.ok()) {
            QVERIFY2(outcome.status.IsCancelled(), outcome.status.message().c_str());
            QVERIFY(onlyTidies() || names() == m_old.names);
        }
        if (fault == Fault::PowerCut)
            m_wrecks.try_emplace(names().join('\n'), DiskImage(folder()), unrecovered);
        recoverTo(unrecovered);
    }

    /// Interrupts the recovery of what the power cuts left. Returns the number of trials.
    int strikeRecoveries(std::mt19937& random)
    {
        const std::vector wrecks(m_wrecks.begin(), m_wrecks.end());
        const auto recover = [&](const Job&) {
            return Warehouse::open(m_storage, m_warehouse.path()).status();
        };
        int count = 0;
        for (const int index : pointsBelow(static_cast<int>(wrecks.size()), 1, random)) {
            const auto& [image, expected] = wrecks[index].second;
            image.restore();
            const int calls = interrupt(Fault::PowerCut, INT32_MAX, recover).calls;
            for (const int point : pointsBelow(calls, 1, random)) {
                image.restore();
                std::ignore = interrupt(Fault::PowerCut, point, recover);
                m_storage->cutPower(random() % 2 * random());
                verifyShows(expected);
                recoverTo(expected);
                ++count;
            }
        }
        return count;
    }

private:
    struct State {
        QString contents;
        QStringList names;
    };
    struct Outcome {
        Status status;
        int calls = 0;
    };

    Outcome interrupt(Fault fault, int point, const std::function<Status(const Job&)>& work)
    {
        std::atomic<int> calls = 0;
        std::stop_source stop;
        if (fault == Fault::PowerCut)
            m_storage->mindPower(folder());
        m_storage->watch([&](Call call, const std::string&) {
            // To the disk, a lasting fault from a read on is one from the next change on.
            const int number = fault != Fault::Once && !isChange(call) ? calls - 1 : calls++;
            if (number < point || (number > point && fault == Fault::Once))
                return Status::OK();
            if (fault != Fault::Cancel)
                return Status::IOError("The disk is gone");
            stop.request_stop();
            return Status::OK();
        });
        const Status status = work({.stop = stop.get_token(), .threads = 1});
        m_storage->watch({});
        return {status, calls};
    }

    /// VACUUM changes no rows, and may stop with part of its work done.
    bool onlyTidies() const { return m_old.contents == m_new.contents; }
    void verifyShows(const QString& expected) { QCOMPARE(contents(), expected); }

    /// Then an old table must take the change after all, and a new one give it back.
    void recoverTo(const QString& expected)
    {
        reopen();
        QCOMPARE(contents(), expected);
        if (expected == m_old.contents) {
            if (!onlyTidies())
                QCOMPARE(withoutExportDraft(names()), m_old.names);
            must(make({.threads = 1}));
            reopen();
            QCOMPARE(contents(), m_new.contents);
        }
        QCOMPARE(names(), m_new.names);
        if (m_fillsTrash) {
            must(undoLast(m_warehouse));
            QCOMPARE(contents(), m_old.contents);
        }
    }

    /// It lies outside any warehouse, so it is the next export to that file that clears it away.
    static QStringList withoutExportDraft(QStringList names)
    {
        names.removeIf([](const QString& name) { return name.startsWith(".out.csv."); });
        return names;
    }

    QString contents()
    {
        return contentsOf(m_warehouse) +
               QByteArray::fromStdString(readFile(m_warehouse.path("../out.csv"))).toHex();
    }
    QStringList names() const
    {
        QStringList all = namesIn(m_warehouse, "..");
        all.removeIf([this](const QString& name) {
            return name.endsWith("trash/") || (m_change.isUndo && name.contains("trash/"));
        });
        return all;
    }
    std::string folder() const { return m_warehouse.path(".."); }
    Status make(const Job& job) { return m_change.make(m_warehouse, job); }
    size_t trashSize() { return must(listTrash(m_warehouse.session().warehouse())).size(); }
    void reopen()
    {
        m_warehouse.reopen();
        m_warehouse.rows("SET bucketscope.threads=1");
    }
    void startOver()
    {
        m_start->restore();
        reopen();
    }

    const Change& m_change;
    std::shared_ptr<FaultyStorage> m_storage = std::make_shared<FaultyStorage>();
    TestWarehouse m_warehouse;
    std::optional<DiskImage> m_start;
    State m_old;
    State m_new;
    bool m_fillsTrash = false;
    /// What power cuts left, by its names, with what a reader saw of it.
    std::map<QString, std::pair<DiskImage, QString>> m_wrecks;
};

} // namespace

class FaultSweepTest : public QObject {
    Q_OBJECT

    std::map<std::string, int> m_tried;

private Q_SLOTS:
    void leavesTheOldOrTheNew_data()
    {
        QTest::addColumn<int>("index");
        int index = 0;
        for (const Change& change : allChanges())
            QTest::newRow(change.name.c_str()) << index++;
    }

    void leavesTheOldOrTheNew()
    {
        QFETCH(const int, index);
        const QTest::ThrowOnFailEnabler throwing;
        std::mt19937 random = seededRandom();
        random.discard(index);
        std::string trial;
        const auto tellWhich = qScopeGuard([&] {
            if (QTest::currentTestFailed())
                qInfo("That was %s", trial.c_str());
        });
        Sweep sweep(allChanges()[index]);
        for (const auto& [fault, name] :
             {std::pair(Fault::Once, "one failure"),
              std::pair(Fault::ForGood, "a failure for good"), std::pair(Fault::Cancel, "a cancel"),
              std::pair(Fault::PowerCut, "a power cut")}) {
            const bool cutsPower = fault == Fault::PowerCut;
            for (const int point : pointsBelow(sweep.points(fault), cutsPower ? 2 : 1, random)) {
                // The first cut loses all that was not synced, and the others a part.
                for (int cut = 0; cut < (cutsPower ? trials(2, 3) : 1); ++cut) {
                    trial = fmt::format("{} at call {}, try {}", name, point, cut);
                    sweep.strike(fault, point, cut == 0 ? 0 : random());
                    ++m_tried[name];
                }
            }
        }
        trial = "a power cut during recovery";
        m_tried[trial] += sweep.strikeRecoveries(random);
    }

    void cleanupTestCase()
    {
        for (const auto& [fault, count] : m_tried)
            qInfo("%d trials of %s", count, fault.c_str());
    }
};

REGISTER_TEST(FaultSweepTest);
#include "FaultSweepTest.moc"
