BEGIN;

{{body}}
COMMIT;
