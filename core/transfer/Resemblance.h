#pragma once

#include "core/formats/ParseFields.h"

namespace bucketscope::transfer {

/// What a person would take a value for at a glance. It finds headers and words notes, and never
/// decides a type: `007` and `$5` resemble numbers, yet stay text.
enum class Resemblance { Text, Number, Date, Boolean };

Resemblance resemblanceOf(Field field);
/// That of at least half of the fields that say anything.
Resemblance resemblanceOf(std::span<const Field> fields);

bool isYear(Field field);
/// "NA", "NULL", "#N/A" and the like.
bool isMissingWord(Field field);

} // namespace bucketscope::transfer
