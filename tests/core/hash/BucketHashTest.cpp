#include "core/hash/BucketHash.h"

#include "core/formats/ParseFields.h"
#include "tests/support/Testing.h"

#include <arrow/array/array_base.h>
#include <arrow/json/from_string.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

Type typeNamed(const QString& name)
{
    const QStringList parts = QString(name).remove(')').replace('(', ',').split(',');
    return {*kindNamed(parts[0].toStdString()), parts.value(1).toInt(), parts.value(2).toInt()};
}

/// The value comes second, after a NULL, and is sliced off so that offsets are exercised.
ArrayPtr columnOf(const QJsonValue& value, const Type& type)
{
    const QByteArray text = value.toString().toUtf8();
    const std::string bytes =
        (type.is(TypeKind::Binary) ? QByteArray::fromHex(text) : text).toStdString();
    const std::vector<Field> fields = {Field(), value.isNull() ? Field() : Field(bytes)};
    Tally tally;
    return must(parseFields(fields, type, tally, BinaryText::Raw))->Slice(1);
}

std::vector<int32_t> hashOfJson(const Type& type, const std::string& json)
{
    return hiveHash({must(arrow::json::ArrayFromJSONString(type.toArrow(), json))->Slice(1)},
                    {type});
}

} // namespace

class BucketHashTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void matchesTheRealEngines()
    {
        const QByteArray lines =
            QByteArray::fromStdString(readFile(testPath("data/bucket-hashes.jsonl"))).trimmed();
        QVERIFY(lines.count('\n') > 1000);
        for (const QByteArray& line : lines.split('\n')) {
            const QJsonObject key = QJsonDocument::fromJson(line).object();
            const HashScheme scheme = must(schemeNamed(key["scheme"].toString().toStdString()));
            std::vector<Type> types;
            std::vector<ArrayPtr> columns;
            for (int i = 0; i < key["types"].toArray().size(); ++i) {
                types.push_back(typeNamed(key["types"][i].toString()));
                columns.push_back(columnOf(key["values"][i], types.back()));
            }
            QVERIFY2(must(hashKeys(scheme, columns, types))[0] == key["hash"].toInt(), line);
            for (const int count : {7, 32}) {
                const int expected = key[QString("bucket_of_%1").arg(count)].toInt();
                QVERIFY2(must(bucketIds(scheme, count, columns, types))[0] == expected, line);
            }
        }
    }

    void hashesVoidAsNull()
    {
        const Type none;
        const std::vector<ArrayPtr> columns = {columnOf({}, none)};
        QCOMPARE(must(hashKeys(HashScheme::Hive2, columns, {none}))[0], 0);
        QCOMPARE(must(hashKeys(HashScheme::Spark, columns, {none}))[0], 42);
    }

    void hashesNestedValuesForSql()
    {
        const Type number{TypeKind::Int};
        const Type pair{TypeKind::Struct, 0, 0, {number, {TypeKind::String}}, {"n", "s"}};
        QCOMPARE(hashOfJson(Type::array(number), "[[9], [1, 2, 3], null, []]"),
                 (std::vector{(31 + 2) * 31 + 3, 0, 0}));
        QCOMPARE(hashOfJson(Type::map(number, number), "[[[7, 7]], [[1, 2], [4, 8]]]"),
                 std::vector{3 + 12});
        QCOMPARE(hashOfJson(pair, R"([null, [2, "a"]])"), std::vector{2 * 31 + 'a'});
    }

    void refusesWhatASchemeCannotHash()
    {
        VERIFY_CONTAINS(errorOf(checkHashable(HashScheme::Hive2, {TypeKind::Binary})), "binary");
        VERIFY_CONTAINS(errorOf(checkHashable(HashScheme::Spark, Type::array({TypeKind::Int}))),
                        "array<int>");
    }
};

REGISTER_TEST(BucketHashTest);
#include "BucketHashTest.moc"
