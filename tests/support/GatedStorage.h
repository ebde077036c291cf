#pragma once

#include "tests/support/FaultyStorage.h"

#include <QScopeGuard>

namespace bucketscope::testing {

/// Counts the calls of one kind on paths that have some text in them, and can hold those up.
class GatedStorage : public FaultyStorage {
public:
    GatedStorage(Call gated, std::string text)
        : FaultyStorage([this, gated, text = std::move(text)](Call call, const std::string& path) {
              if (call == gated && path.find(text) != std::string::npos) {
                  ++m_arrivals;
                  m_holds.wait(true);
              }
              return Status::OK();
          })
    {
    }

    /// Since this was last asked.
    int takeArrivals() { return m_arrivals.exchange(0); }
    int arrivals() const { return m_arrivals; }

    /// Until release(), or until the answer goes.
    [[nodiscard]] auto hold()
    {
        m_holds = true;
        return qScopeGuard([this] { release(); });
    }
    void release()
    {
        m_holds = false;
        m_holds.notify_all();
    }

private:
    std::atomic<int> m_arrivals = 0;
    std::atomic<bool> m_holds = false;
};

} // namespace bucketscope::testing
