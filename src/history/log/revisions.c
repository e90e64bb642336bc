#include "history/log/revisions.h"

#include "model/document.h"

static void clear_revision(gpointer revision) {
    vv_table_free(((VvRevision *)revision)->table);
}

GArray *vv_revisions_read(VvEngine *engine, const char *table_name, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_text(scope, "table_name", table_name);
    g_autoptr(VarveRows) rows =
        vv_sql_stream(&(VvSql){engine, scope, error}, SQL(catalogue, revisions));
    g_autoptr(GArray) revisions = g_array_new(FALSE, FALSE, sizeof(VvRevision));
    g_array_set_clear_func(revisions, clear_revision);
    while (rows != NULL && varve_rows_next(rows, error)) {
        const VvRevision revision = {vv_rows_time(rows, 0),
                                     vv_table_decode(varve_rows_text(rows, 1, NULL), error)};
        if (revision.table == NULL) {
            return NULL;
        }
        g_array_append_val(revisions, revision);
    }
    return error->status == VARVE_OK ? g_steal_pointer(&revisions) : NULL;
}

guint vv_revisions_find(const GArray *revisions, const VvLogEntry *entry) {
    guint place = 0;
    while (place + 1 < revisions->len &&
           g_array_index(revisions, VvRevision, place + 1).applied_at <= entry->loaded_at) {
        place++;
    }
    return place;
}

const VvTable *vv_revision_table(const GArray *revisions, guint place) {
    return g_array_index(revisions, VvRevision, place).table;
}

bool vv_revisions_left_untracked(const GArray *revisions, const VvLogEntry *entry,
                                 const VvColumn *column) {
    for (guint i = vv_revisions_find(revisions, entry); i < revisions->len; i++) {
        const VvTable *table = vv_revision_table(revisions, i);
        const VvColumn *then = vv_columns_find_number(table->columns, column->number);
        if (then != NULL && then->since_load == column->since_load &&
            vv_table_on_change(table, then) != VV_ON_VERSION) {
            return true;
        }
    }
    return false;
}
