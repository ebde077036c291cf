#pragma once

#include "core/base/s3/S3Connection.h"
#include "ui/import/JobDialog.h"

class QFormLayout;
class QLineEdit;

namespace bucketscope::ui {

class Segments;

/// Asks for an S3 folder and how to reach it, and tries that. succeeded() gives the folder.
class S3Dialog : public JobDialog {
    Q_OBJECT

public:
    S3Dialog(const QString& path, const S3Connection& known, bool needsKeys, QWidget* parent);

    S3Connection connection() const;

private:
    void start() override;
    void adapt();

    QFormLayout* m_rows;
    QLineEdit* m_path;
    QLineEdit* m_endpoint;
    QLineEdit* m_region;
    Segments* m_signIn;
    QLineEdit* m_profile = nullptr;
    QLineEdit* m_accessKey = nullptr;
    QLineEdit* m_secretKey = nullptr;
    QLineEdit* m_token = nullptr;
};

} // namespace bucketscope::ui
