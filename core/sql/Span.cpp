#include "core/sql/Span.h"

#include <algorithm>

namespace bucketscope::sql {
namespace {

class Place : public arrow::StatusDetail {
public:
    explicit Place(Span span) : m_span(span) {}

    const char* type_id() const override { return "bucketscope::sql::Place"; }
    std::string ToString() const override { return fmt::format("at byte {}", m_span.offset); }
    Span span() const { return m_span; }

private:
    Span m_span;
};

} // namespace

Status at(Span span, const Status& status)
{
    if (status.ok() || status.IsCancelled() || span.length == 0 || spanOf(status))
        return status;
    return status.WithDetail(std::make_shared<Place>(span));
}

std::optional<Span> spanOf(const Status& status)
{
    const auto* place = dynamic_cast<const Place*>(status.detail().get());
    return place ? std::optional(place->span()) : std::nullopt;
}

std::string describeError(const Status& status, std::string_view script)
{
    const auto span = spanOf(status);
    if (!span || span->offset > script.size())
        return status.message();
    const std::string_view before = script.substr(0, span->offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto startsCharacter = [](char byte) { return (byte & 0xC0) != 0x80; };
    return fmt::format("Line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                       std::ranges::count_if(line, startsCharacter) + 1, status.message());
}

} // namespace bucketscope::sql
