/* Finds the settings of a table that contradict each other. */
#include <string.h>

#include "base/text.h"
#include "model/table/table.h"

typedef struct {
    const VvTable *table;
    const VvSettings *settings;
    VvCulprit *culprit;
    VarveError *error;
} Check;

/* The message reads: table "T": BEFORE "NAME" AFTER. */
static bool blame(const Check *check, VvCulprit culprit, const char *before, const char *name,
                  const char *after) {
    *check->culprit = culprit;
    g_autofree char *table = vv_excerpt(check->table->name, -1);
    g_autofree char *shown = vv_excerpt(name, -1);
    return vv_fail(check->error, VARVE_USAGE, "table %s: %s %s %s", table, before, shown, after);
}

static GHashTable *new_name_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static VvOk check_schema(const Check *check) {
    static const char *const own[] = {"varve_store",        "varve_meta", "pub", "exposed",
                                      "information_schema", "pg_catalog", "",    NULL};
    g_autofree char *schema = vv_name_fold(check->table->schema);
    const char *version = g_str_has_prefix(schema, "pub_v") ? schema + strlen("pub_v") : "";
    bool is_contract = *version != '\0' && version[strspn(version, "0123456789")] == '\0';
    if (is_contract || g_strv_contains(own, schema)) {
        blame(check, (VvCulprit){NULL, "schema"}, "the schema", check->table->schema,
              "is reserved");
        return vv_hint(check->error, "choose another, or leave schema out to use his");
    }
    return true;
}

static VvOk check_column_name(const Check *check, const VvColumn *column, const char *name,
                              VvCulprit culprit) {
    g_autofree char *folded = vv_name_fold(name);
    if (folded[0] == '\0' || !g_utf8_validate(name, -1, NULL)) {
        blame(check, culprit, "the column name", name, "is blank or not UTF-8");
        return vv_hint(check->error, "give the column a name");
    }
    if (vv_column_name_is_reserved(name) &&
        (column == NULL || !vv_column_only_steers(check->table, check->settings, column))) {
        blame(check, culprit, "the column name", name, "is reserved for varve's own use");
        return vv_hint(check->error,
                       "give the column another name in varve.yml, with aliases: [%s]", folded);
    }
    return true;
}

static VvOk check_format(const Check *check, const VvColumn *column) {
    VarveType kind = column->type.kind;
    if (column->format == NULL || vv_format_suits(column->format, kind)) {
        return true;
    }
    g_autofree char *name = vv_excerpt(column->name, -1);
    g_autofree char *after =
        g_strdup_printf("does not suit the %s column %s", vv_type_text(column->type).text, name);
    blame(check, (VvCulprit){column->name, "format"}, "the format", column->format, after);
    return vv_hint(check->error, "a date takes a pattern such as \"DD/MM/YYYY\" or \"%%d/%%m/%%Y "
                                 "%%H:%%M\", or epoch_s, epoch_ms or epoch_us; a "
                                 "number an example such as \"1.234,56\" or \"1,234.56\"");
}

/* Why every delivery must bring the column, or NULL. */
static const char *find_duty(const Check *check, const VvColumn *column) {
    if (vv_table_is_key(check->table, column) ||
        vv_column_answers_to(column, check->table->entity_column)) {
        return "is part of the key";
    }
    if (column->required) {
        return "is required";
    }
    return NULL;
}

static VvOk check_retirement(const Check *check, const VvColumn *column) {
    const char *duty = column->retired ? find_duty(check, column) : NULL;
    if (duty == NULL) {
        return true;
    }
    g_autofree char *after = g_strdup_printf("cannot be retired: it %s", duty);
    blame(check, (VvCulprit){column->name, "retired"}, "the column", column->name, after);
    return vv_hint(check->error, column->required
                                     ? "remove `required`, or `retired`"
                                     : "remove `retired`, or give the table another `key` and "
                                       "run `varve rebuild`");
}

static VvOk check_columns(const Check *check) {
    const GPtrArray *columns = check->table->columns;
    g_autoptr(GHashTable) names = new_name_set();
    for (guint i = 0; i < columns->len; i++) {
        const VvColumn *column = columns->pdata[i];
        VvCulprit culprit = {column->name, NULL};
        if (!check_column_name(check, column, column->name, culprit) ||
            !check_format(check, column) || !check_retirement(check, column)) {
            return false;
        }
        if (!g_hash_table_add(names, g_strdup(column->folded))) {
            blame(check, culprit, "the column", column->name, "is listed twice");
            return vv_hint(check->error, "names ignore case and outer spaces; keep one of the two");
        }
    }
    for (guint i = 0; i < columns->len; i++) {
        const VvColumn *column = columns->pdata[i];
        for (guint a = 0; a < column->aliases->len; a++) {
            const char *alias = column->aliases->pdata[a];
            if (!g_hash_table_add(names, vv_name_fold(alias))) {
                blame(check, (VvCulprit){column->name, "aliases"}, "the alias", alias,
                      "is already the name or an alias of a column");
                return vv_hint(check->error, "a name can mean only one column; remove one use");
            }
        }
    }
    return true;
}

