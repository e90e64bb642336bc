#include "engine/trino/transaction/reads.h"

#include <string.h>

#include "engine/trino/transaction/journal.h"
#include "engine/trino/transaction/statement.h"

enum { ATTEMPTS = 8 };

struct VvTxReads {
    char *instant;      /* as a literal of Trino has it */
    GHashTable *unborn; /* a set of the objects that the unfinished transaction made */
};

static VvOk read_unfinished(VvTxReads *reads, VvTrino *trino, const VvTrinoListing *listing,
                            VvTime *instant, VarveError *error) {
    VvTrinoId id;
    g_autofree char *marker =
        vv_sql_qualified(VV_TRINO_WORK, vv_trino_journal_unfinished(listing, &id));
    g_autoptr(VarveRows) since = vv_trino_fetch_template(
        trino, SQL(transaction, since, VV_SQL("object", marker)), NULL, error);
    g_autoptr(VarveRows) entries =
        since != NULL ? vv_trino_journal_read(trino, listing, &id, error) : NULL;
    if (entries == NULL || !varve_rows_next(since, error)) {
        return false;
    }
    *instant = vv_rows_int(since, 0);
    while (varve_rows_next(entries, error)) {
        const char *object = varve_rows_text(entries, VV_ENTRY_OBJECT, NULL);
        if (vv_rows_int(entries, VV_ENTRY_KIND) == VV_UNDO_CREATION) {
            g_hash_table_add(reads->unborn, g_strdup(object));
        } else if (vv_rows_int(entries, VV_ENTRY_KIND) == VV_UNDO_REMOVAL) {
            g_hash_table_remove(reads->unborn, object); /* an error is better than no rows */
        }
    }
    return true;
}

/* The instant is quiet if the listings before and after it both are. */
static VvOk find_instant(VvTxReads *reads, VvTrino *trino, VvTime *instant, VarveError *error) {
    for (int i = 0; i < 2; i++) {
        g_autoptr(VvTrinoListing) listing = vv_trino_list(trino, error);
        VvTrinoId id;
        if (listing == NULL || vv_trino_journal_unfinished(listing, &id) != NULL) {
            return listing != NULL && read_unfinished(reads, trino, listing, instant, error);
        }
        *instant = listing->now - 1000; /* Trino wants it in the past */
    }
    return true;
}

/* The journal's views go when their transaction ends, which may be while they are read. */
static VvOk find_instant_patiently(VvTxReads *reads, VvTrino *trino, VvTime *instant,
                                   VarveError *error) {
    for (int i = 1; !find_instant(reads, trino, instant, error); i++) {
        if (i == ATTEMPTS || strcmp(trino->failure, "TABLE_NOT_FOUND") != 0) {
            return false;
        }
        vv_error_clear(error);
        g_usleep((gulong)i * G_USEC_PER_SEC / 2);
    }
    return true;
}

static VvOk check_has_warehouse(const VvTxReads *reads, const VvTrino *trino, VarveError *error) {
    if (!g_hash_table_contains(reads->unborn, "\"varve_meta\"")) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE, "there is no warehouse in %s yet", trino->catalog);
    return vv_hint(error, "its first write has not finished; wait for it, or run it again");
}

VvTxReads *vv_tx_reads_new(VvTrino *trino, VarveError *error) {
    VvTxReads *reads = g_new0(VvTxReads, 1);
    reads->unborn = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VvTime instant = 0;
    if (!find_instant_patiently(reads, trino, &instant, error) ||
        !check_has_warehouse(reads, trino, error)) {
        vv_tx_reads_free(reads);
        return NULL;
    }
    reads->instant = g_strconcat(vv_time_full_text(instant).text, " UTC", NULL);
    return reads;
}

void vv_tx_reads_free(VvTxReads *reads) {
    g_free(reads->instant);
    g_hash_table_unref(reads->unborn);
    g_free(reads);
}

static char *table_at_instant(const char *schema, const char *name, void *context) {
    const VvTxReads *reads = context;
    bool is_stored = strcmp(schema, "varve_store") == 0 && !g_str_has_suffix(name, "_gate");
    if ((!is_stored && strcmp(schema, "varve_meta") != 0) || strchr(name, '$') != NULL) {
        return NULL;
    }
    g_autofree char *table = vv_sql_qualified(schema, name);
    const VvArgument object = VV_SQL("object", table);
    const VvStatement rows =
        g_hash_table_contains(reads->unborn, table)
            ? SQL(transaction, no_rows, object)
            : SQL(transaction, as_of, object, VV_TEXT("instant", reads->instant));
    VarveError error;
    char *sql = vv_template_render(vv_trino_dialect.name, rows, NULL, &error);
    g_assert(sql != NULL);
    return sql;
}

char *vv_tx_reads_rewrite(VvTxReads *reads, const char *sql) {
    return vv_tx_rename(sql, table_at_instant, reads);
}
