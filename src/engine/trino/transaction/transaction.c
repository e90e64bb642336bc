#include "engine/trino/transaction/transaction.h"

#include <string.h>

#include "base/text.h"
#include "engine/trino/transaction/journal.h"
#include "engine/trino/transaction/reads.h"
#include "engine/trino/transaction/writes.h"

struct VvConnection {
    VvTrino *trino;
    VvAccess access;
    double wait_seconds;
    char *source;
    VvTrinoJournal journal;
    VvTxWrites *writes; /* during a transaction that may write */
    VvTxReads *reads;   /* with VV_READ */
    VvTrinoId session;  /* for work tables made without the lock */
    bool has_work_schema;
};

static void unlock(VvTrinoTx *tx) {
    tx->trino->source = "varve";
    g_clear_pointer(&tx->writes, vv_tx_writes_free);
    g_clear_pointer(&tx->journal.lock, vv_trino_lock_release);
}

/* Takes the lock, and clears up after the last writer. */
static VvOk lock(VvTrinoTx *tx, double wait_seconds, VarveError *error) {
    VvTrinoJournal *journal = &tx->journal;
    g_autoptr(VvTrinoListing) listing = NULL;
    journal->id = vv_trino_id_new();
    journal->entries = 0;
    journal->lock = vv_trino_lock_take(tx->trino, &journal->id, wait_seconds, &listing, error);
    if (journal->lock == NULL) {
        return false;
    }
    tx->trino->source = tx->source;
    if (vv_trino_journal_has_leftovers(listing)) {
        vv_trino_listing_free(listing);
        listing = vv_trino_journal_recover(journal, error) ? vv_trino_list(tx->trino, error) : NULL;
    }
    if (listing == NULL) {
        unlock(tx);
        return vv_error_prefix(error, "cannot roll back an unfinished write");
    }
    journal->since = listing->now - 1000;
    return true;
}

/* A first write that is undone leaves not even varve_work. Trino refuses if that is in use. */
static void unlock_and_tidy(VvTrinoTx *tx) {
    unlock(tx);
    VarveError ignored;
    g_autoptr(VarveRows) found = vv_trino_fetch_template(
        tx->trino, SQL(transaction, find_schema, VV_TEXT("schema", "varve_meta")), NULL, &ignored);
    if (found != NULL && !varve_rows_next(found, &ignored)) {
        const VvStatement drop = SQL(transaction, drop_schema, VV_NAME("object", VV_TRINO_WORK));
        vv_ignore(vv_trino_run_template(tx->trino, drop, NULL, NULL, &ignored));
    }
}

/* Reading does not depend on this, so a living writer or a lack of rights is no error. */
static void recover_if_possible(VvTrinoTx *tx) {
    VarveError ignored;
    if (lock(tx, 0, &ignored)) {
        unlock_and_tidy(tx);
    }
}

static VvOk start_reading(VvTrinoTx *tx, VarveError *error) {
    g_autoptr(VvTrinoListing) listing = vv_trino_list(tx->trino, error);
    if (listing == NULL) {
        return false;
    }
    VvTrinoId id;
    if (vv_trino_journal_unfinished(listing, &id) != NULL) {
        recover_if_possible(tx);
    }
    tx->reads = vv_tx_reads_new(tx->trino, error);
    return tx->reads != NULL;
}

VvTrinoTx *vv_trino_tx_open(const VvEngineConfig *config, VarveError *error) {
    VvTrino *trino = vv_trino_open(config->location, config->monitor, error);
    if (trino == NULL) {
        return NULL;
    }
    VvTrinoTx *tx = g_new0(VvTrinoTx, 1);
    tx->trino = trino;
    tx->access = config->access;
    tx->wait_seconds = config->wait_seconds;
    tx->source = vv_trino_journal_source(trino);
    tx->journal = (VvTrinoJournal){.trino = trino, .monitor = config->monitor};
    tx->session = vv_trino_id_new();
    if (tx->access == VV_READ && !start_reading(tx, error)) {
        g_clear_pointer(&tx, vv_trino_tx_close);
    }
    return tx;
}

VvTrino *vv_trino_tx_client(const VvTrinoTx *tx) {
    return tx->trino;
}

static VvOk begin(VvTrinoTx *tx, VarveError *error) {
    if (!lock(tx, tx->wait_seconds, error)) {
        return false;
    }
    tx->writes = vv_tx_writes_new(&tx->journal);
    return true;
}

static VvOk commit(VvTrinoTx *tx, VarveError *error) {
    if (!vv_tx_writes_open_gates(tx->writes, error) ||
        !vv_trino_journal_commit(&tx->journal, error)) {
        return false;
    }
    VarveError ignored; /* the next writer sweeps too */
    vv_ignore(vv_trino_journal_sweep(&tx->journal, &ignored));
    unlock(tx);
    return true;
}

