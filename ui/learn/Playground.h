#pragma once

#include "core/lessons/HashTrace.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QScrollArea;
class QSpinBox;

namespace bucketscope::ui {

class FileBoxesView;
class Label;
class LanesView;
class LessonCard;
class Segments;
class Transport;

/// The user's own keys on their way to files, stage by stage, under one hash or all three.
class Playground : public QWidget {
    Q_OBJECT

public:
    Playground();

private:
    struct Shelf {
        LessonCard* card = nullptr;
        FileBoxesView* files = nullptr;
    };

    QWidget* makeControls();
    QWidget* makeExamples();
    Result<std::vector<lessons::HashTrace>> traces() const;
    /// `isRecount` says that only the bucket count changed, so that what moved can be marked.
    void retrace(bool isRecount);
    void showPosition();
    int stepsPerKey() const;
    QString narration() const;

    QLineEdit* m_keys;
    QComboBox* m_type;
    Segments* m_hash;
    QSpinBox* m_buckets;
    Transport* m_transport;
    Label* m_narration;
    LanesView* m_lanes;
    QScrollArea* m_scrolling;
    std::array<Shelf, 3> m_shelves;

    /// One for each hash that is shown, with the keys that the last change of count moved.
    std::vector<lessons::HashTrace> m_traces;
    std::vector<std::vector<bool>> m_moved;
    /// The count before that change, until the user steps through the keys.
    std::optional<int> m_formerCount;
    bool m_isStepping = false;
};

} // namespace bucketscope::ui
