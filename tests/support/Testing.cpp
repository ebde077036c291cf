#include "tests/support/Testing.h"

#include "core/base/Batch.h"

#include <QTemporaryDir>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

namespace bucketscope::testing {
namespace {

std::map<std::string, std::function<QObject*()>>& registry()
{
    static std::map<std::string, std::function<QObject*()>> tests;
    return tests;
}

} // namespace

bool registerTest(const char* name, std::function<QObject*()> make)
{
    return registry().emplace(name, std::move(make)).second;
}

int runTests(int argc, char** argv)
{
    initializeArrow();
    const QTemporaryDir cache;
    qputenv("XDG_CACHE_HOME", cache.path().toUtf8());
    const bool named = argc > 1 && argv[1][0] != '-';
    if (named && !registry().contains(argv[1]))
        qFatal("There is no test class named %s", argv[1]);
    int failures = 0;
    for (const auto& [name, make] : registry()) {
        if (named && name != argv[1])
            continue;
        const std::unique_ptr<QObject> test(make());
        failures += QTest::qExec(test.get(), argc - (named ? 1 : 0), argv + (named ? 1 : 0));
    }
    return failures == 0 ? 0 : 1;
}

std::string testPath(std::string_view relative)
{
    // CTest sets the variable. By hand, run the binary from the top of the checkout.
    const QString folder = qEnvironmentVariable("BUCKETSCOPE_TESTS", "tests");
    return std::filesystem::absolute(folder.toStdString()) / relative;
}

std::string readFile(const std::string& path)
{
    const std::ifstream file(path, std::ios::binary);
    if (!file)
        must(fail("Cannot read {}", path));
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

void writeFile(const std::string& path, std::string_view content)
{
    std::filesystem::create_directories(std::filesystem::path(path).parent_path());
    std::ofstream(path, std::ios::binary) << content;
}

void must(const Status& status)
{
    if (status.ok())
        return;
    if (!QTest::currentTestFunction())
        throw std::runtime_error(status.message());
    const QTest::ThrowOnFailEnabler throwing;
    QFAIL(status.message().c_str());
}

QString errorOf(const Status& status)
{
    return status.ok() ? "no error" : QString::fromStdString(status.message());
}

} // namespace bucketscope::testing
