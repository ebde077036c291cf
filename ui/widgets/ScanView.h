#pragma once

#include "core/query/QueryPlan.h"

#include <QWidget>

namespace bucketscope::ui {

class FileMap;
class Label;

/// What a plan reads of one table: the map of its files, and the reasons under it.
class ScanView : public QWidget {
    Q_OBJECT

public:
    ScanView();

    void setScan(const ScanPlan& scan);
    /// No map, and this in place of the reasons.
    void showNothing(const QString& text, bool isError);

    /// "12 of 192 files"
    static QString files(const ScanPlan& scan);
    /// "1.3 MB of 28.4 MB"
    static QString bytes(const ScanPlan& scan);

private:
    FileMap* m_map;
    Label* m_reasons;
};

} // namespace bucketscope::ui
