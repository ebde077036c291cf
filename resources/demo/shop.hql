-- A made-up shop. Every table but the last is bucketed on customer_id into 8 or 16 buckets, so any
-- two of them join bucket by bucket.
CREATE DATABASE shop;
USE shop;

CREATE TABLE digits (d INT);
INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE thousand AS
SELECT a.d * 100 + b.d * 10 + c.d AS n FROM digits a CROSS JOIN digits b CROSS JOIN digits c;

-- The numbers below 300,000, each with three scrambled ones that are the same on every machine.
CREATE TABLE numbers STORED AS PARQUET AS
SELECT n,
    pmod(bucket_hash('spark', n, 1), 1000000) AS x,
    pmod(bucket_hash('spark', n, 2), 1000000) AS y,
    pmod(bucket_hash('spark', n, 3), 1000000) AS z
FROM (SELECT a.n * 1000 + b.n AS n FROM thousand a CROSS JOIN thousand b WHERE a.n < 300) counted;

-- Even, and sorted within each bucket.
CREATE TABLE customers (customer_id INT, name STRING, country STRING, joined DATE)
CLUSTERED BY (customer_id) SORTED BY (customer_id) INTO 8 BUCKETS STORED AS PARQUET;
INSERT INTO customers
SELECT n + 1, concat('Customer ', n + 1),
    CASE x % 10 WHEN 0 THEN 'CA' WHEN 1 THEN 'DE' WHEN 2 THEN 'DE' WHEN 3 THEN 'UK'
        WHEN 4 THEN 'IN' WHEN 5 THEN 'IN' WHEN 6 THEN 'IN' ELSE 'US' END,
    date_add('2020-01-01', y % 1827)
FROM numbers WHERE n < 20000;

-- Even, with partitions.
CREATE TABLE orders (order_id INT, customer_id INT, ordered DATE, total DECIMAL(8,2), coupon STRING)
PARTITIONED BY (month STRING)
CLUSTERED BY (customer_id) INTO 8 BUCKETS STORED AS PARQUET;
INSERT INTO orders PARTITION (month)
SELECT n + 1, x % 20000 + 1, date_add('2025-01-01', y % 365), z % 50000 / 100 + 5,
    CASE WHEN z % 7 = 0 THEN 'WELCOME' WHEN z % 11 = 0 THEN 'SPRING' END,
    substr(CAST(date_add('2025-01-01', y % 365) AS STRING), 1, 7)
FROM numbers WHERE n < 120000;

-- Skewed: customer 5 makes 28% of the purchases.
CREATE TABLE sales (sale_id INT, customer_id INT, sold DATE, product STRING, amount DECIMAL(8,2))
PARTITIONED BY (month STRING)
CLUSTERED BY (customer_id) INTO 16 BUCKETS STORED AS PARQUET;
INSERT INTO sales PARTITION (month)
SELECT n + 1, if(z % 100 < 28, 5, x % 20000 + 1), date_add('2025-01-01', y % 365),
    CASE y % 6 WHEN 0 THEN 'kettle' WHEN 1 THEN 'lamp' WHEN 2 THEN 'notebook'
        WHEN 3 THEN 'backpack' WHEN 4 THEN 'teapot' ELSE 'umbrella' END,
    (x + z) % 99900 / 100 + 1,
    substr(CAST(date_add('2025-01-01', y % 365) AS STRING), 1, 7)
FROM numbers;

-- Too many small files: 30 days of 16 buckets for 12,000 rows.
CREATE TABLE clicks (customer_id INT, page STRING, seconds INT)
PARTITIONED BY (day DATE)
CLUSTERED BY (customer_id) INTO 16 BUCKETS STORED AS TEXTFILE;
INSERT INTO clicks PARTITION (day)
SELECT x % 20000 + 1,
    CASE z % 4 WHEN 0 THEN '/' WHEN 1 THEN '/search' WHEN 2 THEN '/basket' ELSE '/product' END,
    z % 299 + 1, date_add('2025-06-01', y % 30)
FROM numbers WHERE n < 12000;

-- A Delta table. Version 0 has the rows as they came, and version 1 has them in Z-order.
CREATE TABLE deliveries USING DELTA TBLPROPERTIES ('bucketscope.rowsPerFile'='2000') AS
SELECT n + 1 AS delivery_id, CAST(x % 20000 + 1 AS INT) AS customer_id,
    date_add('2025-01-01', y % 365) AS delivered, CAST(z % 2000 / 100 + 0.1 AS DECIMAL(4,2)) AS kilos
FROM numbers WHERE n < 128000;
OPTIMIZE deliveries ZORDER BY (customer_id, delivered);

DROP TABLE numbers PURGE;
DROP TABLE thousand PURGE;
DROP TABLE digits PURGE;
