/* The `references` that a cascade follows. Those from a source's catalog do not count: nobody has
 * decided that their rows are to go. */
#include "base/text.h"
#include "command/erase/subjects.h"
#include "history/erase/erase.h"

static bool leads_to(const VvTable *table, const VvReference *reference, const GPtrArray *targets) {
    return !vv_name_equal(reference->table, table->name) &&
           vv_names_find(targets, reference->table) >= 0;
}

/* The table's name, and those of the tables that refer to it, also through others. */
static GPtrArray *list_reached(const VvModel *wanted, const char *name) {
    GPtrArray *reached = vv_strings_new();
    vv_names_add(reached, name);
    for (guint before = 0; before < reached->len;) {
        before = reached->len;
        for (guint i = 0; i < wanted->tables->len; i++) {
            const VvTable *table = wanted->tables->pdata[i];
            for (guint j = 0; j < table->references->len; j++) {
                if (leads_to(table, table->references->pdata[j], reached)) {
                    vv_names_add(reached, table->name);
                }
            }
        }
    }
    return reached;
}

/* A misspelt name would leave rows behind in silence. */
static void warn_if_unknown(const VvSession *session, const VvTable *table,
                            const VvReference *reference) {
    if (vv_model_table(session->applied, reference->table) == NULL &&
        vv_model_table(session->wanted, reference->table) == NULL) {
        vv_notify(&session->varve->monitor, VARVE_WARNING,
                  "if the name is wrong, mend it in varve.yml, and run the erasure again",
                  "%s refers to %s, which is no table", table->name, reference->table);
    }
}

static GArray *list_referrers(const VvSession *session, const GPtrArray *reached) {
    GArray *referrers = g_array_new(FALSE, FALSE, sizeof(VvReferrer));
    for (guint i = 0; i < session->wanted->tables->len; i++) {
        const VvTable *table = session->wanted->tables->pdata[i];
        for (guint j = 0; j < table->references->len; j++) {
            const VvReference *reference = table->references->pdata[j];
            const VvReferrer referrer = {vv_model_table(session->applied, table->name),
                                         vv_model_table(session->applied, reference->table),
                                         reference->columns};
            warn_if_unknown(session, table, reference);
            if (leads_to(table, reference, reached)) {
                g_array_append_val(referrers, referrer);
            }
        }
    }
    return referrers;
}

GArray *vv_erase_list_referrers(VvSession *session, const char *name, VarveError *error) {
    g_autoptr(GPtrArray) reached = list_reached(session->wanted, name);
    if (reached->len == 1) {
        vv_fail(error, VARVE_USAGE, "--cascade: no table in varve.yml refers to %s", name);
        vv_hint(error,
                "give each that does `references: {%s: [COLUMN]}` there, or leave "
                "--cascade out",
                name);
        return NULL;
    }
    for (guint i = 1; i < reached->len; i++) {
        if (vv_model_table(session->applied, reached->pdata[i]) == NULL &&
            !vv_session_take_additions(session, reached->pdata[i], error)) {
            return NULL;
        }
    }
    return list_referrers(session, reached);
}
