#include "history/log/log.h"
#include "history/migrate/migrate.h"

/* What format 2 added to the log, as catalogue/create_loads has it. */
static const struct {
    const char *name, *type;
} ADDED[] = {{"versions", "BIGINT"},
             {"roles", "VARCHAR"},
             {"inferences", "VARCHAR"},
             {"parts", "VARCHAR"},
             {"named_at", "TIMESTAMP(6)"}};

VvOk vv_upgrade_layout(VvEngine *engine, VarveError *error) {
    const VvSql sql = {engine, NULL, error};
    for (size_t i = 0; i < G_N_ELEMENTS(ADDED); i++) {
        if (!vv_sql_run(&sql,
                        SQL(upgrade, add_to_loads, VV_NAME("column", ADDED[i].name),
                            VV_TEXT("label", ADDED[i].name), VV_SQL("type", ADDED[i].type)))) {
            return false;
        }
    }
    return vv_sql_run(&sql, SQL(upgrade, set_format, VV_INT("format_version", VV_FORMAT)));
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
        if (inferences != NULL &&
            !vv_sql_run(sql, SQL(upgrade, set_inferences, VV_INT("load", entry->load),
                                 VV_TEXT("inferences", inferences)))) {
            return false;
        }
    }
    return true;
}

static VvOk upgrade_table(VvEngine *engine, const VvTable *table, VarveError *error) {
    g_autoptr(GArray) revisions = vv_revisions_read(engine, table->name, error);
    g_autoptr(VvLog) log = revisions != NULL ? vv_log_read(engine, table->name, error) : NULL;
    return log != NULL && recover_inferences(&(VvSql){engine, NULL, error}, log, revisions);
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
