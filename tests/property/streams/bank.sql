-- The source of capture.py. In each of its states, the balances add up to the entries.
CREATE TABLE account (id int PRIMARY KEY, balance int NOT NULL, note text);
CREATE TABLE entry (id bigserial PRIMARY KEY, amount int NOT NULL);
-- A long note then lies outside its row, and the log leaves it out unless it changes.
ALTER TABLE account ALTER note SET STORAGE EXTERNAL;

CREATE SCHEMA witness;
CREATE TABLE witness.change (
    place bigserial,
    transaction_id xid DEFAULT CAST(pg_current_xact_id() AS xid),
    table_name text,
    old_id bigint,
    new_row jsonb
);

CREATE FUNCTION witness.note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO witness.change (table_name, old_id, new_row) VALUES (TG_TABLE_NAME, OLD.id, to_jsonb(NEW));
    RETURN NULL;
END $$;
CREATE TRIGGER noted AFTER INSERT OR UPDATE OR DELETE ON account FOR EACH ROW EXECUTE FUNCTION witness.note();
CREATE TRIGGER noted AFTER INSERT OR UPDATE OR DELETE ON entry FOR EACH ROW EXECUTE FUNCTION witness.note();
CREATE TRIGGER emptied AFTER TRUNCATE ON entry EXECUTE FUNCTION witness.note();

CREATE FUNCTION witness.act(some_id int, other_id int, amount int, choice float) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    some_note text := (ARRAY[NULL, '', 'short', repeat(md5(CAST(amount AS text)), 80)])[least(1 + floor(random() * 6), 4)];
BEGIN
    IF choice < 0.2 THEN
        INSERT INTO account VALUES (some_id, amount, some_note);
    ELSIF choice < 0.6 THEN
        UPDATE account SET balance = balance + amount WHERE id = some_id;
    ELSIF choice < 0.7 THEN
        DELETE FROM account WHERE id = some_id RETURNING -balance INTO amount;
    ELSIF choice < 0.8 THEN
        UPDATE account SET note = some_note WHERE id = some_id;
        RETURN;
    ELSIF choice < 0.99 THEN
        UPDATE account SET id = other_id WHERE id = some_id;
        RETURN;
    ELSE
        LOCK account;
        TRUNCATE entry;
        SELECT COALESCE(sum(balance), 0) INTO amount FROM account;
    END IF;
    IF FOUND THEN
        INSERT INTO entry (amount) VALUES (amount);
    END IF;
EXCEPTION WHEN unique_violation OR deadlock_detected THEN
END $$;

CREATE PROCEDURE witness.churn(seed float, transactions int) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM setseed(seed);
    FOR done IN 1..transactions LOOP
        FOR step IN 0..floor(random() * 4) LOOP
            PERFORM witness.act(CAST(random() * 15 AS int), CAST(random() * 15 AS int), CAST(random() * 9 AS int), random()),
                    pg_sleep(random() * 0.01);
        END LOOP;
        IF random() < 0.1 THEN
            ROLLBACK;
        ELSE
            COMMIT;
        END IF;
    END LOOP;
END $$;

-- A slot of its own tells in which order the transactions ended.
CREATE PUBLICATION witness FOR TABLE witness.change;
CREATE VIEW witness.story AS
SELECT jsonb_build_object('end', t.lsn - '0/0', 'at', min(pg_xact_commit_timestamp(t.xid)) AT TIME ZONE 'UTC',
                          'changes', jsonb_agg(jsonb_build_array(table_name, old_id, new_row) ORDER BY place))
FROM pg_logical_slot_peek_binary_changes('witness', NULL, NULL, 'proto_version', '1', 'publication_names', 'witness') t
JOIN witness.change c ON c.transaction_id = t.xid
WHERE get_byte(t.data, 0) = ascii('C')
GROUP BY t.lsn
ORDER BY t.lsn;