/* For the key and the partition, whose columns need not be listed under `columns`. */
static VvOk check_name_list(const Check *check, const char *setting, const GPtrArray *names) {
    g_autoptr(GHashTable) seen = new_name_set();
    VvCulprit culprit = {NULL, setting};
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const VvColumn *column = vv_table_column(check->table, name);
        if (column == NULL && !check_column_name(check, NULL, name, culprit)) {
            return false;
        }
        if (!g_hash_table_add(seen, vv_name_fold(column != NULL ? column->name : name))) {
            g_autofree char *after = g_strdup_printf("is in the %s twice", setting);
            blame(check, culprit, "the column", name, after);
            return vv_hint(check->error, "list it once");
        }
    }
    return true;
}

/* `settled` is the table with its key completed. */
static VvOk check_key_columns(const Check *check, const VvTable *settled) {
    for (guint i = 0; i < check->table->columns->len; i++) {
        const VvColumn *column = check->table->columns->pdata[i];
        bool is_untracked =
            column->on_change == VV_ON_IGNORE || column->on_change == VV_ON_OVERWRITE;
        if (is_untracked && (vv_table_is_key(settled, settled->columns->pdata[i]) ||
                             vv_column_answers_to(column, settled->entity_column))) {
            blame(check, (VvCulprit){column->name, "on_change"}, "the key column", column->name,
                  "cannot have on_change: ignore or overwrite");
            return vv_hint(check->error, "remove its on_change, or give a key without it");
        }
    }
    for (guint i = 0; settled->key_kind != VV_KEY_OPEN && i < settled->partition->len; i++) {
        const char *name = settled->partition->pdata[i];
        if (vv_names_find(settled->key, name) < 0) {
            blame(check, (VvCulprit){NULL, "partition"}, "the partition column", name,
                  "is not in the key");
            g_autofree char *key = vv_join(settled->key, ", ");
            return vv_hint(check->error, "add it to the key, or choose among %s", key);
        }
    }
    return true;
}

static VvOk check_key(const Check *check) {
    const VvTable *table = check->table;
    const char *entity = table->entity_column;
    if (!check_name_list(check, "key", table->key) ||
        !check_name_list(check, "partition", table->partition) ||
        (entity != NULL && vv_table_column(table, entity) == NULL &&
         !check_column_name(check, NULL, entity, (VvCulprit){NULL, "entity_column"}))) {
        return false;
    }
    g_autoptr(VvTable) settled = vv_table_copy(table);
    vv_table_settle(settled, check->settings, false);
    return check_key_columns(check, settled);
}

static VvOk check_steering(const Check *check) {
    const VvSettings *settings = check->settings;
    if (check->table->by_day && settings->time_column != NULL) {
        blame(check, (VvCulprit){NULL, "grain"}, "grain: day cannot go with the time_column",
              settings->time_column, "because it would merge the rows' own times");
        return vv_hint(check->error, "remove one of the two");
    }
    const char *others[] = {settings->time_column, settings->batch_column, settings->sequence};
    for (size_t i = 0; settings->marker_column != NULL && i < G_N_ELEMENTS(others); i++) {
        if (others[i] != NULL && vv_name_equal(others[i], settings->marker_column)) {
            blame(check, (VvCulprit){NULL, "delete_marker"}, "the delete_marker column", others[i],
                  "is also the time, batch or sequence column");
            return vv_hint(check->error, "give the marker a column of its own");
        }
    }
    return true;
}

typedef struct {
    const char *setting;
    bool misfits;
} Candidate;

static const char *first_misfit(const Candidate *candidates, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].misfits) {
            return candidates[i].setting;
        }
    }
    return NULL;
}

/* The first setting that a mode or an envelope has no use for, or NULL. */
static const char *find_misfit(const VvTable *table, const VvSettings *settings) {
    const bool unwraps = vv_settings_unwrap(settings);
    const bool appends = settings->mode == VV_APPEND;
    const bool is_window = settings->mode == VV_WINDOW;
    const Candidate candidates[] = {
        {"time_column", settings->time_column != NULL && unwraps},
        {"batch_column", settings->batch_column != NULL && (unwraps || is_window)},
        {"sequence", settings->sequence != NULL && unwraps},
        {"delete_marker", settings->marker_column != NULL && (unwraps || appends)},
        {"grain", table->by_day && unwraps},
        {"mode", settings->mode != VV_FULL && settings->mode != VV_DELTA && unwraps},
        {"partition", table->partition->len > 0 && is_window},
        {"unchanged", vv_settings_may_fill(settings) && appends},
        {"persist", (table->persists || vv_table_persists_vault(table)) && appends},
        {"surrogate_keys", vv_table_lists_keys(table) && appends},
        {"lookback", table->source.lookback.unit != VV_NO_SPAN && appends},
    };
    return first_misfit(candidates, G_N_ELEMENTS(candidates));
}

