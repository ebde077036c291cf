#include "core/sql/Keywords.h"

#include "core/sql/Lexer.h"

#include <algorithm>
#include <ranges>

namespace bucketscope::sql {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view structuralWords =
    "ALL AND AS BETWEEN BY CASE CAST CREATE CROSS DISTINCT DIV DROP ELSE END EXCEPT EXISTS FALSE "
    "FROM FULL GROUP HAVING IN INNER INSERT INTERSECT INTO IS JOIN LATERAL LEFT LIKE NOT NULL ON "
    "OR ORDER OUTER OVER PARTITION REGEXP RIGHT RLIKE SELECT TABLE TABLESAMPLE THEN TRUE UNION "
    "USING VALUES WHEN WHERE WITH";

constexpr std::string_view reservedWordsOfOurs =
    "ALTER ARRAY BIGINT BINARY BOOLEAN CHAR CURRENT_DATE CURRENT_TIMESTAMP DATABASE DATE DECIMAL "
    "DESCRIBE DOUBLE EXTENDED EXTERNAL EXTRACT FLOAT FUNCTION IF INT INTEGER INTERVAL LOCAL MAP "
    "NUMERIC OF OUT PERCENT PRECISION ROW ROWS SET SMALLINT TIMESTAMP TO TRUNCATE VARCHAR";

constexpr std::string_view reservedWordsOfHive =
    "ANY APPLICATION AUTHORIZATION BOTH CACHE COLUMN COMMIT CONF CONSTRAINT CUBE CURRENT CURSOR "
    "DAYOFWEEK DELETE EXCHANGE FETCH FLOOR FOLLOWING FOR FOREIGN GRANT GROUPING IMPORT LEADING "
    "LESS MACRO MERGE MINUS MORE NONE ONLY PARTIALSCAN PRECEDING PRESERVE PRIMARY PROCEDURE "
    "QUALIFY RANGE READS REDUCE REFERENCES REVOKE ROLLBACK ROLLUP SOME START SYNC TIME TRAILING "
    "TRANSFORM TRIGGER UNBOUNDED UNIQUE UNIQUEJOIN UPDATE USER UTC_TMESTAMP VIEWS WINDOW";

constexpr std::string_view unreservedWords =
    "ADD ASC BUCKET BUCKETS CASCADE CLUSTER CLUSTERED COLLECTION COLUMNS COMMENT DATA DATABASES "
    "DAY DEFINED DELIMITED DESC DISTRIBUTE ESCAPED EXPLAIN FIELDS FIRST FORMAT FORMATTED FUNCTIONS "
    "HOUR INPATH INPUTFORMAT ITEMS KEYS LAST LIMIT LINES LOAD LOCATION MINUTE MONTH MSCK NULLS "
    "OFFSET OPTIONS ORC OUTPUTFORMAT OVERWRITE PARQUET PARTITIONED PARTITIONS PURGE RECOVER RENAME "
    "REPAIR RESTRICT SCHEMA SCHEMAS SECOND SEMI SERDE SERDEPROPERTIES SHOW SORT SORTED STORED "
    "STRING STRUCT TABLES TBLPROPERTIES TERMINATED TEXTFILE TINYINT USE VIEW YEAR "
    "CONCATENATE DELTA DRY HISTORY HOURS OPTIMIZE RESTORE RETAIN RUN VACUUM VERSION ZORDER";

Words sortedWords(std::initializer_list<std::string_view> lists)
{
    Words words;
    for (const std::string_view list : lists) {
        for (const auto word : std::views::split(list, ' '))
            words.emplace_back(word.begin(), word.end());
    }
    std::ranges::sort(words);
    return words;
}

} // namespace

bool isAmong(std::string_view word, std::string_view list)
{
    return std::ranges::any_of(std::views::split(list, ' '),
                               [&](auto item) { return std::ranges::equal(item, word); });
}

bool isStructural(std::string_view word)
{
    static const Words words = sortedWords({structuralWords});
    return std::binary_search(words.begin(), words.end(), word);
}

bool isReserved(std::string_view word)
{
    static const Words words =
        sortedWords({structuralWords, reservedWordsOfOurs, reservedWordsOfHive});
    return std::binary_search(words.begin(), words.end(), word);
}

const std::vector<std::string>& keywords()
{
    static const Words words = sortedWords({structuralWords, reservedWordsOfOurs, unreservedWords});
    return words;
}

} // namespace bucketscope::sql
