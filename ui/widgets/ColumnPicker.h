#pragma once

#include <QPushButton>

#include <string>
#include <vector>

namespace bucketscope::ui {

/// Picks any number of columns from a menu, and keeps them in the order of picking.
class ColumnPicker : public QPushButton {
    Q_OBJECT

public:
    /// `whenNone` is its caption while nothing is picked.
    ColumnPicker(const QString& name, QString whenNone);

    /// Keeps the picked columns that are still among them.
    void setColumns(const std::vector<std::string>& columns);
    void setPicked(std::vector<std::string> picked);
    const std::vector<std::string>& picked() const { return m_picked; }

Q_SIGNALS:
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void toggle(const std::string& column);

    QString m_whenNone;
    std::vector<std::string> m_columns;
    std::vector<std::string> m_picked;
};

} // namespace bucketscope::ui