static VvOk check_mode(const Check *check) {
    const VvSettings *settings = check->settings;
    const char *misfit = find_misfit(check->table, settings);
    if (misfit == NULL) {
        return true;
    }
    const bool unwraps = vv_settings_unwrap(settings);
    g_autofree char *after = g_strconcat("cannot go with ", unwraps ? "an envelope" : "mode: ",
                                         unwraps ? "" : vv_mode_name(settings->mode), NULL);
    blame(check, (VvCulprit){NULL, g_str_equal(misfit, "lookback") ? "source" : misfit},
          "the setting", misfit, after);
    return vv_hint(check->error, "remove one of the two: %s",
                   unwraps ? "events are a delta, and tell their own times and removals"
                   : settings->mode == VV_APPEND
                       ? "each row that arrives is a new record, which stays open"
                       : "a window speaks at one time, for every key from a value on");
}

static VvOk check_window(const Check *check) {
    const VvTable *table = check->table;
    const char *name = check->settings->window;
    const char *watermark = table->source.watermark;
    if (check->settings->mode != VV_WINDOW) {
        return true;
    }
    if (name == NULL) {
        blame(check, (VvCulprit){NULL, "mode"}, "the mode", "window", "needs a column");
        return vv_hint(check->error, "name it with `window: COLUMN` (--window COLUMN)");
    }
    const VvColumn *column = vv_table_column(table, name);
    if (column != NULL &&
        (vv_table_on_change(table, column) == VV_ON_IGNORE || vv_table_leaves_out(table, column))) {
        blame(check, (VvCulprit){NULL, "window"}, "the window's column", name,
              "is ignored, retired or erased, so the history lacks its latest values");
        return vv_hint(check->error, "choose another column, or give it `on_change: overwrite`");
    }
    if (watermark != NULL && !vv_name_equal(watermark, name) &&
        (column == NULL || !vv_column_answers_to(column, watermark))) {
        blame(check, (VvCulprit){NULL, "window"}, "the window's column", name,
              "is not the watermark, so a read would lack rows of the window");
        return vv_hint(check->error, "give `window` and `watermark` the same column");
    }
    return true;
}

/* The first setting that would keep a derived table from holding just its query's result. */
static const char *find_underived(const VvTable *table, const VvSettings *settings) {
    const Candidate candidates[] = {
        {"source", vv_table_has_own_source(table) || table->source.watermark != NULL},
        {"mode", settings->mode != VV_FULL},
        {"time_column", settings->time_column != NULL},
        {"batch_column", table->settings.batch_column != NULL},
        {"sequence", settings->sequence != NULL},
        {"delete_marker", settings->marker_column != NULL},
        {"unchanged", vv_settings_may_fill(settings)},
        {"duplicates", settings->duplicates > VV_DUPLICATES_REFUSE},
        {"bad_rows", settings->rejects_bad_rows},
        {"missing_columns", settings->empties_missing},
        {"read", settings->read != NULL && settings->read[0] != NULL},
        {"partition", table->partition->len > 0},
        {"entity_column", table->entity_column != NULL},
        {"track", table->tracks_source || table->tracks_contract},
        {"every", table->schedule.every.unit != VV_NO_SPAN},
        {"on_change", table->on_change != VV_ON_VERSION},
    };
    return first_misfit(candidates, G_N_ELEMENTS(candidates));
}

static VvOk check_derived(const Check *check) {
    const VvTable *table = check->table;
    if (table->derived == NULL) {
        return true;
    }
    VvCulprit culprit = {NULL, find_underived(table, check->settings)};
    for (guint i = 0; culprit.setting == NULL && i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (vv_table_on_change(table, column) != VV_ON_VERSION || column->from != NULL) {
            culprit.column = column->name;
            culprit.setting = column->retired        ? "retired"
                              : column->from != NULL ? "from"
                                                     : "on_change";
        }
    }
    if (culprit.setting == NULL) {
        return true;
    }
    blame(check, culprit, "the setting", culprit.setting, "cannot go with derived");
    return vv_hint(check->error, "remove it: the query alone says which rows and columns there "
                                 "are, and its inputs say when");
}

static VvOk check_styles(const Check *check) {
    for (VvStyle style = 0; style < VV_STYLE_COUNT; style++) {
        if (vv_table_has_style(check->table, style) &&
            !vv_style_check(check->table, check->settings, style, check->error)) {
            *check->culprit = (VvCulprit){NULL, "styles"};
            return false;
        }
    }
    return true;
}

VvOk vv_table_find_fault(const VvTable *table, const VvSettings *settings, VvCulprit *culprit,
                         VarveError *error) {
    Check check = {table, settings, culprit, error};
    return check_schema(&check) && check_columns(&check) && check_key(&check) &&
           check_steering(&check) && check_mode(&check) && check_window(&check) &&
           check_derived(&check) && check_styles(&check);
}

VvOk vv_table_check(const VvTable *table, const VvSettings *settings, VarveError *error) {
    VvCulprit culprit;
    return vv_table_find_fault(table, settings, &culprit, error);
}