static VvOk roll_back(VvTrinoTx *tx, VarveError *error) {
    if (!vv_trino_lock_holds(tx->journal.lock, error)) {
        unlock(tx);
        recover_if_possible(tx);
        return false;
    }
    if (vv_trino_journal_recover(&tx->journal, error)) {
        unlock_and_tidy(tx);
        return true;
    }
    if (tx->journal.entries > 0) {
        vv_notify(tx->journal.monitor, VARVE_WARNING, "the next varve command finishes it",
                  "the rollback is unfinished: %s", error->message);
    }
    unlock(tx);
    return false;
}

VvOk vv_trino_tx_step(VvTrinoTx *tx, VvTransactionStep step, VarveError *error) {
    if (step == VV_BEGIN) {
        return tx->access == VV_READ || begin(tx, error);
    }
    if (tx->writes == NULL) {
        return true;
    }
    VvMonitor *monitor = g_steal_pointer(&tx->trino->monitor);
    bool done = step == VV_COMMIT ? commit(tx, error) : roll_back(tx, error);
    tx->trino->monitor = monitor;
    return done;
}

VvOk vv_trino_tx_reveal(VvTrinoTx *tx, VarveError *error) {
    /* A rehearsal's rows are never shown. */
    return tx->writes == NULL || tx->access == VV_REHEARSE ||
           vv_tx_writes_open_gates(tx->writes, error);
}

void vv_trino_tx_close(VvTrinoTx *tx) {
    VarveError ignored;
    vv_ignore(vv_trino_tx_step(tx, VV_ROLLBACK, &ignored));
    g_clear_pointer(&tx->reads, vv_tx_reads_free);
    vv_trino_close(tx->trino);
    g_free(tx->source);
    g_free(tx);
}

char *vv_trino_tx_work_table(VvTrinoTx *tx, const char *name) {
    bool is_locked = tx->writes != NULL;
    if (!is_locked && !tx->has_work_schema) {
        VarveError ignored; /* making the table will fail, and say why */
        tx->has_work_schema =
            vv_trino_run_template(tx->trino, SQL(transaction, create_work), NULL, NULL, &ignored);
    }
    g_autofree char *table = is_locked ? g_strconcat("work_", tx->journal.id.text, "_", name, NULL)
                                       : g_strconcat("read_", tx->session.text, "_", name, NULL);
    return vv_sql_qualified(VV_TRINO_WORK, table);
}

static bool only_reads(const VvTxStatement *statement) {
    return statement->verb == VV_TX_READ || statement->verb == VV_TX_DESCRIBE;
}

static char *as_read(VvTrinoTx *tx, const VvTxStatement *statement, const char *sql) {
    return tx->reads != NULL && statement->verb != VV_TX_DESCRIBE
               ? vv_tx_reads_rewrite(tx->reads, sql)
               : g_strdup(sql);
}

static bool refuse(const char *reason, const char *sql, VarveError *error) {
    g_autofree char *excerpt = vv_excerpt(sql, -1);
    vv_fail(error, VARVE_FAILURE, "%s, so it was not run: %s", reason, excerpt);
    return vv_hint(error, "this is a fault in varve; please report it");
}

static bool is_work(const VvTxStatement *statement) {
    return statement->name != NULL && strcmp(statement->schema, VV_TRINO_WORK) == 0;
}

VvOk vv_trino_tx_run(VvTrinoTx *tx, const char *sql, int64_t *affected, VarveError *error) {
    g_autoptr(VvTxStatement) statement = vv_tx_statement_read(sql);
    if (statement->verb == VV_TX_UNKNOWN) {
        return refuse("Trino could not undo this statement", sql, error);
    }
    if (!only_reads(statement) && !is_work(statement)) {
        return tx->writes != NULL ? vv_tx_writes_run(tx->writes, statement, sql, affected, error)
                                  : refuse("this statement needs a transaction", sql, error);
    }
    VvTrinoId id;
    if (tx->writes == NULL && statement->verb == VV_TX_DROP_TABLE &&
        vv_trino_id_in(statement->name, "work", &id)) {
        return true; /* swept with its transaction */
    }
    g_autofree char *text = as_read(tx, statement, sql);
    return (tx->writes == NULL || vv_trino_lock_holds(tx->journal.lock, error)) &&
           vv_trino_run(tx->trino, text, affected, error);
}

VarveRows *vv_trino_tx_fetch(VvTrinoTx *tx, const char *sql, VarveError *error) {
    g_autoptr(VvTxStatement) statement = vv_tx_statement_read(sql);
    if (!only_reads(statement)) {
        refuse("this statement is not a query", sql, error);
        return NULL;
    }
    g_autofree char *text = as_read(tx, statement, sql);
    return tx->writes == NULL || vv_trino_lock_holds(tx->journal.lock, error)
               ? vv_trino_fetch(tx->trino, text, error)
               : NULL;
}

VarveRows *vv_trino_tx_fetch_untrusted(VvTrinoTx *tx, const char *sql, VarveError *error) {
    g_autoptr(VvTxStatement) statement = vv_tx_statement_read(sql);
    g_autofree char *text =
        statement->verb == VV_TX_READ ? as_read(tx, statement, sql) : g_strdup(sql);
    return vv_trino_fetch_untrusted(tx->trino, text, error);
}
