#include "core/base/s3/S3Client.h"
#include "tests/support/Testing.h"

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return bucketscope::leaveWith(bucketscope::testing::runTests(argc, argv));
}
