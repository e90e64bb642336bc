#include "history/log/log.h"
#include "model/document/document.h"

typedef struct {
    VvTime applied_at;
    VvTable *table;
} Revision;

static void clear_revision(gpointer revision) {
    vv_table_free(((Revision *)revision)->table);
}

GArray *vv_revisions_read(VvEngine *engine, const char *table_name, VarveError *error) {
    g_autoptr(VarveRows) rows = vv_sql_stream(
        &(VvSql){engine, NULL, error}, SQL(log, revisions, VV_TEXT("table_name", table_name)));
    g_autoptr(GArray) revisions = g_array_new(FALSE, FALSE, sizeof(Revision));
    g_array_set_clear_func(revisions, clear_revision);
    while (vv_rows_next(rows, error)) {
        const Revision revision = {vv_rows_time(rows, 0),
                                   vv_table_decode(varve_rows_text(rows, 1, NULL), error)};
        if (revision.table == NULL) {
            return NULL;
        }
        g_array_append_val(revisions, revision);
    }
    return vv_rows_ok(rows) ? g_steal_pointer(&revisions) : NULL;
}

guint vv_revisions_find(const GArray *revisions, const VvLogEntry *entry) {
    guint place = 0;
    while (place + 1 < revisions->len &&
           g_array_index(revisions, Revision, place + 1).applied_at <= entry->loaded_at) {
        place++;
    }
    return place;
}

const VvTable *vv_revision_table(const GArray *revisions, guint place) {
    return g_array_index(revisions, Revision, place).table;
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
