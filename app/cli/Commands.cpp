#include "app/cli/Commands.h"

#include "app/cli/Console.h"
#include "core/base/Text.h"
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
    int results = 0;
    const Status status =
        session.runScript(script, job, finished, printer(call, session, sink, results));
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

Status run(const SqlCall& call)
{
    if (formatOf(call) == ResultFormat::Parquet && !call.output && outputIsTerminal())
        return fail("Parquet is not text for a terminal. Name a file with -o.");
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
    for (const auto& [name, folder] : call.attached) {
        ARROW_RETURN_NOT_OK(session.attach(name, folder, declared[name]));
        if (call.output)
            ARROW_RETURN_NOT_OK(checkIsOutside(*call.output, folder));
    }
    const auto produce = [&](const TextSink& sink) {
        return runScript(session, script, call, sink, job);
    };
    return call.output ? writeWholeFile(*storage, *call.output, produce) : produce(writeOutput);
}

Status run(const ImportCall& call)
{
    const Job job = interruptibleJob();
    const auto done = importFile(std::make_shared<Storage>(), call.warehouse, call.request, job);
    if (const Status& status = done.status(); !status.ok())
        return status.WithMessage(withFlag(status.message(), choiceAskedBy(status)));
    std::vector<std::string> notes;
    for (const ImportNote& note : done->notes)
        notes.push_back(withFlag(note.text, note.choice));
    tellOutcome(done->summary, notes);
    return Status::OK();
}

Status run(const AdviseCall& call)
{
    std::shared_ptr<const TableDefinition> declared;
    if (call.ddlFile) {
        ARROW_ASSIGN_OR_RAISE(declared, readDdl(*call.ddlFile));
    }
    const Job job = interruptibleJob();
    const auto storage = std::make_shared<Storage>();
    ARROW_ASSIGN_OR_RAISE(const OpenTable table, openFolder(storage, call.folder, job, declared));
    ARROW_ASSIGN_OR_RAISE(const Advice advice, advise(storage, table, call.request, job));
    const Status written = writeOutput(call.json ? adviceJson(advice) : adviceText(advice));
    return outputIsClosed() ? Status::OK() : written;
}

Result<bool> run(const InspectCall& call)
{
    if (call.report)
        ARROW_RETURN_NOT_OK(checkIsOutside(*call.report, call.folder));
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
