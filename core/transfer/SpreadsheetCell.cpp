#include "core/transfer/SpreadsheetCell.h"

#include "core/base/Text.h"

namespace bucketscope {

bool isFormula(std::string_view text)
{
    const size_t start = text.find_first_not_of(' ');
    if (start == std::string_view::npos)
        return false;
    const char first = text[start];
    if (first != '+' && first != '-')
        return first == '=' || first == '@' || first == '\t' || first == '\r';
    const std::string_view rest = text.substr(start + 1);
    return !rest.empty() && (rest.find_first_not_of("0123456789.eE+-") != std::string_view::npos ||
                             !toNumber<double>(rest));
}

bool needsQuotesToPaste(std::string_view text)
{
    return text.find_first_of("\t\r\n\"") != std::string_view::npos;
}

std::string spreadsheetCell(std::string_view text, bool quoted, bool neutralized)
{
    std::string cell = quoted ? "\"" : "";
    if (neutralized)
        cell += '\'';
    for (size_t quote = text.find('"'); quoted && quote != std::string_view::npos;
         quote = text.find('"')) {
        cell.append(text.substr(0, quote + 1)) += '"';
        text.remove_prefix(quote + 1);
    }
    cell += text;
    if (quoted)
        cell += '"';
    return cell;
}

} // namespace bucketscope
