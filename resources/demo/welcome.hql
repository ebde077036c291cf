-- Ctrl+Enter runs the statement at the cursor.
-- This one joins two tables bucket by bucket.
SELECT c.country, count(*) AS purchases, sum(s.amount) AS revenue
FROM shop.sales s JOIN shop.customers c ON s.customer_id = c.customer_id
WHERE s.month >= '2025-07'
GROUP BY c.country ORDER BY revenue DESC;

-- This one reads one file of three.
SELECT * FROM tutorial.emphive TABLESAMPLE (BUCKET 2 OUT OF 3 ON country);

-- This one reads 8 of 64 Z-ordered files. Add VERSION AS OF 0 after the table, and it reads all.
SELECT * FROM shop.deliveries WHERE customer_id = 4321;
