#include "ui/remote/S3Dialog.h"

#include "core/base/s3/S3Path.h"
#include "core/base/s3/S3Storage.h"
#include "core/warehouse/Discovery.h"
#include "ui/remote/Fields.h"
#include "ui/widgets/Task.h"

namespace bucketscope::ui {

namespace {

enum SignIn { Profile, Keys, Anonymous };

} // namespace

S3Dialog::S3Dialog(const QString& path, const S3Connection& known, bool needsKeys, QWidget* parent)
    : JobDialog("Open S3", "Open", parent), m_rows(makeForm(form())),
      m_path(addField(m_rows, "Folder", path.toStdString(), "s3://bucket/warehouse/table")),
      m_endpoint(addField(m_rows, "Endpoint", known.endpoint,
                          "Empty for Amazon, or such as http://localhost:9000")),
      m_region(addField(m_rows, "Region", known.region, "The profile's, or us-east-1")),
      m_signIn(new Segments({"Profile", "Keys", "Anonymous"}))
{
    m_signIn->setAccessibleName("Sign in");
    m_rows->addRow("Sign in", makeRow({m_signIn, nullptr}));
    m_profile = addField(m_rows, "Profile name", known.profile, "default");
    m_accessKey = addField(m_rows, "Access key", known.accessKey);
    m_secretKey = addField(m_rows, "Secret key", known.secretKey, {}, QLineEdit::Password);
    m_token = addField(m_rows, "Session token", known.sessionToken, "Only for temporary keys",
                       QLineEdit::Password);
    m_rows->addRow(Label::paragraph("The folder is only read. Keys are never saved: they are kept "
                                    "in memory until you quit."));
    m_signIn->setCurrent(needsKeys || !known.accessKey.empty() ? Keys
                         : known.profile.empty()               ? Anonymous
                                                               : Profile);
    setMinimumWidth(560);
    (needsKeys ? m_accessKey : m_path)->setFocus();

    connect(m_signIn, &Segments::changed, this, &S3Dialog::adapt);
    adapt();
}

void S3Dialog::adapt()
{
    m_rows->setRowVisible(m_profile, m_signIn->current() == Profile);
    for (QLineEdit* key : {m_accessKey, m_secretKey, m_token})
        m_rows->setRowVisible(key, m_signIn->current() == Keys);
}

S3Connection S3Dialog::connection() const
{
    S3Connection connection{typedIn(m_endpoint), typedIn(m_region)};
    if (m_signIn->current() == Profile)
        connection.profile = typedIn(m_profile).empty() ? "default" : typedIn(m_profile);
    if (m_signIn->current() == Keys) {
        connection.accessKey = typedIn(m_accessKey);
        connection.secretKey = typedIn(m_secretKey);
        connection.sessionToken = typedIn(m_token);
    }
    return connection;
}

void S3Dialog::start()
{
    const std::string typed = typedIn(m_path);
    if (!isS3Path(typed) && typed.find("://") != std::string::npos)
        return showFailure(fail("The folder is s3://BUCKET/FOLDER. A server goes under Endpoint."));
    if (m_signIn->current() == Keys && typedIn(m_accessKey).empty())
        return showFailure(fail("Enter the access key and its secret key."));
    const std::string path = normalS3Path(isS3Path(typed) ? typed : "s3://" + typed);
    // A storage of its own, so that a wrong try leaves an open folder as it was.
    const auto trial = std::make_shared<S3Storage>();
    trial->connect("", connection());
    task()->start(
        [trial, path](const Job& job) {
            job.progress->begin("Connecting", 0);
            return locateTable(*trial, path).status();
        },
        [this, path](const Status& status) {
            if (status.ok())
                succeed(qs(path));
            else
                showFailure(status.IsCancelled() ? fail("Cancelled.") : status);
        });
}

} // namespace bucketscope::ui
