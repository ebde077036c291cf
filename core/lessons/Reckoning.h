#pragma once

#include "core/lessons/Page.h"

namespace bucketscope::lessons {

/// Works out a lesson's entries against its tables, and keeps the values so far. An error starts
/// with its line in the lesson file.
class Reckoning {
public:
    Reckoning(Scratch& scratch, Values values, int variant, const Job& job);

    const Values& values() const { return m_values; }
    const Results& results() const { return m_results; }

    Status define(const std::vector<Let>& lets);
    Status run(const Passage& script);
    /// A student's script, whose errors have their place in it and no line of the file.
    Status runTyped(std::string_view script);

    Result<std::string> code(const Passage& passage) const;
    Result<std::string> prose(const Passage& passage) const;
    Result<double> number(const Passage& passage) const;
    Result<bool> isTrue(const Passage& condition) const;
    Result<std::vector<Picture>> draw(const std::vector<Show>& shows) const;

    /// 0 in variant 0, and otherwise a number that depends on the variant and `label` alone.
    uint32_t lot(std::string_view label) const;

private:
    Subject subject() const { return {m_scratch, m_results, m_job}; }

    Scratch& m_scratch;
    Values m_values;
    Results m_results;
    int m_variant;
    const Job& m_job;
};

} // namespace bucketscope::lessons
