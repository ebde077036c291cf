#include "ui/sample/SummaryFigures.h"

#include "core/base/Text.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QLocale>
#include <QPainter>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace bucketscope::ui {

namespace {

using Function = SampleForm::Summary::Function;

std::optional<double> finite(std::optional<double> number)
{
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<double> numberIn(const std::optional<std::string>& text, const Type& type)
{
    return text && type.isNumber() ? finite(toNumber<double>(*text)) : std::nullopt;
}

/// Enough for two digits of the narrowest interval, or else for five of the largest figure.
int decimalsFor(const SampleSummary& summary)
{
    double narrowest = INFINITY;
    double largest = 0;
    for (const SampleSummary::Row& row : summary.rows) {
        if (row.estimate && row.estimate->margin > 0)
            narrowest = std::min(narrowest, *row.estimate->margin);
        largest = std::max(
            largest, std::abs(numberIn(row.inSample, summary.schema.back().type).value_or(0)));
    }
    const double finest = std::isfinite(narrowest) ? narrowest / 10 : largest / 10'000;
    return finest > 0 ? std::clamp<int>(-std::floor(std::log10(finest)), 0, 15) : 0;
}

QString textOf(const std::optional<std::string>& value)
{
    return value ? QString("") + qs(*value) : QString();
}

/// Every digit of an exact number, in groups of three.
QString grouped(const QString& number)
{
    static const QRegularExpression gap(R"((?<=\d)(?=(\d{3})+$))");
    const qsizetype point = number.contains('.') ? number.indexOf('.') : number.size();
    return number.left(point).replace(gap, ",") + number.mid(point);
}

} // namespace

SummaryFigures::SummaryFigures(const SampleSummary& summary, const SampleForm& form)
{
    const Type& type = summary.schema.back().type;
    const Function function = form.summary->function;
    const int decimals = function == Function::Count ? 0 : decimalsFor(summary);
    const auto rounded = [&](double value) {
        return QLocale(QLocale::English).toString(value, 'f', decimals);
    };
    const auto printed = [&](const std::optional<std::string>& text) {
        const std::optional<double> number = numberIn(text, type);
        if (number &&
            (function == Function::Average || (type.isFloating() && function == Function::Sum)))
            return rounded(*number);
        return number && !type.isFloating() ? grouped(qs(*text)) : textOf(text);
    };
    scaled = summary.estimated && (function != Function::Average || form.isStratified());
    for (const SampleSummary::Row& source : summary.rows) {
        Row row{.inSample = printed(source.inSample),
                .estimate = "",
                .interval = "",
                .whole = printed(source.whole),
                .value = numberIn(source.inSample, type),
                .exact = numberIn(source.whole, type)};
        for (const std::optional<std::string>& value : source.group)
            row.group << textOf(value);
        if (const std::optional<Estimate>& estimate = source.estimate) {
            row.value = finite(estimate->value);
            row.margin = estimate->margin.value_or(0);
            row.estimate = rounded(estimate->value);
            row.interval = row.margin > 0     ? "± " + rounded(row.margin)
                           : estimate->margin ? QString("exact")
                                              : QString("none");
        }
        for (const auto& [point, reach] :
             {std::pair(row.value, row.margin), std::pair(row.exact, 0.0)}) {
            if (!point)
                continue;
            const bool isFirst = low > high;
            low = std::min(isFirst ? *point : low, *point - reach);
            high = std::max(isFirst ? *point : high, *point + reach);
        }
        rows.push_back(std::move(row));
    }
}

void SummaryFigures::plot(QPainter& painter, const Row& row, const QRectF& area, double from,
                          double to)
{
    const auto at = [&](double value, double offset = 0) {
        const double share = to > from ? (value - from) / (to - from) : 0.5;
        return QPointF(area.left() + share * area.width(), area.center().y() + offset);
    };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    if (row.value && row.margin > 0) {
        painter.setPen(QPen(theme().link, 2.5, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(at(*row.value - row.margin), at(*row.value + row.margin));
    }
    if (row.value) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().link);
        painter.drawEllipse(at(*row.value), 4, 4);
    }
    if (row.exact) {
        painter.setPen(QPen(theme().hot, 2));
        painter.drawLine(at(*row.exact, -7), at(*row.exact, 7));
    }
    painter.restore();
}

} // namespace bucketscope::ui
