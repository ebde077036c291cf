#pragma once

#include "app/cli/Commands.h"
#include "app/cli/TrashCommands.h"
#include "app/cli/Work.h"

#include <variant>

namespace bucketscope::cli {

struct Call {
    std::variant<SqlCall, ImportCall, InspectCall, AdviseCall, RegisterCall, TrashCall> command;
    S3Options s3;
};

/// What the arguments ask for. Or the exit status, when help or a complaint has been printed.
std::variant<Call, int> parseCall(int argc, char** argv);

} // namespace bucketscope::cli
