#pragma once

#include "core/base/Errors.h"

#include <QTest>

#include <functional>
#include <stdexcept>

namespace bucketscope::testing {

bool registerTest(const char* name, std::function<QObject*()> make);
/// Runs the test class that the first argument names, or all. Other arguments go to Qt Test.
int runTests(int argc, char** argv);

/// A file or folder under tests/.
std::string testPath(std::string_view relative);
std::string readFile(const std::string& path);
/// Makes its folders too.
void writeFile(const std::string& path, std::string_view content);

/// A copy, which outlives a temporary that the text may be part of.
inline QString owned(QString text)
{
    return text;
}

/// Fails the test, by throwing, unless the call succeeded.
void must(const Status& status);

template <typename T>
T must(Result<T> result)
{
    must(result.status());
    return std::move(result).ValueUnsafe();
}

/// The message of a failure, or "no error".
QString errorOf(const Status& status);

template <typename T>
QString errorOf(const Result<T>& result)
{
    return errorOf(result.status());
}

} // namespace bucketscope::testing

/// Follows the class in each `NameTest.cpp`, whose class is `NameTest`.
#define REGISTER_TEST(Class)                                                                       \
    [[maybe_unused]] static const bool registered##Class =                                         \
        bucketscope::testing::registerTest(#Class, [] { return new (Class); })

#define VERIFY_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const QString whole = bucketscope::testing::owned(text);                                   \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                         \
    } while (false)
