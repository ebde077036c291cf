#include "app/cli/Options.h"

#include "core/base/Text.h"
#include "core/sql/Parser.h"
#include "core/table/TypedName.h"

#include <CLI/CLI.hpp>

namespace bucketscope::cli {
namespace {

using Texts = std::vector<std::string>;

/// An option whose value is one of a few words.
template <typename T, typename Target>
CLI::Option* addChoice(CLI::App& command, const std::string& name, Target& target,
                       const std::vector<std::pair<std::string, T>>& choices,
                       const std::string& help)
{
    Texts words(choices.size());
    std::ranges::transform(choices, words.begin(), &std::pair<std::string, T>::first);
    const auto choose = [&target, name, choices, words](const std::string& word) {
        const auto found = std::ranges::find(words, lowerCase(word));
        if (found == words.end())
            throw CLI::ValidationError(name,
                                       fmt::format("{} is none of {}", word, joined(words, " ")));
        target = choices[found - words.begin()].second;
    };
    return command.add_option_function<std::string>(name, choose, help)
        ->type_name(joined(words, "|"));
}

template <typename Target>
void addSeparator(CLI::App& command, Target& target, const std::string& help)
{
    addChoice<char>(command, "--separator", target,
                    {{"comma", ','},
                     {"semicolon", ';'},
                     {"tab", '\t'},
                     {"bar", '|'},
                     {"space", ' '},
                     {",", ','},
                     {";", ';'},
                     {"\\t", '\t'},
                     {"\t", '\t'},
                     {"|", '|'}},
                    help)
        ->type_name("comma|semicolon|tab|bar");
}

template <typename Target>
void addDecimalMark(CLI::App& command, Target& target, const std::string& help)
{
    addChoice<char>(command, "--decimal", target,
                    {{"point", '.'}, {"comma", ','}, {".", '.'}, {",", ','}}, help)
        ->type_name("point|comma");
}

/// An option that may be given many times, as `form`: two parts with `=` between them.
void addPairs(CLI::App& command, const std::string& name, const std::string& form,
              const std::string& help,
              const std::function<Status(const std::string&, const std::string&)>& use)
{
    const auto split = [name, form, use](const Texts& pairs) {
        for (const std::string& pair : pairs) {
            const size_t equals = pair.find('=');
            const Status status = equals == std::string::npos || equals + 1 == pair.size()
                                      ? fail("expected {}, but found {}", form, pair)
                                      : use(pair.substr(0, equals), pair.substr(equals + 1));
            if (!status.ok())
                throw CLI::ValidationError(name, status.message());
        }
    };
    command.add_option_function<Texts>(name, split, help)->type_name(form)->allow_extra_args(false);
}

CLI::Option* addColumns(CLI::App& command, const std::string& name, Texts& target,
                        const std::string& help)
{
    return command.add_option(name, target, help)
        ->type_name("A,B")
        ->delimiter(',')
        ->allow_extra_args(false);
}

CLI::Option* addWarehouse(CLI::App& command, std::string& target)
{
    // An empty name is what an unset shell variable gives.
    return command.add_option("-w,--warehouse", target, "The warehouse; created if missing")
        ->type_name("FOLDER")
        ->check([](const std::string& folder) { return folder.empty() ? "names no folder" : ""; });
}

void addS3Options(CLI::App& command, S3Options& options)
{
    const auto add = [&](const char* name, auto& target, const char* form, const char* help) {
        return command.add_option(name, target, help)->option_text(form)->group("For s3:// paths");
    };
    add("--endpoint", options.endpoint, "URL", "Default: AWS_ENDPOINT_URL, or else Amazon's");
    add("--region", options.region, "NAME", "Default: AWS_REGION, or else the profile's");
    add("--profile", options.profile, "NAME", "Default: AWS_ACCESS_KEY_ID and its secret");
    add("--download-limit", options.downloadLimit, "SIZE", "Ask before fetching more. Default: 1GB")
        ->transform(CLI::AsSizeValue(false));
}

void addClusterOptions(CLI::App& command, ClusterOptions& options)
{
    const auto add = [&](const char* name, auto& target, const char* form, const char* help) {
        return command.add_option(name, target, help)->option_text(form)->group("For a cluster");
    };
    auto* on = add("--on", options.url, "JDBC_URL", "Run on HiveServer2 or Spark's Thrift server");
    add("--user", options.user, "NAME", "Default: USER")->needs(on);
    add("--password-file", options.passwordFile, "FILE", "Default: BUCKETSCOPE_PASSWORD")
        ->needs(on);
    add("--beeline", options.beeline, "PROGRAM", "Default: the one in PATH")->needs(on);
}

CLI::App* addSql(CLI::App& app, SqlCall& call)
{
    CLI::App& sql = *app.add_subcommand("sql", "Run HiveQL");
    addWarehouse(sql, call.warehouse);
    addPairs(sql, "-t,--attach", "NAME=FOLDER", "Attach anyone's table or database, read-only",
             [&call](const std::string& name, const std::string& folder) {
                 call.attached.emplace_back(lowerCase(name), folder);
                 return checkObjectName("table", lowerCase(name));
             });
    const auto addDdl = [&call](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) {
            const auto named = std::ranges::find_if(call.attached, [&](const auto& table) {
                return lowerCase(text).starts_with(table.first + "=");
            });
            if (named != call.attached.end())
                call.ddlFiles[named->first] = text.substr(named->first.size() + 1);
            else if (call.attached.size() == 1)
                call.ddlFiles[call.attached.front().first] = text;
            else
                throw CLI::ValidationError("--ddl",
                                           "name one of the tables that -t attaches: NAME=FILE");
        }
    };
    sql.add_option_function<Texts>("--ddl", addDdl, "The CREATE TABLE of an attached table")
        ->type_name("[NAME=]FILE")
        ->allow_extra_args(false);
    auto* script = sql.add_option("-e,--execute", call.script, "The statements")->type_name("SQL");
    sql.add_option("-f,--file", call.scriptFile, "A script; - is the standard input")
        ->type_name("FILE")
        ->excludes(script);
    addChoice<ResultFormat>(
        sql, "--format", call.format,
        {{"table", ResultFormat::Table},
         {"tsv", ResultFormat::Tsv},
         {"csv", ResultFormat::Csv},
         {"jsonl", ResultFormat::Jsonl},
         {"parquet", ResultFormat::Parquet}},
        "Default: table on a terminal, csv, jsonl or parquet for a FILE so named, else tsv");
    sql.add_option("-o,--output", call.output, "Write the rows here, whole or not at all")
        ->type_name("FILE");
    sql.add_flag("--stats", call.stats, "A JSON line on stderr for each statement");
    addSeparator(sql, call.csv.separator, "CSV: between the fields");
    addDecimalMark(sql, call.csv.decimalMark, "CSV: before a fraction");
    sql.add_flag_callback("--no-header", [&call] { call.csv.header = false; }, "CSV: no header");
    sql.add_flag("--bom", call.csv.byteOrderMark, "CSV: start with a byte order mark, for Excel");
    sql.add_flag("--exact", call.csv.exact, "CSV: for importing again; formulas stay as they are");
    addClusterOptions(sql, call.cluster);
    sql.callback([&call, script] {
        if (script->count() == 0 && !call.scriptFile)
            throw CLI::RequiredError("-e SQL or -f FILE");
        // The output may be a file that the shell is appending to, which must not be replaced.
        if (call.output == "-" || call.output == "/dev/stdout")
            call.output.reset();
    });
    return sql.footer(R"(Examples:
  bucketscope-cli sql -w shop -e 'SELECT * FROM sales TABLESAMPLE(BUCKET 1 OUT OF 8)' -o sample.csv
  bucketscope-cli sql -t s=shop/sales -e 'SELECT count(*) FROM s' --stats
  bucketscope-cli sql -w shop -f tutorial.hql
  bucketscope-cli sql -t o=s3://lake/orders --profile work -e 'SELECT count(*) FROM o'
  bucketscope-cli sql --on jdbc:hive2://localhost:10000 -e 'SELECT * FROM sales LIMIT 5')");
}

template <typename Target>
CLI::Option* addHash(CLI::App& command, Target& target, const std::string& help)
{
    return addChoice<HashScheme>(
        command, "--hash", target,
        {{"hive1", HashScheme::Hive1}, {"hive2", HashScheme::Hive2}, {"spark", HashScheme::Spark}},
        help);
}

void addLayoutOptions(CLI::App& command, ImportRequest& request, CLI::Option* append)
{
    auto* key = addColumns(command, "--cluster-by", request.clusterBy, "The bucket key");
    auto* buckets = command.add_option("--buckets", request.buckets, "The number of buckets")
                        ->option_text("N")
                        ->check(CLI::Range(1, TableDefinition::maxBuckets));
    key->needs(buckets);
    buckets->needs(key);
    for (CLI::Option* option :
         {key,
          addColumns(command, "--sort-by", request.sortBy, "The order in each bucket")->needs(key),
          addColumns(command, "--partition-by", request.partitionBy, "A folder for each value"),
          addHash(command, request.hash, "Default: hive1"),
          addChoice<FileFormat>(command, "--stored-as", request.format,
                                {{"parquet", FileFormat::Parquet},
                                 {"orc", FileFormat::Orc},
                                 {"textfile", FileFormat::Text}},
                                "Default: parquet")})
        option->excludes(append)->option_text(option->get_type_name());
}

void addReadingOptions(CLI::App& command, CsvOptions& csv)
{
    command
        .add_option("--encoding", csv.encoding, "Such as windows-1252 or UTF-16. Default: UTF-8")
        ->type_name("NAME");
    addSeparator(command, csv.separator, "Between the fields");
    command.add_option("--skip-lines", csv.skipLines, "Title lines above the header")
        ->option_text("N")
        ->check(CLI::NonNegativeNumber);
    auto* header = command.add_flag_callback(
        "--header", [&csv] { csv.header = true; }, "The first row holds the names");
    command
        .add_flag_callback(
            "--no-header", [&csv] { csv.header = false; }, "The first row is data")
        ->excludes(header);
    addDecimalMark(command, csv.decimalMark, "What stands before a fraction");
    addChoice<DateOrder>(command, "--date-order", csv.dateOrder,
                         {{"dmy", DateOrder::DayFirst}, {"mdy", DateOrder::MonthFirst}},
                         "What 03/04/2025 means");
    command.add_option("--null", csv.nullTexts, "A text that means NULL, such as NA")
        ->type_name("TEXT")
        ->allow_extra_args(false);
    command.add_flag("--keep-empty-rows", csv.keepEmptyRows,
                     "Read bare separators as a row of NULLs");
}

CLI::App* addImport(CLI::App& app, ImportCall& call)
{
    ImportRequest& request = call.request;
    CLI::App& command =
        *app.add_subcommand("import", "Load a CSV, Parquet or ORC file into a table");
    command.add_option("FILE", request.path, "CSV (plain or gzip), Parquet or ORC")
        ->type_name("")
        ->required();
    addWarehouse(command, call.warehouse)->required();
    const auto nameTable = [&request](const std::string& text) {
        request.table = tableNamed(text);
    };
    command.add_option_function<std::string>("--table", nameTable, "The table to create")
        ->type_name("[DATABASE.]NAME")
        ->required();
    addLayoutOptions(command, request,
                     command.add_flag("--append", request.append, "Add to a table that exists")
                         ->option_text(" "));
    addPairs(command, "--type", "COLUMN=TYPE", "A column's type, in place of the one found",
             [&request](const std::string& name, const std::string& type) {
                 return sql::parseType(type).Value(&request.types[name]);
             });
    command.add_flag("--empty-partition-as-null", request.emptyPartitionAsNull,
                     "Accept that empty text in a partition column becomes NULL");
    command.add_flag("--cut-timestamps", request.cutTimestamps,
                     "Parquet, ORC: accept the loss of digits finer than a microsecond");
    addReadingOptions(command, request.csv);
    return command.footer(R"(What is not given is found from the file. Examples:
  bucketscope-cli import sales.csv -w shop --table sales --cluster-by customer_id --buckets 8
  bucketscope-cli import march.csv.gz -w shop --table sales --append --date-order dmy)");
}

template <typename Call>
CLI::App& addFolderCommand(CLI::App& app, const std::string& name, const std::string& help,
                           Call& call)
{
    CLI::App& command = *app.add_subcommand(name, help);
    command
        .add_option("FOLDER", call.folder, "Anyone's table, partition, file, database or warehouse")
        ->type_name("")
        ->required();
    command.add_option("--ddl", call.ddlFile, "The table's SHOW CREATE TABLE, from Hive or Spark")
        ->type_name("FILE");
    command.add_flag("--json", call.json, "Print one JSON object");
    return command;
}

void addInspectAndCheck(CLI::App& app, InspectCall& call)
{
    addFolderCommand(app, "inspect", "List a table's layout, files and rows", call)
        .footer(R"(Examples:
  bucketscope-cli inspect shop/sales
  bucketscope-cli inspect /data/orders --ddl orders.ddl --json)");
    CLI::App& check = addFolderCommand(
        app, "check", "Detect a table's buckets, check every row, and diagnose it", call);
    check.add_option("--report", call.report, "Also write the findings and charts as one page")
        ->type_name("FILE.html");
    check.callback([&call] { call.checksRows = true; });
    check.footer(R"(Exits with 1 if it finds something that gives wrong answers. Examples:
  bucketscope-cli check /data/orders
  bucketscope-cli check /data/orders --ddl orders.ddl --report orders.html)");
}

CLI::App* addAdvise(CLI::App& app, AdviseCall& call)
{
    CLI::App& command =
        addFolderCommand(app, "advise", "Rank bucket keys and counts for a table", call);
    command.get_option("FOLDER")->description("Anyone's table, partition or file");
    AdviceRequest& request = call.request;
    const auto addKeys = [&request](const Texts& keys) {
        for (const std::string& key : keys) {
            Texts& columns = request.keys.emplace_back();
            for (const std::string& column : CLI::detail::split(key, ','))
                columns.push_back(lowerCase(trimmed(column)));
        }
    };
    command
        .add_option_function<Texts>("--cluster-by", addKeys,
                                    "A key to try; may be repeated. Default: every column")
        ->type_name("A,B")
        ->allow_extra_args(false);
    command.add_option("--buckets", request.buckets, "Default: by the target file size")
        ->option_text("N")
        ->check(CLI::Range(1, TableDefinition::maxBuckets));
    addHash(command, request.hash, "Default: the table's own, or else hive1");
    command.add_option("--target-size", request.targetBytes, "Of a file. Default: 128MB")
        ->option_text("SIZE")
        ->transform(CLI::AsSizeValue(false));
    addColumns(command, "--filter-on", request.filterColumns, "What you look up by value")
        ->transform(lowerCase);
    addColumns(command, "--join-on", request.joinColumns, "What you join on")->transform(lowerCase);
    return command.footer(R"(Examples:
  bucketscope-cli advise shop/sales --join-on customer_id
  bucketscope-cli advise /data/orders --cluster-by id --cluster-by id,day --buckets 32 --json)");
}

CLI::App* addRegister(CLI::App& app, RegisterCall& call)
{
    CLI::App& command = *app.add_subcommand(
        "register", "Print or run the DDL that makes a table known to a cluster");
    command.add_option("FOLDER", call.folder, "The table")->type_name("")->required();
    command.add_option("--ddl", call.ddlFile, "Its CREATE TABLE, if Bucketscope did not write it")
        ->type_name("FILE");
    command
        .add_option_function<std::string>(
            "--table", [&call](const std::string& text) { call.name = tableNamed(text); },
            "Its name there. Default: the folder's")
        ->type_name("[DATABASE.]NAME");
    command.add_option("--location", call.location, "The folder as the cluster sees it")
        ->type_name("URI");
    addClusterOptions(command, call.cluster);
    addChoice<Engine>(command, "--for", call.engine,
                      {{"spark", Engine::Spark}, {"hive", Engine::Hive}},
                      "Whose DDL to print. Default: spark")
        ->excludes("--on");
    return command.footer(R"(Examples:
  bucketscope-cli register shop/sales --for hive --location hdfs:///data/sales
  bucketscope-cli register shop/sales --on jdbc:hive2://localhost:10000)");
}

void addTrashAndUndo(CLI::App& app, TrashCall& call)
{
    CLI::App& trash = *app.add_subcommand("trash", "List what was dropped or overwritten");
    CLI::App& undo = *app.add_subcommand("undo", "Undo the last drop, truncate or overwrite");
    for (CLI::App* command : {&trash, &undo})
        addWarehouse(*command, call.warehouse)->description("The warehouse")->required();
    trash.add_flag("--empty", call.empties, "Delete it all for good");
    undo.add_option("N", call.number, "Another change, by its number in the trash")
        ->option_text(" ")
        ->check(CLI::PositiveNumber);
    undo.callback([&call] { call.undoes = true; });
    undo.footer(R"(If the table has changed since, its old rows come back as a new table. Examples:
  bucketscope-cli undo -w shop
  bucketscope-cli undo -w shop 3)");
}

} // namespace

std::variant<Call, int> parseCall(int argc, char** argv)
{
    CLI::App app("Hive-style warehouses, with no cluster: import, bucket, sample and export.",
                 "bucketscope-cli");
    app.set_version_flag("--version", "bucketscope-cli " BUCKETSCOPE_VERSION);
    app.get_formatter()->enable_footer_formatting(false);
    app.get_formatter()->column_width(38);
    app.require_subcommand(0, 1);
    SqlCall sqlCall;
    ImportCall importCall;
    InspectCall inspectCall;
    const CLI::App* sql = addSql(app, sqlCall);
    const CLI::App* import = addImport(app, importCall);
    addInspectAndCheck(app, inspectCall);
    AdviseCall adviseCall;
    const CLI::App* advise = addAdvise(app, adviseCall);
    RegisterCall registerCall;
    const CLI::App* registering = addRegister(app, registerCall);
    S3Options s3;
    for (CLI::App* command : app.get_subcommands({}))
        addS3Options(*command, s3);
    TrashCall trashCall;
    addTrashAndUndo(app, trashCall);
    app.footer(R"(Each command has its own --help. Examples:
  bucketscope-cli import sales.csv -w shop --table sales --cluster-by id --buckets 8
  bucketscope-cli inspect shop/sales
  bucketscope-cli sql -w shop -e 'SELECT * FROM sales TABLESAMPLE(BUCKET 1 OUT OF 8)'

Exit status: 0 fine, 1 an error, 2 a wrong call.)");

    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty())
            throw CLI::RequiredError(
                "A command (sql, import, inspect, check, advise, register, trash or undo)");
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (*sql)
        return Call{sqlCall, s3};
    if (*import)
        return Call{importCall, s3};
    if (*advise)
        return Call{adviseCall, s3};
    if (*registering)
        return Call{registerCall, s3};
    return trashCall.warehouse.empty() ? Call{inspectCall, s3} : Call{trashCall, s3};
}

} // namespace bucketscope::cli
