#include "core/transfer/ImportChoice.h"

namespace bucketscope {
namespace {

struct AskedChoice : arrow::StatusDetail {
    ImportChoice choice;

    explicit AskedChoice(ImportChoice asked) : choice(asked) {}
    const char* type_id() const override { return "bucketscope::AskedChoice"; }
    std::string ToString() const override { return "a choice is needed"; }
};

} // namespace

Status asking(ImportChoice choice, const Status& failure)
{
    return failure.WithDetail(std::make_shared<AskedChoice>(choice));
}

ImportChoice choiceAskedBy(const Status& status)
{
    const auto* asked = dynamic_cast<const AskedChoice*>(status.detail().get());
    return asked ? asked->choice : ImportChoice::None;
}

} // namespace bucketscope
