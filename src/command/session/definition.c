/* The definition of a table that a write works with: what stands of the applied one, and what the
 * model file, the contracts and the options add to it. */
#include "base/text.h"
#include "command/session/session.h"
#include "history/undo/undo.h"
#include "model/contract/contract.h"
#include "model/difference/difference.h"
#include "publish/views/views.h"

typedef struct {
    bool is_bare;     /* the table has had loads, and none stands */
    bool loses_first; /* no standing load is older than the one that is leaving */
} Standing;

static bool has_settings(const VvColumn *column) {
    return column->type_is_declared || column->format != NULL || column->required ||
           column->aliases->len > 0 || column->on_change != VV_AS_TABLE || column->from != NULL ||
           column->nulls != NULL || column->retired;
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

static bool is_followed(const VvSession *session, const VvTable *applied) {
    const VvDatabaseSource *source =
        applied->brought_by != NULL ? vv_model_source(session->applied, applied->brought_by) : NULL;
    return source != NULL && source->follows_log;
}

static VvTable *standing_table(const VvSession *session, const VvTable *applied,
                               VvOccasion occasion, int64_t leaving, Standing *standing,
                               VarveError *error) {
    /* Each round of a capture asks for all its tables, though it loads few. */
    const bool is_brief = leaving == 0 && is_followed(session, applied);
    bool has_undo = true;
    if (is_brief && !vv_log_has_undo(session->engine, applied->name, &has_undo, error)) {
        return NULL;
    }
    if (!has_undo) {
        *standing = (Standing){0};
        return vv_table_copy(applied);
    }
    /* The undo's number goes into the definition, so it must not be a guess. */
    g_autoptr(VvLog) log = leaving == 0 || vv_engine_take_turn(session->engine, error)
                               ? vv_log_read_as(session->engine, applied->name, is_brief, error)
                               : NULL;
    if (log == NULL) {
        return NULL;
    }
    vv_log_foresee_undo(log, leaving);
    const bool has_withdrawn = vv_log_last_undo(log) != 0;
    *standing = (Standing){has_withdrawn && vv_log_latest_standing(log) == NULL,
                           leaving != 0 && !has_say_before(log, leaving)};
    g_autoptr(VvTable) table = vv_table_copy(applied);
    return !has_withdrawn || shed(session, table, log, occasion, error) ? g_steal_pointer(&table)
                                                                        : NULL;
}

VvTable *vv_session_standing_table(const VvSession *session, const VvTable *applied,
                                   VvOccasion occasion, int64_t leaving, VarveError *error) {
    return standing_table(session, applied, occasion, leaving, &(Standing){0}, error);
}

VvTable *vv_reconcile_under_contracts(const VvModel *contracts, const VvTable *applied,
                                      const VvTable *wanted, GPtrArray *changes,
                                      VarveError *error) {
    g_autoptr(VvTable) extended = vv_table_copy(wanted);
    return vv_table_extend(extended, applied, contracts, error)
               ? vv_table_reconcile(applied, extended, changes)
               : NULL;
}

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

GPtrArray *vv_key_split(const char *list, VarveError *error) {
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
    g_autoptr(GPtrArray) key = vv_key_split(list, error);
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
    g_autofree char *name = vv_shell_word(table->name);
    g_autofree char *word = vv_shell_word(list);
    return vv_hint(error, "leave --key out, or change the key with `varve rebuild %s --key %s`",
                   name, word);
}

static VvMode remembered_mode(VvOptions options) {
    const VvMode mode = (VvMode)vv_option_choice(options, VV_OPT_MODE, VV_FULL);
    return mode == VV_DELTA || mode == VV_APPEND || mode == VV_WINDOW ? mode : VV_FULL;
}

static void remember_mode(VvTable *table, VvOptions options) {
    table->settings.mode = remembered_mode(options);
    g_free(table->settings.window);
    table->settings.window = g_strdup(vv_option_text(options, VV_OPT_WINDOW));
}

static VvTable *undescribed_table(const char *name, VvOptions options) {
    VvTable *table = vv_table_new(name);
    remember_mode(table, options);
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
static VvTable *stored_table(const VvSession *session, const VvTable *applied, VvOccasion occasion,
                             VvOptions options, VarveError *error) {
    const int64_t replaced = vv_option_integer(options, VV_OPT_REPLACES, 0);
    Standing standing = {0};
    VvTable *table = standing_table(session, applied, occasion, replaced, &standing, error);
    const bool sets_mode = (standing.is_bare && vv_option_is_given(options, VV_OPT_KEY)) ||
                           (standing.loses_first && vv_option_is_given(options, VV_OPT_MODE));
    /* Any other mode has come from a model, or has left rows that share their keys. */
    if (table != NULL && sets_mode && vv_model_table(session->wanted, table->name) == NULL &&
        (table->settings.mode == VV_FULL || table->settings.mode == VV_DELTA ||
         table->settings.mode == VV_WINDOW)) {
        remember_mode(table, options);
    }
    return table;
}

VvTable *vv_session_next_table(const VvSession *session, const char *name, VvOccasion occasion,
                               VvOptions options, VarveError *error) {
    const VvModel *model = session->applied;
    const VvTable *applied = vv_model_table(model, name);
    g_autoptr(VvTable) stored =
        applied != NULL ? stored_table(session, applied, occasion, options, error) : NULL;
    if (applied != NULL && stored == NULL) {
        return NULL;
    }
    g_autoptr(VvTable) table = defined_table(session->varve, model, stored, name, options, error);
    const char *key = vv_option_text(options, VV_OPT_KEY);
    if (table == NULL || !vv_model_check_table_name(model, table, error) ||
        (occasion == VV_FOR_DELIVERY && !vv_table_refuse_derived(table, "delivery", error)) ||
        (key != NULL && !take_key(table, key, error))) {
        return NULL;
    }
    return g_steal_pointer(&table);
}

VvOk vv_table_refuse_derived(const VvTable *table, const char *deed, VarveError *error) {
    if (table->derived == NULL) {
        return true;
    }
    g_autofree char *name = vv_shell_word(table->name);
    vv_fail(error, VARVE_REFUSED, "%s is derived from a query, and takes no %s", table->name, deed);
    return vv_hint(
        error, "change the tables that it reads; `varve sync %s` then brings it up to date", name);
}

VvOk vv_table_need_source(const VvTable *table, VarveError *error) {
    if (table->source.query != NULL) {
        return true;
    }
    if (table->source.files != NULL || table->brought_by != NULL) {
        vv_fail(error, VARVE_USAGE, "no FILE is given, and %s has no query of its own",
                table->name);
        return vv_hint(error, "`varve sync %s` loads what is new in its source", table->name);
    }
    vv_fail(error, VARVE_USAGE, "no FILE is given, and %s has no source", table->name);
    return vv_hint(error, "name a file, or - for standard input, or set the table's `source` "
                          "in varve.yml");
}
