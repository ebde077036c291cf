-- Numbers that are bound for text: in VALUES, in PARTITION and in printf.
CREATE TABLE typed (a STRING) PARTITIONED BY (m STRING);
INSERT INTO TABLE typed PARTITION (m=01) VALUES (1.50), (-1.50), (007), (-7);
SELECT * FROM typed;
SELECT printf('%.1e %.0e %.2e %.1e %.1e', 1.25D, 2.5D, 1.005D, -9.95D, 0.0D);
