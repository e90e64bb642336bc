/* Builds the table that would be applied, then compares it with the applied one by setting. */
#include "model/difference/difference.h"

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "model/settings/settings.h"

typedef struct {
    const VvTable *applied;
    VvTable *result;
    bool is_shaped;
    GPtrArray *changes;
} Reconciling;

static void free_change(void *data) {
    VvChange *change = data;
    g_free(change->column);
    g_free(change->what);
    g_free(change->why);
    g_free(change);
}

GPtrArray *vv_changes_new(void) {
    return g_ptr_array_new_with_free_func(free_change);
}

/* Takes `what`. */
static VvChange *add_change(GPtrArray *changes, VvChangeKind kind, const char *column, char *what) {
    VvChange *change = g_new0(VvChange, 1);
    change->kind = kind;
    change->column = g_strdup(column);
    change->what = what;
    g_ptr_array_add(changes, change);
    return change;
}

/* The catalogue does not keep the order of a mapping, so another order is no change. */
static bool is_reordered(const VvSetting *setting, const void *before, const void *after) {
    g_autoptr(VvNode) old = setting->kind->write(setting, before);
    g_autoptr(VvNode) new = setting->kind->write(setting, after);
    if (old == NULL || new == NULL || old->kind != VV_NODE_MAP || new->kind != VV_NODE_MAP) {
        return false;
    }
    g_autofree char *old_stored = vv_node_to_json(old);
    g_autofree char *new_stored = vv_node_to_json(new);
    return g_str_equal(old_stored, new_stored);
}

/* Its layout and comments are no change. It is too long to be quoted. */
static char *describe_query_change(const VvSetting *setting, const void *before,
                                   const void *after) {
    g_autoptr(VvNode) old = setting->kind->write(setting, before);
    g_autoptr(VvNode) new = setting->kind->write(setting, after);
    g_autofree char *old_tokens = old != NULL ? vv_sql_bare(old->text) : NULL;
    g_autofree char *new_tokens = new != NULL ? vv_sql_bare(new->text) : NULL;
    const char *which = old == NULL ? "a" : new == NULL ? "no" : "another";
    return g_strcmp0(old_tokens, new_tokens) != 0
               ? g_strdup_printf("%s: %s query", setting->name, which)
               : NULL;
}

/* "mode: full -> delta", or NULL if the setting is the same in both. */
static char *describe_change(const VvSetting *setting, const void *before, const void *after) {
    if (setting->kind->compares_as_sql) {
        return describe_query_change(setting, before, after);
    }
    g_autofree char *old = vv_setting_text(setting, before);
    g_autofree char *new = vv_setting_text(setting, after);
    const bool names_agree =
        setting->kind->compares_as_names && old != NULL && new != NULL &&vv_name_equal(old, new);
    if (g_strcmp0(old, new) == 0 || names_agree || is_reordered(setting, before, after)) {
        return NULL;
    }
    const char *unset = setting->kind->unset != NULL ? setting->kind->unset : "not set";
    return g_strdup_printf("%s: %s -> %s", setting->name, old != NULL ? old : unset,
                           new != NULL ? new : unset);
}

static bool is_fixed(const Reconciling *work, const VvSetting *setting, const void *before) {
    g_autofree char *old = vv_setting_text(setting, before);
    return setting->fixed_because != NULL && (old != NULL || !setting->may_be_set_late) &&
           (setting->is_freed_by_undo ? work->is_shaped : vv_table_has_past(work->applied));
}

static void compare_settings(const Reconciling *work, const VvSetting *settings, const void *before,
                             const void *after) {
    for (const VvSetting *setting = settings; setting->name != NULL; setting++) {
        char *what = describe_change(setting, before, after);
        if (what == NULL) {
            continue;
        }
        bool adds = !work->is_shaped || setting->describes_input ||
                    (setting->kind->only_adds != NULL && setting->kind->only_adds(before, after));
        VvChange *change =
            add_change(work->changes, adds ? VV_ADDITION : VV_NEEDS_APPLY, NULL, what);
        if (is_fixed(work, setting, before)) {
            change->kind = VV_IMPOSSIBLE;
            g_autofree char *name = vv_shell_word(work->applied->name);
            change->why = g_strdup_printf(
                "%s; keep %s as it was, or rewrite the history with `varve rebuild %s`",
                setting->fixed_because, setting->name, name);
        }
    }
}

/* Whether every name that reached `before` still reaches `after`. */
static bool keeps_aliases(const VvColumn *before, const VvColumn *after) {
    for (guint i = 0; i < before->aliases->len; i++) {
        if (!vv_column_answers_to(after, before->aliases->pdata[i])) {
            return false;
        }
    }
    return true;
}

