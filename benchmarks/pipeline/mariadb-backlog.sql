-- :rows changes in transactions of 50 inserts, 40 updates and 10 deletes.
FOR t IN 0 .. :rows DIV 100 - 1 DO
  START TRANSACTION;
  INSERT INTO orders SELECT * FROM gen WHERE id BETWEEN :rows + 1 + t * 50 AND :rows + 50 + t * 50;
  UPDATE seq_0_to_39 STRAIGHT_JOIN orders ON id = 1 + (t * 40 + seq) * 7919 % (:rows DIV 10 * 9)
    SET status = 'U', amount = amount + 1, updated_at = updated_at + INTERVAL 1 DAY;
  DELETE FROM orders WHERE id BETWEEN :rows DIV 10 * 9 + 1 + t * 10 AND :rows DIV 10 * 9 + 10 + t * 10;
  COMMIT;
END FOR;
