#include "ui/shell/DemoWarehouse.h"

#include "core/query/Session.h"

#include <QFile>
#include <QStandardPaths>

namespace bucketscope::ui {

namespace {

Status fill(const StoragePtr& storage, const std::string& folder, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Warehouse warehouse, Warehouse::open(storage, folder));
    job.progress->begin("Building the demo warehouse", 0);
    const Job quiet{.stop = job.stop};
    for (const char* name : {"tutorial", "shop"}) {
        const std::string script = demoScript(name).toStdString();
        if (const Status status = Session(warehouse).runScript(script, quiet); !status.ok())
            return status.WithMessage(name, ".hql: ", sql::describeError(status, script));
    }
    return Status::OK();
}

Status buildIfMissing(const StoragePtr& storage, const std::string& folder, const Job& job)
{
    // Another window may be starting for the first time too.
    ARROW_RETURN_NOT_OK(storage->makeFolder(parentPath(folder)));
    ARROW_ASSIGN_OR_RAISE(const Lock lock,
                          storage->lock(parentPath(folder), LockMode::Exclusive, job));
    ARROW_ASSIGN_OR_RAISE(const Entry existing, storage->stat(folder));
    if (existing.exists())
        return Status::OK();
    const std::string staging = folder + ".unfinished";
    ARROW_RETURN_NOT_OK(storage->remove(staging));
    const Status filled = fill(storage, staging, job);
    return filled.ok() ? storage->renameIfAbsent(staging, folder)
                       : filled & storage->remove(staging);
}

} // namespace

QString demoFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
           "/bucketscope/demo";
}

QString demoScript(const QString& name)
{
    QFile file(":/demo/" + name + ".hql");
    return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

Result<Warehouse> openDemo(const StoragePtr& storage, const std::string& folder, const Job& job)
{
    ARROW_RETURN_NOT_OK(buildIfMissing(storage, folder, job));
    return Warehouse::open(storage, folder);
}

} // namespace bucketscope::ui
