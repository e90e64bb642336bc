/* The definition of the table that a load works with. */
#include "base/text.h"
#include "command/adopt.h"
#include "command/load/request.h"
#include "model/contract_storage.h"
#include "model/difference.h"

static bool refuse_change(const Varve *varve, const VvTable *table, const VvChange *change,
                          VarveError *error) {
    bool has_column = change->column != NULL;
    vv_fail(error, VARVE_USAGE, "%s differs from the warehouse in table %s%s%s: %s",
            varve->model_path, table->name, has_column ? ", column " : "",
            has_column ? change->column : "", change->what);
    if (change->kind == VV_IMPOSSIBLE) {
        return vv_hint(error, "%s", change->why);
    }
    return vv_hint(error, "see the plan with `varve apply --dry-run`, then run `varve apply`");
}

static VvTable *with_additions(const Varve *varve, const VvModel *contracts, const VvTable *applied,
                               const VvTable *wanted, VarveError *error) {
    g_autoptr(GPtrArray) changes = vv_changes_new();
    g_autoptr(VvTable) table =
        vv_reconcile_under_contracts(contracts, applied, wanted, changes, error);
    for (guint i = 0; table != NULL && i < changes->len; i++) {
        const VvChange *change = changes->pdata[i];
        if (change->kind != VV_ADDITION) {
            refuse_change(varve, table, change, error);
            return NULL;
        }
    }
    return g_steal_pointer(&table);
}

static GPtrArray *split_key(const char *list, VarveError *error) {
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_autoptr(GPtrArray) key = vv_strings_new();
    for (char **name = names; *name != NULL; name++) {
        if (*g_strstrip(*name) == '\0' || vv_names_find(key, *name) >= 0) {
            vv_fail(error, VARVE_USAGE, "--key %s has an empty or repeated name", list);
            vv_hint(error, "list each key column once, as in --key region,id");
            return NULL;
        }
        g_ptr_array_add(key, g_strdup(*name));
    }
    return g_steal_pointer(&key);
}

static bool has_key(const VvTable *table, const GPtrArray *key) {
    for (guint i = 0; i < key->len; i++) {
        const VvColumn *column = vv_table_column(table, key->pdata[i]);
        if (column != NULL ? !vv_table_is_key(table, column)
                           : vv_names_find(table->key, key->pdata[i]) < 0) {
            return false;
        }
    }
    bool entity_is_implied =
        table->entity_column != NULL && vv_names_find(key, table->entity_column) < 0;
    return key->len + entity_is_implied == table->key->len;
}

static VvOk take_key(VvTable *table, const char *list, VarveError *error) {
    g_autoptr(GPtrArray) key = split_key(list, error);
    if (key == NULL) {
        return false;
    }
    if (table->key_kind != VV_KEY_GIVEN && !vv_table_has_past(table)) {
        g_ptr_array_unref(table->key);
        table->key = g_steal_pointer(&key);
        table->key_kind = VV_KEY_GIVEN;
        return true;
    }
    if (has_key(table, key)) {
        return true;
    }
    g_autofree char *own = table->key_kind == VV_KEY_ALL_COLUMNS ? g_strdup("all its columns")
                                                                 : vv_join(table->key, ",");
    vv_fail(error, VARVE_USAGE, "the key of %s is %s, not %s", table->name, own, list);
    return vv_hint(error, "leave --key out; a history with another key needs a new table");
}

static VvMode remembered_mode(VvOptions options) {
    return g_strcmp0(vv_option(options, "mode"), "delta") == 0 ? VV_DELTA : VV_FULL;
}

static VvTable *undescribed_table(const char *name, VvOptions options) {
    VvTable *table = vv_table_new(name);
    table->settings.mode = remembered_mode(options);
    return table;
}

