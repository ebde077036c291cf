#include "ui/learn/Prose.h"

#include "core/lessons/Placeholders.h"
#include "ui/widgets/Theme.h"

namespace bucketscope::ui {

Prose::Prose(const QString& name)
{
    setObjectName(name);
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setFont(scaledFont(font(), 1.2));
    setTextInteractionFlags(Qt::TextSelectableByMouse);
}

void Prose::setProse(std::string_view prose)
{
    using Style = lessons::TextRun::Style;
    QString html;
    for (const auto& [style, text] : lessons::textRuns(prose)) {
        const QString escaped = qs(text).toHtmlEscaped();
        if (style == Style::Term)
            html += "<b>" + escaped + "</b>";
        else if (style == Style::Code)
            html +=
                "<span style='font-family:\"" + codeFont().family() + "\"'>" + escaped + "</span>";
        else
            html += escaped;
    }
    setText("<div>" + html.replace('\n', "</div><div style='margin-top:9px'>") + "</div>");
    setVisible(!prose.empty());
}

Label* makeTitle(const QString& text)
{
    Label* title = Label::paragraph(text, Label::Tone::Plain);
    title->setObjectName("title");
    title->setFont(scaledFont(title->font(), 1.55, true));
    return title;
}

} // namespace bucketscope::ui
