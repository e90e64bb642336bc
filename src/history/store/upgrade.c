#include "history/store/upgrade.h"

#include "history/log/inferences.h"
#include "history/log/revisions.h"
#include "history/store/catalogue.h"

/* What format 2 added to the log, as sql/catalogue/create_loads.sql has it. */
static const struct {
    const char *name, *type;
} ADDED[] = {{"versions", "BIGINT"},
             {"roles", "VARCHAR"},
             {"inferences", "VARCHAR"},
             {"parts", "VARCHAR"},
             {"named_at", "TIMESTAMP(6)"}};

VvOk vv_upgrade_layout(VvEngine *engine, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {engine, scope, error};
    for (size_t i = 0; i < G_N_ELEMENTS(ADDED); i++) {
        vv_scope_name(scope, "column", ADDED[i].name);
        vv_scope_text(scope, "label", ADDED[i].name);
        vv_scope_sql(scope, "type", ADDED[i].type);
        if (!vv_sql_run(&sql, SQL(catalogue, upgrade_loads))) {
            return false;
        }
    }
    vv_scope_int(scope, "format_version", VV_FORMAT);
    return vv_sql_run(&sql, SQL(catalogue, upgrade_format));
}

/* Whether a load that still has a say came while `entry` stood. It may have proved the same. */
static bool was_built_on(const VvLog *log, const VvLogEntry *entry) {
    for (guint i = log->entries->len; i-- > 0 && vv_log_entry(log, i) != entry;) {
        const VvLogEntry *later = vv_log_entry(log, i);
        if (vv_entry_has_say(later) && (entry->undone_by == 0 || later->load < entry->undone_by)) {
            return true;
        }
    }
    return false;
}

/* Format 1 kept only the outcome, but the definitions before and after a load show what it
 * changed. */
static VvOk recover_inferences(const VvSql *sql, const VvLog *log, const GArray *revisions) {
    guint before = 0;
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        const guint after = vv_revisions_find(revisions, entry);
        if (!vv_entry_is_delivery(entry)) {
            continue;
        }
        g_autofree char *inferences =
            after == before || was_built_on(log, entry)
                ? NULL
                : vv_inferences_between(vv_revision_table(revisions, before),
                                        vv_revision_table(revisions, after));
        before = after;
        vv_scope_int(sql->scope, "load", entry->load);
        vv_scope_text(sql->scope, "inferences", inferences);
        if (inferences != NULL && !vv_sql_run(sql, SQL(catalogue, upgrade_inferences))) {
            return false;
        }
    }
    return true;
}

static VvOk upgrade_table(VvEngine *engine, const VvTable *table, VarveError *error) {
    g_autoptr(GArray) revisions = vv_revisions_read(engine, table->name, error);
    g_autoptr(VvLog) log = revisions != NULL ? vv_log_read(engine, table->name, error) : NULL;
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    return log != NULL && recover_inferences(&(VvSql){engine, scope, error}, log, revisions);
}

VvOk vv_upgrade(VvEngine *engine, VvModel *applied, VarveError *error) {
    if (applied->format == VV_FORMAT) {
        return true;
    }
    bool done = vv_upgrade_layout(engine, error);
    for (guint i = 0; done && i < applied->tables->len; i++) {
        done = upgrade_table(engine, applied->tables->pdata[i], error);
    }
    applied->format = VV_FORMAT;
    return done || vv_error_prefix(error, "cannot upgrade the warehouse to format %d", VV_FORMAT);
}
