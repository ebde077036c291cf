#pragma once

#include "core/analysis/sample/SavedSamples.h"

#include <QPushButton>

namespace bucketscope::ui {

/// A menu of the samples saved for a table. They are kept with the user's settings, since the
/// table's folder may not be ours to write to.
class SavedSamplesButton : public QPushButton {
    Q_OBJECT

public:
    /// `current` gives the form to save.
    explicit SavedSamplesButton(std::function<SampleForm()> current);

    void setTable(const TableSnapshot& table);

Q_SIGNALS:
    void chosen(const bucketscope::SampleForm& form);

private:
    Result<SavedSamples> load() const;
    void store(const SavedSamples& samples) const;
    void fillMenu();
    void saveAs(const QString& name);

    std::function<SampleForm()> m_current;
    QString m_key;
};

} // namespace bucketscope::ui
