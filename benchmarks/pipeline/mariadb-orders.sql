-- :rows orders with the columns of orders.sql. The view gen is deterministic, and a note compresses like prose.
CREATE TABLE orders (
  id bigint PRIMARY KEY, customer_id int NOT NULL, quantity smallint NOT NULL,
  status varchar(1) NOT NULL, sku varchar(20) NOT NULL, email varchar(100),
  amount decimal(12,2) NOT NULL, created_at datetime(6) NOT NULL, updated_at timestamp(6) NOT NULL,
  ship_date date, is_gift boolean NOT NULL, note text);
CREATE TABLE chunks (n int PRIMARY KEY, t varchar(2000) CHARACTER SET ascii)
 SELECT seq DIV 220 AS n, GROUP_CONCAT(SUBSTRING_INDEX(SUBSTRING_INDEX(
  'please deliver before noon leave parcel with neighbour customer called about late refund approved by manager fragile glass handle care gate code needed second floor office closed friday invoice sent twice replace damaged item size too small colour wrong express upgrade paid cash card declined retry tomorrow warehouse north south stock low backorder expected next week gift wrap message happy birthday thanks urgent priority hold',
  ' ', 1 + CONV(LEFT(MD5(seq), 2), 16, 10) % 64), ' ', -1) SEPARATOR ' ') AS t
 FROM seq_0_to_439999 GROUP BY 1;
CREATE VIEW gen AS
 SELECT seq AS id, CRC32(seq) % 200000, 1 + seq % 9, SUBSTR('NPSDC', 1 + CRC32(seq + 1) % 5, 1),
  CONCAT('SKU-', UPPER(LEFT(MD5(seq), 10))), IF(seq % 20, CONCAT('user', CRC32(seq) % 200000, '@example.com'), NULL),
  CRC32(seq + 2) % 10000000 / 100, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL seq * 7123457 MICROSECOND,
  TIMESTAMP '2024-01-02 00:00:00' + INTERVAL seq * 7654321 MICROSECOND,
  IF(seq % 10, DATE '2024-01-03' + INTERVAL seq DIV 10000 DAY, NULL), seq % 7 = 0,
  SUBSTR(t, 1 + CRC32(seq + 4) % 1000, 200)
 FROM seq_1_to_50000000 STRAIGHT_JOIN chunks ON n = CRC32(seq + 3) % 2000;
INSERT INTO orders SELECT * FROM gen WHERE id <= :rows;
ANALYZE TABLE orders;