static void compare_column(const Reconciling *work, const VvColumn *before, const VvColumn *after) {
    if (!g_str_equal(before->folded, after->folded)) {
        add_change(work->changes, VV_ADDITION, after->name,
                   g_strdup_printf("name: %s -> %s", before->name, after->name));
    }
    for (guint i = before->contract_names->len; i < after->contract_names->len; i++) {
        const char *name = after->contract_names->pdata[i];
        if (!vv_name_equal(name, after->name)) {
            add_change(work->changes, VV_ADDITION, after->name,
                       g_strdup_printf("also named %s", name));
        }
    }
    for (const VvSetting *setting = vv_column_settings; setting->name != NULL; setting++) {
        char *what = describe_change(setting, before, after);
        if (what != NULL) {
            bool adds = before->since_load == 0 || before->is_withdrawn ||
                        setting->describes_input ||
                        (g_str_equal(setting->name, "aliases") && keeps_aliases(before, after));
            add_change(work->changes, adds ? VV_ADDITION : VV_NEEDS_APPLY, after->name, what);
        }
    }
}

/* Gives `column` what only the applied model knows, and reports how the two differ. */
static void inherit(const Reconciling *work, const VvColumn *old, VvColumn *column) {
    /* The model may call a column by any name that a contract gives it. */
    bool is_other_contract_name = vv_names_find(column->contract_names, old->name) >= 0 &&
                                  vv_names_find(column->contract_names, column->name) >= 0 &&
                                  vv_names_find(column->aliases, old->name) < 0;
    if (g_str_equal(old->folded, column->folded) || is_other_contract_name) {
        vv_column_rename(column, old->name);
    }
    /* Declaring the type that a column has anyway is no change, unless it is text on a column
     * whose first delivery could still bring another. */
    bool could_be_inferred = old->since_load == 0 && old->type.kind == VARVE_TEXT;
    if (!column->type_is_declared ||
        (vv_type_equal(old->type, column->type) && !could_be_inferred)) {
        column->type = old->type;
        column->type_is_declared = old->type_is_declared;
    }
    g_free(column->stored);
    column->stored = g_strdup(old->stored);
    column->number = old->number;
    column->since_load = old->since_load;
    column->is_withdrawn = old->is_withdrawn;
    column->unifies_numbers = old->unifies_numbers && old->type.kind == column->type.kind;
    g_clear_pointer(&column->settled_format, g_free);
    if (g_strcmp0(old->format, column->format) == 0 && old->type.kind == column->type.kind) {
        column->settled_format = g_strdup(old->settled_format);
    }
    compare_column(work, old, column);
}

static void refuse_merge(const Reconciling *work, const VvColumn *old, const VvColumn *listed) {
    VvChange *change = add_change(work->changes, VV_IMPOSSIBLE, listed->name,
                                  g_strdup_printf("aliases: add %s", old->name));
    g_autofree char *name = vv_shell_word(work->applied->name);
    change->why = g_strdup_printf("that would merge two stored columns; remove the alias %s, or "
                                  "merge them with `varve rebuild %s`",
                                  old->name, name);
}

/* Maps each applied column to the wanted one that continues it. A name beats an alias. */
static GHashTable *match_columns(const Reconciling *work, const VvTable *wanted) {
    GHashTable *matches = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    for (int by_alias = 0; by_alias <= 1; by_alias++) {
        for (guint i = 0; i < work->applied->columns->len; i++) {
            VvColumn *old = work->applied->columns->pdata[i];
            VvColumn *listed =
                g_hash_table_contains(matches, old) ? NULL : vv_table_column(wanted, old->name);
            if (listed == NULL || (!by_alias && !g_str_equal(listed->folded, old->folded))) {
                continue;
            }
            if (g_hash_table_add(claimed, listed)) {
                g_hash_table_insert(matches, old, listed);
            } else {
                refuse_merge(work, old, listed);
            }
        }
    }
    return matches;
}

/* Applied columns keep their order, and new ones follow. */
static void merge_columns(const Reconciling *work, const VvTable *wanted) {
    g_autoptr(GHashTable) matches = match_columns(work, wanted);
    g_autoptr(GHashTable) continued = g_hash_table_new(NULL, NULL);
    VvTable *result = work->result;
    g_ptr_array_set_size(result->columns, 0);
    for (guint i = 0; i < work->applied->columns->len; i++) {
        const VvColumn *old = work->applied->columns->pdata[i];
        VvColumn *listed = g_hash_table_lookup(matches, old);
        if (listed != NULL) {
            g_hash_table_add(continued, listed);
            g_ptr_array_add(result->columns, vv_column_copy(listed));
        } else {
            vv_table_add_column(result, old->name);
        }
        inherit(work, old, result->columns->pdata[i]);
    }
    for (guint i = 0; i < wanted->columns->len; i++) {
        const VvColumn *listed = wanted->columns->pdata[i];
        if (!g_hash_table_contains(continued, listed)) {
            VvColumn *column = vv_column_copy(listed);
            vv_column_unstore(column);
            g_ptr_array_add(result->columns, column);
        }
    }
}

static void keep_applied_key(const Reconciling *work) {
    const VvTable *applied = work->applied;
    bool follows_required = applied->key_kind == VV_KEY_REQUIRED && !vv_table_has_past(applied);
    if (work->result->key->len == 0 && !follows_required) {
        g_ptr_array_unref(work->result->key);
        work->result->key = vv_strings_copy(applied->key);
        work->result->key_kind = applied->key_kind;
    }
}

