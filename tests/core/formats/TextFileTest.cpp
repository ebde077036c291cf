#include "core/formats/text/Lines.h"
#include "tests/core/formats/Files.h"

#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>

#include <QRegularExpression>

using namespace bucketscope;
using namespace bucketscope::testing;
using namespace bucketscope::testing::files;

namespace {

TableDefinition commaTable(const std::string& columns, Properties serde = {})
{
    serde.emplace("field.delim", ",");
    return tableOf(FileFormat::Text, columns, std::move(serde));
}

void writePacked(const std::string& path, arrow::Compression::type kind, const std::string& text)
{
    const auto codec = must(arrow::util::Codec::Create(kind));
    const auto output =
        must(arrow::io::CompressedOutputStream::Make(codec.get(), must(Storage().openWrite(path))));
    must(output->Write(text));
    must(output->Close());
}

/// A slow and plain reading of three string columns.
QStringList modelRows(const QString& text, int header, int footer, bool escapes)
{
    QStringList lines = text.split(QRegularExpression("\r\n|\r|\n"));
    if (lines.last().isEmpty())
        lines.removeLast();
    lines = lines.mid(header, std::max<qsizetype>(lines.size() - header - footer, 0));
    for (QString& line : lines) {
        QStringList fields = {""};
        for (int i = 0; i < line.size(); ++i) {
            if (line[i] == ',')
                fields << "";
            else
                fields.last() +=
                    escapes && line[i] == '!' && i + 1 < line.size() ? line[++i] : line[i];
        }
        line = (fields << "NULL" << "NULL").first(3).join('|') + '\n';
    }
    return lines;
}

} // namespace

class TextFileTest : public QObject {
    Q_OBJECT

    QString writeError(const TableDefinition& table, const std::string& json) const
    {
        return errorOf(writeBatches(m_folder.path(), table, {batchOf(table, json)}));
    }

    Folder m_folder;

private Q_SLOTS:
    void givesTheSameRowsHoweverItIsCut()
    {
        auto random = seeded(11);
        for (int round = 0; round < 300; ++round) {
            const std::string alphabet = std::string(",,!!\r\n") + std::string(random() % 60, 'a');
            std::string text(random() % 400, ' ');
            for (char& c : text)
                c = alphabet[random() % alphabet.size()];
            const int header = round % 3;
            const int footer = round / 3 % 3;
            auto table = commaTable("a:string,b:string,c:string",
                                    {{"skip.header.line.count", std::to_string(header)},
                                     {"skip.footer.line.count", std::to_string(footer)}});
            if (round % 2 == 0)
                table.serdeProperties["escape.delim"] = "!";
            const QStringList rows = modelRows(text.c_str(), header, footer, round % 2 == 0);
            text.insert(0, round % 5 == 0 ? byteOrderMark : "");
            const std::string path = m_folder.with(text);
            for (const int blockBytes : {1000, 1 + round % 7, 64})
                QCOMPARE(rowsIn(path, table, blockBytes), rows.join(""));
            QCOMPARE(must(must(openFile(path, table))->countRows({})), rows.size());
            writePacked(m_folder.path("f.gz"), arrow::Compression::GZIP, text);
            QCOMPARE(rowsIn(m_folder.path("f.gz"), table), rows.join(""));
        }
    }

