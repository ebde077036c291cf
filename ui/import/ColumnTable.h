#pragma once

#include <QTableWidget>

#include <string>
#include <vector>

namespace bucketscope::ui {

/// Columns with a name, and a type that is picked from a list or typed.
class ColumnTable : public QTableWidget {
    Q_OBJECT

public:
    enum Field { Name, TypeName };

    explicit ColumnTable(bool namesAreEditable);

    void append(const QString& name, const QString& type);
    std::string text(int row, Field field) const;
    /// Rows with no name are left out.
    std::vector<std::string> names() const;

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    bool m_namesAreEditable;
};

} // namespace bucketscope::ui
