#include "app/cli/Commands.h"

#include "app/cli/Console.h"
#include "core/base/Text.h"
#include "core/query/Session.h"
#include "core/transfer/Inspection.h"

#include <filesystem>

namespace bucketscope::cli {
namespace {

ResultFormat formatOf(const SqlCall& call)
{
    if (call.format)
        return *call.format;
    if (!call.output)
        return outputIsTerminal() ? ResultFormat::Table : ResultFormat::Tsv;
    const std::string extension =
        lowerCase(std::filesystem::path(*call.output).extension().string());
    if (extension == ".csv")
        return ResultFormat::Csv;
    return extension == ".jsonl" ? ResultFormat::Jsonl : ResultFormat::Tsv;
}

RowConsumer printer(const SqlCall& call, const Session& session, const TextSink& sink)
{
    return [&](const Schema& schema, Pieces rows, const Job& job) {
        const ResultFormat format = formatOf(call);
        if (format == ResultFormat::Tsv && session.settings().printHeader)
            std::ignore = sink(joined(columnNames(schema), "\t") +
                               "\n"); // The rows' own write reports a failure.
        const auto summary = writeResult(schema, std::move(rows), format, call.csv, sink, job);
        // A reader such as `head` has had enough. The rest of the script still runs.
        if (!summary.ok())
            return outputIsClosed() && summary.status().IsIOError() ? Status::OK()
                                                                    : summary.status();
        if (call.output || format == ResultFormat::Csv)
            ARROW_RETURN_NOT_OK(refuseCutTimestamps(job.tally->cutTimestamps));
        if (call.output || format == ResultFormat::Table)
            tell(counted(summary->rows, "row"));
        if (summary->neutralized > 0) {
            tell(fmt::format("Note: Put ' before {} that a spreadsheet would run as a formula. "
                             "--exact turns this off.",
                             counted(summary->neutralized, "cell")));
        }
        return Status::OK();
    };
}

Result<std::shared_ptr<const TableDefinition>> readDdl(const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(const std::string ddl, readInput(path));
    ARROW_ASSIGN_OR_RAISE(TableDefinition definition, about(path, definitionFromDdl(ddl)));
    return std::make_shared<const TableDefinition>(std::move(definition));
}

void tellOutcome(const std::string& summary, const std::vector<std::string>& notes)
{
    if (!summary.empty())
        tell(summary);
    for (const std::string& note : notes)
        tell("Note: " + note);
}

Status runScript(Session& session, const std::string& script, const SqlCall& call,
                 const TextSink& sink, const Job& job)
{
    const auto finished = [&](const StatementResult& result) {
        tellOutcome(result.summary, result.notes);
        if (const Statistics& it = result.statistics; call.stats) {
            tell(fmt::format(R"({{"files_total":{},"files_read":{},"bytes_read":{},)"
                             R"("rows_read":{},"seconds":{:.6f}}})",
                             it.filesTotal, it.filesRead, it.bytesRead, it.rowsRead, it.seconds));
        }
        return Status::OK();
    };
    const Status status = session.runScript(script, job, finished, printer(call, session, sink));
    return status.ok() ? status : status.WithMessage(sql::describeError(status, script));
}

} // namespace

Status run(const SqlCall& call)
{
    ARROW_ASSIGN_OR_RAISE(const std::string script,
                          call.scriptFile ? readInput(*call.scriptFile) : call.script);
    const Job job = interruptibleJob();
    const auto storage = std::make_shared<Storage>();
    ARROW_ASSIGN_OR_RAISE(Warehouse warehouse, call.warehouse.empty()
                                                   ? Warehouse(storage)
                                                   : Warehouse::open(storage, call.warehouse));
    Session session(std::move(warehouse));
    std::map<std::string, std::shared_ptr<const TableDefinition>> declared;
    for (const auto& [name, path] : call.ddlFiles) {
        ARROW_ASSIGN_OR_RAISE(declared[name], readDdl(path));
    }
    for (const auto& [name, folder] : call.attached)
        ARROW_RETURN_NOT_OK(session.attach(name, folder, declared[name]));
    const auto produce = [&](const TextSink& sink) {
        return runScript(session, script, call, sink, job);
    };
    return call.output ? writeWholeFile(*storage, *call.output, produce) : produce(writeOutput);
}

Status run(const ImportCall& call)
{
    const Job job = interruptibleJob();
    ARROW_ASSIGN_OR_RAISE(const ImportSummary done, importCsv(std::make_shared<Storage>(),
                                                              call.warehouse, call.request, job));
    tellOutcome(done.summary, done.notes);
    return Status::OK();
}

Result<bool> run(const InspectCall& call)
{
    InspectionRequest request{call.folder, nullptr, call.checksRows, call.json,
                              call.report.has_value()};
    if (call.ddlFile) {
        ARROW_ASSIGN_OR_RAISE(request.declared, readDdl(*call.ddlFile));
    }
    const auto storage = std::make_shared<Storage>();
    ARROW_ASSIGN_OR_RAISE(const Inspection inspection,
                          inspect(storage, request, interruptibleJob()));
    if (const Status written = writeOutput(inspection.output); !outputIsClosed())
        ARROW_RETURN_NOT_OK(written);
    if (call.report)
        ARROW_RETURN_NOT_OK(writeWholeFile(
            *storage, *call.report, [&](const TextSink& sink) { return sink(inspection.html); }));
    return !inspection.hasErrors;
}

} // namespace bucketscope::cli
