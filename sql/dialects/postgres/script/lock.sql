-- One writer at a time, be it this procedure or varve. Readers do not wait.
IF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE EXCEPTION 'call the procedure in READ COMMITTED, so that it sees the load that it waited for';
END IF;
PERFORM pg_advisory_xact_lock({{#lock}}{{>engine/lock_key}}{{/lock}});
