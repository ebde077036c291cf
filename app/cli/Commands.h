#pragma once

#include "core/analysis/design/Advice.h"
#include "core/sql/Engine.h"
#include "core/transfer/Export.h"
#include "core/transfer/Import.h"

/// What each command was asked, with its arguments already checked, and the call that runs it.
namespace bucketscope::cli {

class Work;

struct ClusterOptions {
    std::optional<std::string> url;
    std::optional<std::string> user;
    std::optional<std::string> passwordFile;
    std::string beeline = "beeline";
};

struct SqlCall {
    std::string warehouse;
    std::vector<std::pair<std::string, std::string>> attached; ///< Names and folders.
    std::map<std::string, std::string> ddlFiles; ///< By the name of an attached table.
    std::string script;
    std::optional<std::string> scriptFile;
    std::optional<ResultFormat> format;
    ExportOptions csv;
    std::optional<std::string> output;
    bool stats = false;
    ClusterOptions cluster;
};

struct ImportCall {
    std::string warehouse;
    ImportRequest request;
};

struct InspectCall {
    std::string folder;
    std::optional<std::string> ddlFile;
    bool json = false;
    bool checksRows = false;
    std::optional<std::string> report;
};

struct AdviseCall {
    std::string folder;
    std::optional<std::string> ddlFile;
    bool json = false;
    AdviceRequest request;
};

struct RegisterCall {
    std::string folder;
    std::optional<std::string> ddlFile;
    std::optional<TableName> name;
    std::optional<std::string> location;
    Engine engine = Engine::Spark;
    ClusterOptions cluster;
};

Status run(const AdviseCall& call, const Work& work);
Status run(const SqlCall& call, const Work& work);
Status run(const ImportCall& call, const Work& work);
Status run(const RegisterCall& call, const Work& work);
/// False when it ran, and found something wrong.
Result<bool> run(const InspectCall& call, const Work& work);

} // namespace bucketscope::cli
