-- What made warehouse-v1, which is never made again: every later build must open it as it is.
-- The overwrite of `pending` was stopped just after its commit, and the entry in the trash has a
-- time far ahead, so that it does not expire.
CREATE DATABASE shop COMMENT 'Format version 1';
CREATE TABLE plain (k INT COMMENT 'the key', tags MAP<STRING,ARRAY<INT>>) PARTITIONED BY (city STRING)
CLUSTERED BY (k) INTO 2 BUCKETS ROW FORMAT DELIMITED FIELDS TERMINATED BY '|';
INSERT INTO plain SELECT 1, map('a', array(1, 2)), 'a/b' UNION ALL SELECT 2, NULL, NULL;
INSERT INTO plain (k, city) VALUES (3, 'a/b');
CREATE TABLE shop.sorted (k BIGINT, price DECIMAL(9,2), seen TIMESTAMP) CLUSTERED BY (k) SORTED BY (k DESC)
INTO 2 BUCKETS STORED AS PARQUET TBLPROPERTIES ('bucketing_version' = '2');
INSERT INTO shop.sorted VALUES (1, 1.5, '2025-01-02 03:04:05.000006'), (2, NULL, NULL), (3, -7, NULL);
CREATE TABLE shop.spark (s STRING, d DATE) USING orc CLUSTERED BY (s) INTO 4 BUCKETS;
INSERT INTO shop.spark VALUES ('é', '2024-02-29'), ('', NULL);
CREATE EXTERNAL TABLE shop.logs (line STRING) LOCATION 'elsewhere/logs';
INSERT INTO shop.logs VALUES ('started');
CREATE TABLE shop.events USING delta AS SELECT 1 AS id;
INSERT INTO shop.events VALUES (2);
CREATE TABLE gone AS SELECT 'back again' AS s;
DROP TABLE gone;
CREATE TABLE pending AS SELECT 'old' AS s;
INSERT OVERWRITE TABLE pending VALUES ('new');
