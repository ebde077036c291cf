#include "core/base/Text.h"
#include "core/transfer/ColumnNames.h"
#include "core/transfer/ColumnReading.h"

namespace bucketscope {
namespace {

using namespace transfer;

std::vector<CsvColumn> describeColumns(const CsvFile& file, const FileProfile& profile)
{
    const auto& headings = file.layout().headings;
    const auto names = columnNamesFrom(headings);
    const auto readings = chooseReadings(file, profile, {});
    std::vector<CsvColumn> columns(names.size());
    for (size_t i = 0; i < names.size(); ++i) {
        columns[i] = {names[i], headings[i], readings[i].storedType(), readings[i].doubt,
                      explainText(file, names[i], readings[i])};
    }
    return columns;
}

Result<CsvPreview> preview(Storage& storage, const std::string& path, const CsvOptions& options)
{
    ARROW_ASSIGN_OR_RAISE(const CsvFile file, CsvFile::open(storage, path, options, false, {}));
    ARROW_ASSIGN_OR_RAISE(const FileProfile head, profileHead(file));
    CsvPreview result{options, describeColumns(file, head), {}, file.text().fileBytes()};
    result.options.separator = file.layout().dialect.separator;
    result.options.header = file.layout().hasHeader;
    result.options.skipLines = static_cast<int>(file.text().lineAt(file.layout().tableOffset) - 1);
    auto& rows = result.rows;
    ARROW_RETURN_NOT_OK(file.head([&rows](std::span<const FieldColumn> columns) {
        for (size_t i = 0; i < columns[0].fields.size() && rows.size() < CsvPreview::maxRows; ++i) {
            auto& row = rows.emplace_back();
            for (const FieldColumn& column : columns) {
                const Field field = column.fields[i];
                row.push_back(isNull(field) ? std::nullopt : std::optional<std::string>(field));
            }
        }
        return Batch();
    }));
    return result;
}

Result<CsvSurvey> survey(Storage& storage, const std::string& path, const CsvOptions& options,
                         const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const CsvFile file, CsvFile::open(storage, path, options, true, job));
    ARROW_ASSIGN_OR_RAISE(const FileProfile head, profileHead(file));
    ARROW_ASSIGN_OR_RAISE(const FileProfile all, profileAll(file, head, job));
    return CsvSurvey{describeColumns(file, all), all.rows};
}

} // namespace

Result<CsvPreview> previewCsv(const StoragePtr& storage, const std::string& path,
                              const CsvOptions& options)
{
    return about(path, preview(*storage, path, options));
}

Result<CsvSurvey> surveyCsv(const StoragePtr& storage, const std::string& path,
                            const CsvOptions& options, const Job& job)
{
    return about(path, survey(*storage, path, options, job));
}

std::string suggestTableName(std::string_view path)
{
    constexpr size_t longest = 100;
    std::string name = baseName(path);
    if (lowerCase(name).ends_with(".gz"))
        name.erase(name.rfind('.'));
    name = identifierFrom(name.substr(0, name.rfind('.')));
    std::erase_if(name, [](unsigned char byte) { return byte >= 0x80; });
    name = name.erase(0, name.find_first_not_of('_')).substr(0, longest);
    if (name.empty())
        return "imported";
    return name[0] <= '9' ? "t_" + name : name;
}

} // namespace bucketscope
