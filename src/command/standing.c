#include "command/standing.h"

#include "history/undo/withdrawn.h"
#include "model/contract_storage.h"
#include "publish/readers.h"

static bool has_settings(const VvColumn *column) {
    return column->type_is_declared || column->format != NULL || column->required ||
           column->aliases->len > 0 || column->on_change != VV_AS_TABLE;
}

/* Without the model file, the columns that it once listed are known by their settings. */
static VvTable *with_listed_columns(const VvTable *applied, const VvTable *wanted) {
    VvTable *listed = vv_table_copy(applied);
    for (guint i = listed->columns->len; i-- > 0;) {
        const VvColumn *column = listed->columns->pdata[i];
        if (!has_settings(column) &&
            (wanted == NULL || vv_table_column(wanted, column->name) == NULL)) {
            g_ptr_array_remove_index(listed->columns, i);
        }
    }
    return listed;
}

static VvTable *list_columns(const VvSession *session, const VvTable *applied, VvOccasion occasion,
                             VarveError *error) {
    const VvTable *wanted = vv_model_table(session->wanted, applied->name);
    g_autoptr(VvTable) listed = wanted != NULL && occasion != VV_FOR_UNDO
                                    ? vv_table_copy(wanted)
                                    : with_listed_columns(applied, wanted);
    g_autoptr(VvModel) merged = occasion == VV_FOR_UNDO
                                    ? NULL
                                    : vv_contracts_merge(session->applied, session->wanted, error);
    const VvModel *contracts = occasion == VV_FOR_UNDO ? session->applied : merged;
    /* Against the applied table, a rename onto a withdrawn column would count as a merge. */
    return contracts != NULL && vv_table_extend(listed, NULL, contracts, error)
               ? g_steal_pointer(&listed)
               : NULL;
}

static VvOk shed(const VvSession *session, VvTable *table, const VvLog *log, VvOccasion occasion,
                 VarveError *error) {
    guint marked = 0;
    g_autoptr(VvTable) listed = vv_withdrawn_mark(session->engine, table, log, &marked, error)
                                    ? list_columns(session, table, occasion, error)
                                    : NULL;
    if (listed == NULL) {
        return false;
    }
    g_autoptr(GPtrArray) read =
        marked == 0 ? g_ptr_array_new()
                    : vv_readers_find_needed(session->engine, table, session->applied,
                                             session->wanted, error);
    if (read != NULL) {
        vv_withdrawn_shed(table, log, &(VvShedding){listed, read, occasion == VV_FOR_DELIVERY});
    }
    return read != NULL;
}

static bool has_say_before(const VvLog *log, int64_t load) {
    bool has = false;
    for (guint i = 0; i < log->entries->len && vv_log_entry(log, i)->load < load; i++) {
        has |= vv_entry_has_say(vv_log_entry(log, i));
    }
    return has;
}

VvTable *vv_standing_table(const VvSession *session, const VvTable *applied, VvOccasion occasion,
                           int64_t leaving, VvStanding *standing, VarveError *error) {
    /* The undo's number goes into the definition, so it must not be a guess. */
    g_autoptr(VvLog) log = leaving == 0 || vv_engine_take_turn(session->engine, error)
                               ? vv_log_read(session->engine, applied->name, error)
                               : NULL;
    if (log == NULL) {
        return NULL;
    }
    vv_log_foresee_undo(log, leaving);
    const bool has_withdrawn = vv_log_last_undo(log) != 0;
    if (standing != NULL) {
        *standing = (VvStanding){has_withdrawn && vv_log_latest_standing(log) == NULL,
                                 leaving != 0 && !has_say_before(log, leaving)};
    }
    g_autoptr(VvTable) table = vv_table_copy(applied);
    return !has_withdrawn || shed(session, table, log, occasion, error) ? g_steal_pointer(&table)
                                                                        : NULL;
}
