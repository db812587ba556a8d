-- :rows changes in transactions of 50 inserts, 40 updates and 10 deletes, then a last one of 50 inserts.
SET benchmark.rows = :rows;
SET synchronous_commit = off; SET jit = off; SET enable_seqscan = off;
DO $$ DECLARE n bigint := current_setting('benchmark.rows'); u bigint[]; d bigint[]; BEGIN FOR t IN 0..n/100-1 LOOP
  u := ARRAY(SELECT 1+((t*40+k)::bigint*7919)%(n/10*9) FROM generate_series(0,39) k);
  d := ARRAY(SELECT n/10*9+1+((t*10+k)::bigint*7919)%(n/10) FROM generate_series(0,9) k);
  INSERT INTO orders SELECT * FROM gen(n+1+t*50,n+50+t*50);
  UPDATE orders SET status='U', amount=amount+1, updated_at=updated_at+interval '1 day' WHERE id=ANY(u);
  DELETE FROM orders WHERE id=ANY(d);
  COMMIT; END LOOP; END $$;
SET synchronous_commit = on;
INSERT INTO orders SELECT * FROM gen(9::bigint*:rows+1,9::bigint*:rows+50);
