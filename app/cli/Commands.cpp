#include "app/cli/Commands.h"

#include "app/cli/Console.h"
#include "app/cli/Work.h"
#include "core/base/Text.h"
#include "core/base/s3/S3Path.h"
#include "core/cluster/Handover.h"
#include "core/query/Session.h"
#include "core/transfer/Inspection.h"

namespace bucketscope::cli {
namespace {

ResultFormat formatOf(const SqlCall& call)
{
    if (call.format)
        return *call.format;
    if (!call.output)
        return outputIsTerminal() ? ResultFormat::Table : ResultFormat::Tsv;
    return formatOfName(*call.output).value_or(ResultFormat::Tsv);
}

/// Counts in `results` those that it is given.
RowConsumer printer(const SqlCall& call, const Session& session, const TextSink& sink, int& results)
{
    return [&](const Schema& schema, Pieces rows, const Job& job) {
        const ResultFormat format = formatOf(call);
        if (++results > 1 && format == ResultFormat::Parquet)
            return fail("A Parquet file holds one result, and this is the script's second");
        if (format == ResultFormat::Tsv && session.settings().printHeader)
            std::ignore = sink(joined(columnNames(schema), "\t") +
                               "\n"); // The rows' own write reports a failure.
        const auto summary = writeResult(schema, std::move(rows), format, call.csv, sink, job);
        // A reader such as `head` has had enough. The rest of the script still runs.
        if (!summary.ok())
            return outputIsClosed() && summary.status().IsIOError() ? Status::OK()
                                                                    : summary.status();
        if (call.output || format == ResultFormat::Csv || format == ResultFormat::Parquet)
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

/// Null if no file is named.
Result<std::shared_ptr<const TableDefinition>> readDdl(const std::optional<std::string>& path,
                                                       const Job& job)
{
    if (!path)
        return nullptr;
    ARROW_ASSIGN_OR_RAISE(const std::string ddl, readInput(*path, job));
    ARROW_ASSIGN_OR_RAISE(TableDefinition definition, about(*path, definitionFromDdl(ddl)));
    return std::make_shared<const TableDefinition>(std::move(definition));
}

/// Null if none is named.
Result<std::unique_ptr<Cluster>> clusterOf(const ClusterOptions& options, const Job& job)
{
    if (!options.url)
        return nullptr;
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return std::string(value ? value : "");
    };
    ClusterConnection connection{*options.url, options.user.value_or(variable("USER")),
                                 variable("BUCKETSCOPE_PASSWORD"), options.beeline};
    if (options.passwordFile) {
        ARROW_ASSIGN_OR_RAISE(const std::string text, readInput(*options.passwordFile, job));
        connection.password = text.substr(0, text.find_first_of("\r\n"));
    }
    ARROW_RETURN_NOT_OK(connection.validate());
    return std::make_unique<Cluster>(std::move(connection));
}

void tellOutcome(const std::string& summary, const std::vector<std::string>& notes)
{
    if (!summary.empty())
        tell(summary);
    for (const std::string& note : notes)
        tell("Note: " + note);
}

Status runScript(Session& session, const std::string& script, const SqlCall& call,
                 const TextSink& sink, const Work& work)
{
    const Job& job = work.job();
    ARROW_ASSIGN_OR_RAISE(const auto cluster, clusterOf(call.cluster, job));
    int64_t fetched = 0;
    const auto finished = [&](const StatementResult& result) {
        tellOutcome(result.summary, result.notes);
        if (const Statistics& it = result.statistics; call.stats) {
            tell(fmt::format(
                R"({{"files_total":{},"files_read":{},"bytes_read":{},)"
                R"("rows_read":{},"seconds":{:.6f}{}}})",
                it.filesTotal, it.filesRead, it.bytesRead, it.rowsRead, it.seconds,
                work.bytesFetched() == 0
                    ? ""
                    : fmt::format(R"(,"bytes_fetched":{})", work.bytesFetched() - fetched)));
            fetched = work.bytesFetched();
        }
        return Status::OK();
    };
    int results = 0;
    const RowConsumer print = printer(call, session, sink, results);
    const Status status =
        cluster ? afterCluster(cluster->runScript(script, session, job, finished, print))
                : session.runScript(script, job, finished, print);
    if (status.ok() && results == 0 && formatOf(call) == ResultFormat::Parquet)
        return fail("The script ran, but gave no result to write as Parquet");
    return status.ok() ? status : status.WithMessage(sql::describeError(status, script));
}

/// A message of the import, with the flag for the choice that it speaks of.
std::string withFlag(const std::string& message, ImportChoice choice)
{
    static const std::map<ImportChoice, std::string_view> flags = {
        {ImportChoice::Encoding, "--encoding NAME"},
        {ImportChoice::SkipLines, "--skip-lines N"},
        {ImportChoice::Header, "--header"},
        {ImportChoice::EmptyRows, "--keep-empty-rows"},
        {ImportChoice::NullText, "--null TEXT"},
        {ImportChoice::DateOrder, "--date-order dmy or mdy"},
        {ImportChoice::DecimalMark, "--decimal point or comma"},
        {ImportChoice::CutTimestamps, "--cut-timestamps"},
        {ImportChoice::Append, "--append"},
        {ImportChoice::EmptyPartition, "--empty-partition-as-null"}};
    const auto flag = flags.find(choice);
    if (flag == flags.end())
        return message;
    return fmt::format("{} ({}).", message.substr(0, message.find_last_not_of('.') + 1),
                       flag->second);
}

} // namespace

Status run(const SqlCall& call, const Work& work)
{
    if (formatOf(call) == ResultFormat::Parquet && !call.output && outputIsTerminal())
        return fail("Parquet is not text for a terminal. Name a file with -o.");
    const Job& job = work.job();
    ARROW_ASSIGN_OR_RAISE(const std::string script,
                          call.scriptFile ? readInput(*call.scriptFile, job) : call.script);
    const StoragePtr storage = work.storage();
    Result<Warehouse> warehouse = Warehouse(storage);
    if (!call.warehouse.empty())
        warehouse = isS3Path(call.warehouse) ? Warehouse::browse(storage, call.warehouse, job)
                                             : Warehouse::open(storage, call.warehouse);
    ARROW_RETURN_NOT_OK(warehouse);
    Session session(*std::move(warehouse));
    std::map<std::string, std::shared_ptr<const TableDefinition>> declared;
    for (const auto& [name, path] : call.ddlFiles) {
        ARROW_ASSIGN_OR_RAISE(declared[name], readDdl(path, job));
    }
    for (const auto& [name, folder] : call.attached) {
        ARROW_RETURN_NOT_OK(session.attach(name, folder, declared[name]));
        if (call.output)
            ARROW_RETURN_NOT_OK(checkIsOutside(*call.output, folder));
    }
    const auto produce = [&](const TextSink& sink) {
        return runScript(session, script, call, sink, work);
    };
    return call.output ? writeWholeFile(*storage, *call.output, produce) : produce(writeOutput);
}

Status run(const ImportCall& call, const Work& work)
{
    const auto done = importFile(work.storage(), call.warehouse, call.request, work.job());
    if (const Status& status = done.status(); !status.ok())
        return status.WithMessage(withFlag(status.message(), choiceAskedBy(status)));
    std::vector<std::string> notes;
    for (const ImportNote& note : done->notes)
        notes.push_back(withFlag(note.text, note.choice));
    tellOutcome(done->summary, notes);
    return Status::OK();
}

Status run(const AdviseCall& call, const Work& work)
{
    const Job& job = work.job();
    ARROW_ASSIGN_OR_RAISE(const auto declared, readDdl(call.ddlFile, job));
    ARROW_ASSIGN_OR_RAISE(const OpenTable table,
                          openFolder(work.storage(), call.folder, job, declared));
    ARROW_ASSIGN_OR_RAISE(const Advice advice, advise(work.storage(), table, call.request, job));
    const Status written = writeOutput(call.json ? adviceJson(advice) : adviceText(advice));
    return outputIsClosed() ? Status::OK() : written;
}

Status run(const RegisterCall& call, const Work& work)
{
    const Job& job = work.job();
    ARROW_ASSIGN_OR_RAISE(const auto declared, readDdl(call.ddlFile, job));
    ARROW_ASSIGN_OR_RAISE(const OpenTable table,
                          openFolder(work.storage(), call.folder, job, declared));
    const Registration usual = Registration::of(*table.snapshot);
    const Registration wanted{call.name.value_or(usual.name),
                              call.location.value_or(usual.location)};
    ARROW_ASSIGN_OR_RAISE(const auto cluster, clusterOf(call.cluster, job));
    if (!cluster) {
        ARROW_ASSIGN_OR_RAISE(const std::string script,
                              registrationScript(*table.snapshot, wanted, call.engine));
        return writeOutput(script);
    }
    const auto done = registerOn(*cluster, Warehouse(work.storage()), *table.snapshot, wanted, job);
    ARROW_RETURN_NOT_OK(afterCluster(done.status()));
    tell(*done);
    return Status::OK();
}

Result<bool> run(const InspectCall& call, const Work& work)
{
    if (call.report)
        ARROW_RETURN_NOT_OK(checkIsOutside(*call.report, call.folder));
    InspectionRequest request{call.folder, nullptr, call.checksRows, call.json,
                              call.report.has_value()};
    ARROW_ASSIGN_OR_RAISE(request.declared, readDdl(call.ddlFile, work.job()));
    ARROW_ASSIGN_OR_RAISE(const Inspection inspection,
                          inspect(work.storage(), request, work.job()));
    if (const Status written = writeOutput(inspection.output); !outputIsClosed())
        ARROW_RETURN_NOT_OK(written);
    if (call.report)
        ARROW_RETURN_NOT_OK(
            writeWholeFile(*work.storage(), *call.report,
                           [&](const TextSink& sink) { return sink(inspection.html); }));
    return !inspection.hasErrors;
}

} // namespace bucketscope::cli
