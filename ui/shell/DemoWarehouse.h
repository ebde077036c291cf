#pragma once

#include "core/warehouse/Warehouse.h"

#include <QString>

namespace bucketscope::ui {

/// In the user's data folder.
QString demoFolder();

/// One of the scripts in resources/demo.
QString demoScript(const QString& name);

/// Builds the demo warehouse first if `folder` is missing. It appears whole or not at all.
Result<Warehouse> openDemo(const StoragePtr& storage, const std::string& folder, const Job& job);

} // namespace bucketscope::ui
