/* Chooses the table and the dialect whose SQL is printed. */
#include "base/text.h"
#include "command/describe/describe.h"
#include "command/sql/sql.h"
#include "history/store/store.h"
#include "model/difference/difference.h"
#include "model/settings/settings.h"
#include "publish/lag/lag.h"

enum { SETUP, LOAD, BOTH }; /* the choices of VV_OPT_PART, and its absence */

/* Whether the model file says more than the key: it lists a column that holds values. */
static bool lists_columns(const VvTable *table) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && !vv_table_is_key(table, column)) {
            return true;
        }
    }
    return false;
}

static VvTable *from_model_file(Varve *varve, const VvTable *wanted, VarveError *error) {
    g_autoptr(GPtrArray) changes = vv_changes_new();
    g_autoptr(VvTable) table = vv_table_reconcile(NULL, wanted, changes);
    if (!vv_storage_exists(table) || !lists_columns(table)) {
        vv_fail(error, VARVE_USAGE, "table %s has had no load, and %s does not give its %s",
                table->name, varve->model_path, vv_storage_exists(table) ? "columns" : "key");
        vv_hint(error, "list its key and all its columns there, or load one extract first");
        return NULL;
    }
    vv_notify(&varve->monitor, VARVE_NOTE, NULL,
              "%s is not in the warehouse, so it has just the columns that %s lists", table->name,
              varve->model_path);
    return g_steal_pointer(&table);
}

static VvTable *from_warehouse(const VvTable *applied, const VvTable *wanted, VarveError *error) {
    g_autoptr(GPtrArray) changes = vv_changes_new();
    if (wanted != NULL) {
        vv_table_free(vv_table_reconcile(applied, wanted, changes));
    }
    if (changes->len > 0) {
        const VvChange *change = changes->pdata[0];
        vv_fail(error, VARVE_USAGE, "table %s: the model file differs from the warehouse (%s)",
                applied->name, change->what);
        vv_hint(error, "run `varve apply` first");
        return NULL;
    }
    return vv_table_copy(applied);
}

/* The SQL is for views that have all of the table's columns. */
static VvOk warn_of_lags(const VvSession *session, const VvTable *table, VarveError *error) {
    g_autoptr(GArray) lags = vv_lags_read(session->engine, error);
    for (guint i = 0; lags != NULL && i < lags->len; i++) {
        const VvLag *lag = &g_array_index(lags, VvLag, i);
        if (lag->table != NULL && vv_name_equal(lag->table, table->name)) {
            vv_notify(
                &session->varve->monitor, VARVE_WARNING,
                "in this warehouse the setup fails until that view has caught up, and so does the "
                "load if it is persisted",
                "%s", lag->description);
        }
    }
    return lags != NULL;
}

static VvTable *find_table(Varve *varve, const char *name, VarveError *error) {
    const VvTable *wanted = vv_model_table(varve->wanted, name);
    const bool is_absent =
        !vv_location_is_url(varve->location) && !g_file_test(varve->location, G_FILE_TEST_EXISTS);
    if (wanted != NULL && is_absent) {
        return from_model_file(varve, wanted, error);
    }
    /* A rehearsal also opens a server's database that holds no warehouse yet. */
    const VvAccess access =
        wanted != NULL && vv_location_is_url(varve->location) ? VV_REHEARSE : VV_READ;
    g_autoptr(VvSession) session = vv_session_open(varve, access, error);
    if (session == NULL || (access == VV_REHEARSE && !vv_session_begin(session, error))) {
        return NULL;
    }
    const VvTable *applied = vv_model_table(session->applied, name);
    if (vv_storage_exists(applied)) {
        return warn_of_lags(session, applied, error) ? from_warehouse(applied, wanted, error)
                                                     : NULL;
    }
    if (wanted != NULL) {
        return from_model_file(varve, wanted, error);
    }
    if (vv_model_need_table(session->applied, name, error) != NULL) {
        vv_fail(error, VARVE_USAGE, "table %s has no key yet", name);
        vv_hint(error, "load one extract first");
    }
    return NULL;
}

char *vv_command_sql(Varve *varve, const char *name, VvOptions options, VarveError *error) {
    g_autoptr(VvTable) table = find_table(varve, name, error);
    g_autoptr(VvSettings) settings =
        table != NULL && vv_table_refuse_derived(table, "delivery from a script", error)
            ? vv_settings_override(&table->settings, options, error)
            : NULL;
    if (settings == NULL || !vv_table_check(table, settings, error)) {
        return NULL;
    }
    const int part = vv_option_choice(options, VV_OPT_PART, BOTH);
    const char *dialect = vv_option_text(options, VV_OPT_DIALECT);
    const VvScriptRequest request = {
        .table = table,
        .settings = settings,
        /* The location has a dialect, or find_table would have failed to open it. */
        .dialect = dialect != NULL ? dialect : vv_dialect_at(varve->location)->name,
        .with_setup = part != LOAD,
        .with_load = part != SETUP,
    };
    return vv_script_print(&request, &varve->monitor, error);
}
