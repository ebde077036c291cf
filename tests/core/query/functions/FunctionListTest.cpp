#include "core/query/functions/FunctionTable.h"
#include "tests/support/Testing.h"

using namespace bucketscope;
using namespace bucketscope::testing;

class FunctionListTest : public QObject {
    Q_OBJECT

    static std::string listing()
    {
        std::map<std::string, QString> groups;
        for (const FunctionInfo& function : allFunctions()) {
            const auto cell = [](const std::string& text) {
                return QString::fromStdString(text).replace("|", "\\|");
            };
            groups[function.group] +=
                "| `" + cell(function.signature) + "` | " + cell(function.summary) + " |\n";
        }
        std::string text;
        for (const auto& [group, rows] : groups)
            text += fmt::format("\n## {}\n\n| Call | Result |\n|---|---|\n{}", group,
                                rows.toStdString());
        return text;
    }

private Q_SLOTS:
    void theManualListsEveryFunction()
    {
        const std::string path = testPath("../docs/functions.md");
        const std::string manual = readFile(path);
        const std::string marker = "<!-- FunctionListTest generates what follows. -->\n";
        QVERIFY(manual.find(marker) != std::string::npos);
        const std::string current = manual.substr(0, manual.find(marker)) + marker + listing();
        if (qEnvironmentVariableIsSet("BUCKETSCOPE_UPDATE_DOCS"))
            writeFile(path, current);
        QVERIFY2(readFile(path) == current,
                 "docs/functions.md is stale. Regenerate it with: "
                 "BUCKETSCOPE_UPDATE_DOCS=1 ./run test FunctionListTest");
    }
};

REGISTER_TEST(FunctionListTest);
#include "FunctionListTest.moc"
