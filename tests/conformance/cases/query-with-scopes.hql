-- A WITH query is seen from subqueries, and hides a table of its name.
CREATE TABLE shadowed (n INT);
INSERT INTO TABLE shadowed VALUES (1);
WITH shadowed AS (SELECT 2 AS n) SELECT n FROM (SELECT n FROM shadowed) s;
WITH a AS (SELECT 3 AS n), b AS (SELECT n FROM (SELECT n + 1 AS n FROM a) s)
SELECT n FROM (SELECT n FROM (SELECT n FROM a UNION ALL SELECT n FROM b) u) s ORDER BY n;