    void readsLargeAndCompressedFiles()
    {
        // The lines are three bytes long, so that some read ends between a CR and its LF.
        std::string text = "head\r\n" + std::string(700'000, 'x') + "\r\n";
        for (int i = 0; i < 600'000; ++i)
            text += "a\r\n";
        writePacked(m_folder.path("f.zst"), arrow::Compression::ZSTD, text);
        const auto table = commaTable(
            "s:string", {{"skip.header.line.count", "1"}, {"skip.footer.line.count", "2"}});
        for (const std::string& path : {m_folder.with(text), m_folder.path("f.zst")})
            QCOMPARE(must(must(openFile(path, table))->countRows({})), 599'999);

        writePacked(m_folder.path("f.bz2"), arrow::Compression::BZ2, "a\nb");
        QCOMPARE(rowsIn(m_folder.path("f.bz2"), commaTable("s:string")), "a\nb\n");
        const std::string zlib = qCompress("c\nd\n").mid(4).toStdString();
        QCOMPARE(rowsIn(m_folder.with(zlib, "f.deflate"), commaTable("s:string")), "c\nd\n");
    }

    void namesTheFileThatItCannotRead()
    {
        const auto table = commaTable("s:string");
        VERIFY_CONTAINS(errorOf(readBatches(m_folder.with("x", "f.snappy"), table)),
                        "f.snappy: Text compressed as .snappy");
        const std::string packed = readFile(testPath("conformance/data/packed.csv.gz"));
        VERIFY_CONTAINS(errorOf(readBatches(m_folder.with(packed.substr(0, 99), "cut.gz"), table)),
                        "cut.gz: ");
        const std::string line = std::string(maxLineBytes + 99, 'x') + "\n";
        VERIFY_CONTAINS(errorOf(readBatches(m_folder.with(line, "long"), table)),
                        "long: A line of text may be at most 64");
    }

    void readsNestedValuesAndOptions()
    {
        const auto nested = commaTable("a:array<string>,m:map<int,string>,s:struct<x:int,y:int>",
                                       {{"collection.delim", ";"}, {"mapkey.delim", ":"}});
        QCOMPARE(rowsIn(m_folder.with("a;;\\N,1:a:b;01:c;bad:d;2,1\n,,;2;3\n"), nested),
                 "[\"a\",\"\",null]|{1:\"a:b\",2:null}|{\"x\":1,\"y\":null}\n"
                 "[]|{}|{\"x\":null,\"y\":2}\n");
        const auto rest = commaTable("b:boolean,s:string",
                                     {{"field.delim", "9"},
                                      {"serialization.null.format", ""},
                                      {"serialization.last.column.takes.rest", "true"},
                                      {"hive.lazysimple.extended_boolean_literal", "TRUE"}});
        QCOMPARE(rowsIn(m_folder.with("t\ta\tb\n0\t\n"), rest), "true|a\tb\nfalse|NULL\n");
    }

    void writesWhatItCanReadBack()
    {
        const auto table =
            commaTable("s:string,a:array<string>", {{"escape.delim", "\\"},
                                                    {"skip.header.line.count", "2"},
                                                    {"skip.footer.line.count", "1"}});
        const Batch rows =
            batchOf(table, "[[\"a,b\\r\\n\", [\"\\u0002\", \"\\\\\"]], [\"\\\\N\", null]]");
        must(writeBatches(m_folder.path(), table, {rows, rows}));
        QCOMPARE(rowsIn(m_folder.path(), table), printed(table, {rows, rows}));

        const auto plain = commaTable("s:string");
        const Batch marked = batchOf(plain, "[[\"\\ufeffx\"]]");
        must(writeBatches(m_folder.path(), plain, {marked, marked}));
        QCOMPARE(readFile(m_folder.path()), "\uFEFF\uFEFFx\n\uFEFFx\n");
    }

    void refusesValuesThatItCouldNotReadBack()
    {
        const auto text = commaTable("note:string");
        VERIFY_CONTAINS(writeError(text, "[[\"a,b\"]]"), "Column note: The value \"a,b\"");
        VERIFY_CONTAINS(writeError(text, "[[\"a\\nb\"]]"), "ESCAPED BY");
        VERIFY_CONTAINS(writeError(text, "[[\"\\\\N\"]]"), "NULL marker");
        const auto arrays = commaTable("a:array<string>");
        VERIFY_CONTAINS(writeError(arrays, "[[[\"\"]]]"), "one empty item");
        VERIFY_CONTAINS(writeError(arrays, "[[[null]]]"), "NULL marker");
        VERIFY_CONTAINS(writeError(commaTable("d:double", {{"field.delim", "."}}), "[[1]]"),
                        "another delimiter");
        VERIFY_CONTAINS(
            writeError(tableOf(FileFormat::OpenCsv, "a:string,b:string"), "[[null, \"x\"]]"),
            "coalesce(a");
        VERIFY_CONTAINS(writeError(tableOf(FileFormat::Csv, "a:int"), "[[null]]"), "nullValue");
    }

    void readsOpenCsvAsHiveDoes()
    {
        QCOMPARE(rowsIn(testPath("conformance/data/quoted.csv"),
                        tableOf(FileFormat::OpenCsv, "id:string,s:string,n:string")),
                 "1|plain|10\n2|with, comma|20\n3|say \"hi\"|30\n4||\n5||50\n6|back\"slash|60\n"
                 "7| padded |70\n8|N|80\n9|NULL|NULL\n");
    }

    void readsSparksCsvOptions()
    {
        const auto table =
            tableOf(FileFormat::Csv, "n:int,s:string,t:timestamp",
                    {{"HEADER", "true"}, {"sep", ";"}, {"escape", "\""}, {"nullValue", "NA"}});
        const std::string path =
            m_folder.with("n;s;t\n1;\"a;\"\"b\";2024-03-01T00:30:00.000+01:00\n"
                          "\n1.5;NA;2024-03-01\n");
        QCOMPARE(rowsIn(path, table),
                 "1|a;\"b|2024-02-29 23:30:00\nNULL|NULL|2024-03-01 00:00:00\n");
        QCOMPARE(must(must(openFile(path, table))->countRows({})), 2);
        VERIFY_CONTAINS(errorOf(readBatches(m_folder.with("h\n1;\"a\nb\"\n"), table)),
                        "A quote is not closed");
    }

    void roundTripsAwkwardCsv()
    {
        auto random = seeded(3);
        const QStringList pieces = {"\\\"", "\\\\", ",", " ", "a"};
        QStringList rows = {"[\"x\", null]"};
        for (int i = 0; i < 500; ++i) {
            QString value;
            while (random() % 4 != 0)
                value += pieces[static_cast<int>(random() % pieces.size())];
            rows << QString("[\"%1\", \"%1\"]").arg(value);
        }
        for (const FileFormat format : {FileFormat::OpenCsv, FileFormat::Csv}) {
            const auto table = tableOf(format, "a:string,b:string");
            const Batch batch = batchOf(table, "[" + rows.join(',').toStdString() + "]");
            must(writeBatches(m_folder.path(), table, {batch}));
            QCOMPARE(rowsIn(m_folder.path(), table), printed(table, {batch}));
        }
    }

    void refusesSettingsByName()
    {
        for (const char* key :
             {"serialization.encoding", "timestamp.formats", "skip.footer.line.count"})
            VERIFY_CONTAINS(errorOf(checkFormatSettings(commaTable("s:string", {{key, "x"}}))),
                            key);
        const auto csv = tableOf(FileFormat::Csv, "s:string", {{"multiLine", "true"}});
        VERIFY_CONTAINS(errorOf(checkFormatSettings(csv)), "multiLine 'true'");
        const auto parquet =
            tableOf(FileFormat::Parquet, "s:string", {{"parquet.compression", "LZO"}});
        VERIFY_CONTAINS(errorOf(checkFormatSettings(parquet)), "lzo");
        const auto deep = commaTable("m:map<int,map<int,map<int,map<int,int>>>>");
        VERIFY_CONTAINS(errorOf(checkFormatSettings(deep)), "Column m is nested too deeply");
    }
};

REGISTER_TEST(TextFileTest);
#include "TextFileTest.moc"
