#include "ui/widgets/ChartSaving.h"

#include "core/transfer/WholeFile.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialogs.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Theme.h"

#include <QAction>
#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

namespace bucketscope::ui {

namespace {

constexpr int margin = 12;
/// Sharp enough for a slide or a page.
constexpr int pixelsPerPoint = 2;

/// A chart below its title, on the colour of a card.
class Picture {
public:
    explicit Picture(QWidget* chart) : m_chart(chart)
    {
        for (QWidget* outer = chart; outer && m_title.isEmpty(); outer = outer->parentWidget()) {
            // Without the remark beside it, which is mostly about where to click.
            if (const auto* card = qobject_cast<Card*>(outer))
                m_title = card->header()->itemAt(0)->widget()->property("text").toString();
        }
        m_top = margin + (m_title.isEmpty() ? 0 : chart->fontMetrics().height() + margin);
        m_size = chart->size().grownBy({margin, m_top, margin, margin});
    }

    QByteArray png() const
    {
        QImage image(m_size * pixelsPerPoint, QImage::Format_RGB32);
        image.setDevicePixelRatio(pixelsPerPoint);
        paint(image);
        QBuffer buffer;
        image.save(&buffer, "PNG");
        return buffer.data();
    }

    QByteArray svg() const
    {
        QBuffer buffer;
        // SVG Tiny, since in SVG 1.1 Qt misplaces a widget's clipping, which cuts bars short.
        QSvgGenerator generator;
        generator.setOutputDevice(&buffer);
        generator.setResolution(m_chart->logicalDpiY());
        generator.setSize(m_size);
        generator.setViewBox(QRect({}, m_size));
        generator.setTitle(m_title);
        generator.setDescription(m_chart->accessibleDescription());
        paint(generator);
        return buffer.data();
    }

private:
    void paint(QPaintDevice& device) const
    {
        QPainter painter(&device);
        painter.fillRect(QRect({}, m_size), theme().surface);
        painter.setFont(scaledFont(m_chart->font(), 1, true));
        painter.setPen(theme().text);
        painter.drawText(
            QRect(margin, margin, m_chart->width(), m_top - margin), Qt::AlignTop,
            painter.fontMetrics().elidedText(m_title, Qt::ElideRight, m_chart->width()));
        m_chart->render(&painter, {margin, m_top}, {}, QWidget::DrawChildren);
    }

    QWidget* m_chart;
    QString m_title;
    int m_top = 0;
    QSize m_size;
};

/// The picture is taken first, since the chart may change or go while a name is being chosen.
void save(QWidget* window, const QString& kind, const QByteArray& picture)
{
    const auto write = [window, picture](const QString& path) {
        Storage storage;
        const Status status =
            writeWholeFile(storage, path.toStdString(), [&picture](const TextSink& sink) {
                return sink({picture.data(), static_cast<size_t>(picture.size())});
            });
        if (!status.ok())
            showFailure(window, "The chart was not saved.", qs(status.message()));
    };
    choosePath(window, Choose::FileToSave, "Save chart",
               QString("%1 pictures (*.%2)").arg(kind, kind.toLower()), "chart." + kind.toLower(),
               write);
}

void addSaving(QWidget* chart, const QString& kind, Qt::Key key,
               QByteArray (Picture::*encode)() const)
{
    QAction* action =
        chart->addAction(QString("Save as %1…").arg(kind), Qt::CTRL | Qt::SHIFT | key, chart,
                         [=] { save(chart->window(), kind, (Picture(chart).*encode)()); });
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    action->setShortcutVisibleInContextMenu(true);
}

} // namespace

void makeSavable(QWidget* chart)
{
    addSaving(chart, "PNG", Qt::Key_P, &Picture::png);
    addSaving(chart, "SVG", Qt::Key_G, &Picture::svg);
    frameOnFocus(chart);
    chart->setContextMenuPolicy(Qt::ActionsContextMenu);
    if (chart->focusPolicy() == Qt::NoFocus)
        chart->setFocusPolicy(Qt::StrongFocus);
}

} // namespace bucketscope::ui
