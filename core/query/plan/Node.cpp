#include "core/query/plan/Node.h"

namespace bucketscope {

void Node::add(decltype(step) next, Expressions outputs)
{
    Node above{std::move(next), std::move(outputs)};
    above.inputs.push_back(std::move(*this));
    *this = std::move(above);
}

void Node::add(decltype(step) next)
{
    add(std::move(next), columns);
}

void Node::addFilter(Expressions conditions)
{
    if (!conditions.empty())
        add(FilterStep{std::move(conditions)});
}

} // namespace bucketscope