static VvTable *defined_table(const Varve *varve, const VvModel *applied, const VvTable *stored,
                              const char *name, VvOptions options, VarveError *error) {
    g_autoptr(VvModel) contracts = vv_contracts_merge(applied, varve->wanted, error);
    if (contracts == NULL) {
        return NULL;
    }
    const VvTable *wanted = vv_model_table(varve->wanted, name);
    if (wanted != NULL || (stored != NULL && vv_contracts_need(contracts, name))) {
        return with_additions(varve, contracts, stored, wanted != NULL ? wanted : stored, error);
    }
    g_autoptr(VvTable) table =
        stored != NULL ? vv_table_copy(stored) : undescribed_table(name, options);
    return vv_table_extend(table, stored, contracts, error) ? g_steal_pointer(&table) : NULL;
}

/* The applied table, less what withdrawn loads brought, the one that is being replaced too. */
static VvTable *stored_table(const Varve *varve, const VvSession *session, const VvTable *applied,
                             VvOccasion occasion, VvOptions options, VarveError *error) {
    int64_t replaced = 0;
    VvStanding standing = {0};
    VvTable *table = vv_option_load(options, "replaces", &replaced, error)
                         ? vv_standing_table(session, applied, occasion, replaced, &standing, error)
                         : NULL;
    const bool sets_mode = (standing.is_bare && vv_option(options, "key") != NULL) ||
                           (standing.loses_first && vv_option(options, "mode") != NULL);
    /* Any other mode can only have come from a model. */
    if (table != NULL && sets_mode && vv_model_table(varve->wanted, table->name) == NULL &&
        (table->settings.mode == VV_FULL || table->settings.mode == VV_DELTA)) {
        table->settings.mode = remembered_mode(options);
    }
    return table;
}

VvTable *vv_load_table(const Varve *varve, const VvSession *session, const char *name,
                       VvOccasion occasion, VvOptions options, VarveError *error) {
    const VvModel *model = session->applied;
    const VvTable *applied = vv_model_table(model, name);
    g_autoptr(VvTable) stored =
        applied != NULL ? stored_table(varve, session, applied, occasion, options, error) : NULL;
    if (applied != NULL && stored == NULL) {
        return NULL;
    }
    g_autoptr(VvTable) table = defined_table(varve, model, stored, name, options, error);
    const char *key = vv_option(options, "key");
    if (table == NULL || !vv_model_check_table_name(model, table, error) ||
        (key != NULL && !take_key(table, key, error))) {
        return NULL;
    }
    return g_steal_pointer(&table);
}

static VvOk check_overwrite(const Varve *varve, const VvTable *table, VvOptions options,
                            VarveError *error) {
    const VvTable *wanted = vv_model_table(varve->wanted, table->name);
    if ((wanted != NULL && wanted->settings.mode == VV_OVERWRITE) ||
        vv_option_is_on(options, "yes") || vv_option_is_on(options, "dry-run")) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "an overwrite deletes the history of %s and cannot be undone",
            table->name);
    return vv_hint(error, "pass --yes to go ahead, or use --mode reload, which keeps the history");
}

static VvOk check_entity(const VvTable *table, VvOptions options, VarveError *error) {
    if (vv_option(options, "entity") == NULL || table->entity_column != NULL) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "--entity needs a column to fill, and %s has none", table->name);
    return vv_hint(error, "set entity_column for the table in varve.yml");
}

static VvOk check_replacement(VvOptions options, VarveError *error) {
    if (vv_option(options, "replaces") == NULL || vv_option(options, "at") == NULL) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "--replaces loads at the time of the load that it replaces");
    return vv_hint(error, "leave --at out; for another time, undo the load and load again");
}

VvOk vv_load_table_check(const Varve *varve, const VvTable *table, const VvSettings *settings,
                         VvOptions options, VarveError *error) {
    return vv_table_check(table, settings, error) && check_entity(table, options, error) &&
           check_replacement(options, error) &&
           (settings->mode != VV_OVERWRITE || check_overwrite(varve, table, options, error));
}
