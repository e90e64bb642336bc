/* Makes {"x":1.0} and {"x":1} one value in the columns that have stored numbers as written. Newer
 * ones need nothing here: the reader gives them only the shortest spelling. */
#include "engine/embedded.h"
#include "history/load/state.h"
#include "history/store/store.h"

/* Printed SQL stores what its stage has, and logs no roles. */
static bool has_printed_load(const VvLog *log) {
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->roles == NULL && vv_entry_has_say(entry) && !vv_entry_is(entry, "import")) {
            return true;
        }
    }
    return false;
}

static bool keeps_spellings(const VvLoad *load, const VvColumn *column) {
    const VvTable *table = load->table;
    return column->stored != NULL && column->type.kind == VARVE_JSON &&
           (!column->unifies_numbers || has_printed_load(load->log)) && column->since_load != 0 &&
           !vv_table_is_key(table, column) && vv_table_on_change(table, column) != VV_ON_IGNORE;
}

/* A query of the embedded engine for the texts of the work table `spellings`. */
static char *gather_texts(const VvSql *sql) {
    VvEngine *embedded = vv_engine_embedded(sql->engine, sql->error);
    if (embedded == NULL || embedded == sql->engine) {
        return embedded != NULL ? vv_sql_render(sql, SQL(respell, texts)) : NULL;
    }
    g_autoptr(VarveRows) rows = vv_sql_stream(sql, SQL(respell, texts));
    return rows != NULL && vv_cells_fill(embedded, rows, sql->error)
               ? vv_sql_render(&(VvSql){embedded, sql->scope, sql->error},
                               SQL(respell, fetched_texts))
               : NULL;
}

static VvOk respell_column(const VvLoad *load, const VvColumn *column) {
    g_autoptr(VvScope) scope = vv_scope_new(load->sql.scope);
    const VvSql sql = {load->sql.engine, scope, load->sql.error};
    vv_scope_name(scope, "column", column->stored);
    int64_t count = 0;
    const bool is_made = vv_sql_make(&sql, SQL(respell, spellings), &count);
    if (!is_made || count == 0) {
        return is_made;
    }
    g_autofree char *texts = gather_texts(&sql);
    return texts != NULL &&
           vv_sql_bring(&sql, SQL(respell, alike, VV_SQL("texts", texts)), &count) &&
           (count == 0 ||
            (vv_sql_run(&sql, SQL(respell, adopt)) && vv_sql_run(&sql, SQL(respell, rehash))));
}

bool vv_load_may_respell(const VvLoad *load) {
    for (guint i = 0; i < load->table->columns->len; i++) {
        if (keeps_spellings(load, load->table->columns->pdata[i])) {
            return true;
        }
    }
    return false;
}

VvOk vv_load_respell(VvLoad *load) {
    for (guint i = 0; i < load->table->columns->len; i++) {
        const VvColumn *column = load->table->columns->pdata[i];
        if (keeps_spellings(load, column) && !respell_column(load, column)) {
            return false;
        }
    }
    return true;
}