/* A column that steered past loads gets storage when a delivery brings it as data, not before:
 * the next load may name it by flag again. */
static void settle_result(const Reconciling *work) {
    VvTable *result = work->result;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(gint));
    for (gint i = (gint)work->applied->columns->len - 1; i >= 0; i--) {
        const VvColumn *column = result->columns->pdata[i];
        if (column->stored == NULL && column->on_change == VV_AS_TABLE &&
            !vv_table_is_key(result, column) &&
            !vv_column_answers_to(column, result->entity_column)) {
            g_ptr_array_add(waiting, g_ptr_array_steal_index(result->columns, (guint)i));
            g_array_append_val(places, i);
        }
    }
    vv_table_settle(result, &result->settings, false);
    for (guint i = waiting->len; i-- > 0;) {
        g_ptr_array_insert(result->columns, g_array_index(places, gint, i), waiting->pdata[i]);
    }
}

static void compare_tables(const Reconciling *work) {
    VvTable *result = work->result;
    g_autoptr(VvTable) before = vv_table_copy(work->applied);
    vv_table_respell(before, result);
    for (guint i = before->columns->len; i < result->columns->len; i++) {
        const VvColumn *column = result->columns->pdata[i];
        add_change(work->changes, VV_ADDITION, column->name, g_strdup("new column"));
    }
    if (before->key_kind == VV_KEY_ALL_COLUMNS && result->key_kind == VV_KEY_ALL_COLUMNS) {
        /* Such a key grows with the table. */
        g_ptr_array_unref(before->key);
        before->key = vv_strings_copy(result->key);
    }
    g_autofree char *other_key =
        describe_change(vv_setting_find(vv_table_settings, "key"), before, result);
    if (other_key == NULL && before->key_kind == VV_KEY_REQUIRED) {
        result->key_kind = VV_KEY_REQUIRED;
    } else if (other_key == NULL && vv_table_is_keyless(before) && !vv_table_is_keyless(result)) {
        add_change(work->changes, VV_NEEDS_APPLY, NULL,
                   g_strdup(before->key_kind == VV_KEY_ALL_COLUMNS
                                ? "key: all columns -> the present columns only"
                                : "key: none -> the columns that stood in for one"));
    }
    if (vv_table_appends(before) && !vv_table_appends(result) && vv_table_has_past(before)) {
        g_autofree char *name = vv_shell_word(before->name);
        add_change(work->changes, VV_IMPOSSIBLE, NULL,
                   g_strdup("rows: appended -> one for each key"))
            ->why = g_strdup_printf("appended rows may share a key; keep `mode: append`, or "
                                    "rewrite the history with `varve rebuild %s`",
                                    name);
    }
    compare_settings(work, vv_table_settings, before, result);
    compare_settings(work, vv_delivery_settings, &before->settings, &result->settings);
}

/* Key columns that have no settings lead the table. */
static void prepend_unlisted_key(VvTable *table) {
    for (guint i = table->key->len; i-- > 0;) {
        if (vv_table_column(table, table->key->pdata[i]) == NULL) {
            vv_table_add_column(table, table->key->pdata[i]);
            g_ptr_array_insert(table->columns, 0,
                               g_ptr_array_steal_index(table->columns, table->columns->len - 1));
        }
    }
}

/* What a source's catalog has told stays, unless the file tells otherwise. */
static void keep_origin(const VvTable *applied, VvTable *result) {
    g_clear_pointer(&result->brought_by, g_free);
    g_clear_pointer(&result->origin, g_free);
    if (applied->brought_by == NULL || vv_table_has_own_source(result)) {
        return;
    }
    result->brought_by = g_strdup(applied->brought_by);
    result->origin = g_strdup(applied->origin);
    if (result->references->len == 0) {
        vv_table_set_references(result, applied->references);
    }
}

VvTable *vv_table_reconcile(const VvTable *applied, const VvTable *wanted, GPtrArray *changes) {
    VvTable *result = vv_table_copy(wanted);
    if (applied == NULL) {
        prepend_unlisted_key(result);
        vv_table_settle(result, &result->settings, false);
        add_change(changes, VV_ADDITION, NULL, g_strdup("new table"));
        return result;
    }
    /* The applied spelling stays: storage is named after it. */
    g_free(result->name);
    result->name = g_strdup(applied->name);
    if (vv_name_equal(result->schema, applied->schema)) {
        g_free(result->schema);
        result->schema = g_strdup(applied->schema);
    }
    g_ptr_array_unref(result->former);
    result->former = vv_columns_copy(applied->former);
    g_ptr_array_unref(result->erased_columns);
    result->erased_columns = vv_strings_copy(applied->erased_columns);
    result->horizon = applied->horizon;
    result->has_imported_ids = applied->has_imported_ids;
    keep_origin(applied, result);
    Reconciling work = {applied, result, vv_table_is_shaped(applied), changes};
    merge_columns(&work, wanted);
    keep_applied_key(&work);
    settle_result(&work);
    compare_tables(&work);
    return result;
}
