/* Parts a file's columns into the table's and the style's. */
#include "base/text.h"
#include "history/import/private.h"
#include "history/store/store.h"
#include "model/model.h"

/* Tools write "since ever" as a date before this year. */
enum { FIRST_REAL_YEAR = 1901 };

typedef enum { AS_TEXT, AS_TIME, AS_FLAG, AS_NUMBER } Reading;

/* The names are those of import/stage. */
static const struct {
    const char *name;
    Reading reading;
} ROLES[] = {
    [VV_ROLE_START] = {"_start", AS_TIME},         [VV_ROLE_END] = {"_end", AS_TIME},
    [VV_ROLE_DEPARTED] = {"_departed", AS_TIME},   [VV_ROLE_DELIVERED] = {"_delivered", AS_TIME},
    [VV_ROLE_UPDATED] = {"_updated", AS_TIME},     [VV_ROLE_DELETED] = {"_deleted", AS_FLAG},
    [VV_ROLE_CURRENT] = {"_current", AS_FLAG},     [VV_ROLE_ORIGIN] = {"_origin", AS_TEXT},
    [VV_ROLE_POSITION] = {"_position", AS_NUMBER}, [VV_ROLE_ROW_ID] = {"_given_id", AS_NUMBER},
    [VV_ROLE_SCD_ID] = {"_scd_id", AS_TEXT},
};

/* A history has no columns that steer deliveries. Its removals may lack required values, so the
 * stage checks those instead of the reader. */
static VvTable *table_for_reading(const VvTable *table, const char *time_zone) {
    VvTable *copy = vv_table_copy(table);
    for (guint i = copy->columns->len; i-- > 0;) {
        VvColumn *column = copy->columns->pdata[i];
        column->required = false;
        if (column->stored == NULL && !column->retired) {
            g_ptr_array_remove_index(copy->columns, i);
        }
    }
    VvSettings *settings = &copy->settings;
    g_clear_pointer(&settings->time_column, g_free);
    g_clear_pointer(&settings->batch_column, g_free);
    g_clear_pointer(&settings->sequence, g_free);
    g_clear_pointer(&settings->marker_column, g_free);
    g_ptr_array_set_size(settings->unchanged, 0);
    settings->null_is_unchanged = false;
    g_free(settings->time_zone);
    settings->time_zone = g_strdup(time_zone);
    settings->pads_short_rows = false;
    return copy;
}

static VvOk bind_file(VvImport *import) {
    VvTable *table = table_for_reading(import->table, import->request->time_zone);
    import->file_table = table;
    g_autoptr(GHashTable) of_undone_loads = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->since_load > 0) {
            g_hash_table_add(of_undone_loads, GINT_TO_POINTER(column->number));
        }
    }
    VvBinding binding = {.table = table,
                         .settings = &table->settings,
                         .load = import->entry.load,
                         .unexpected = of_undone_loads};
    return vv_input_bind(import->input, &binding, import->sql.error);
}

static void move_column(VvTable *table, VvColumn *column, guint place) {
    guint position = 0;
    g_ptr_array_find(table->columns, column, &position);
    g_ptr_array_insert(table->columns, (gint)place,
                       g_ptr_array_steal_index(table->columns, position));
}

/* As in a load, a table's first file orders and numbers its columns. A style's column stays only
 * if the key or the model names it. */
static void adopt_business_columns(const VvImport *import) {
    VvTable *table = import->table;
    bool is_first = !vv_table_is_shaped(table);
    guint placed = 0;
    for (guint i = 0; i < import->file_table->columns->len; i++) {
        const VvColumn *read = import->file_table->columns->pdata[i];
        VvColumn *column = vv_table_column(table, read->name);
        if (read->is_withdrawn ||
            (column == NULL && g_ptr_array_find(import->style.all, read, NULL))) {
            continue;
        }
        column = column != NULL ? column : vv_table_add_column(table, read->name);
        if (column->is_withdrawn) {
            vv_table_renew_column(table, column, import->entry.load);
        }
        column->type = read->type;
        g_free(column->settled_format);
        column->settled_format = g_strdup(read->settled_format);
        if (is_first) {
            vv_column_unstore(column);
            move_column(table, column, placed++);
        }
    }
    vv_table_settle(table, &table->settings, true);
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        const VvColumn *read = vv_table_column(import->file_table, column->name);
        if (read != NULL) {
            column->since_load = read->since_load;
            column->unifies_numbers = read->unifies_numbers;
        }
    }
}

static void warn_if_retired_is_there(const VvImport *import, const VvColumn *read) {
    if (vv_input_has_column(import->input, read)) {
        g_autofree char *shown = vv_excerpt(read->name, -1);
        vv_notify(vv_engine_monitor(import->sql.engine), VARVE_WARNING,
                  "to keep its past values, undo the import, and retire it only after the next",
                  "column %s is retired, and is not imported", shown);
    }
}

/* The style's usual columns go without saying; a guess and a steering column do not. */
static void note_columns_left_out(const VvImport *import) {
    for (guint i = 0; i < import->file_table->columns->len; i++) {
        const VvColumn *read = import->file_table->columns->pdata[i];
        const VvColumn *column = vv_table_column(import->table, read->name);
        bool only_steers = column != NULL && column->stored == NULL;
        if (read->retired) {
            warn_if_retired_is_there(import, read);
        } else if (only_steers || (column == NULL && read == import->style.guessed)) {
            g_autofree char *shown = vv_excerpt(read->name, -1);
            vv_notify(vv_engine_monitor(import->sql.engine), VARVE_NOTE,
                      "to keep it, give it an `on_change` in varve.yml",
                      "column %s %s, and is not kept as data", shown,
                      only_steers ? "only steers loads" : "is taken for the other tool's own id");
        }
    }
}

VvOk vv_import_bind(VvImport *import) {
    VvTable *table = import->table;
    vv_table_settle(table, &table->settings, false);
    if (table->key_kind == VV_KEY_OPEN) {
        vv_fail(import->sql.error, VARVE_USAGE, "an import needs the key of %s", table->name);
        return vv_hint(import->sql.error,
                       "pass the columns that its versions belong to, as in --key id");
    }
    if (!bind_file(import) || !vv_import_find_style_columns(import)) {
        return false;
    }
    adopt_business_columns(import);
    note_columns_left_out(import);
    table->has_imported_ids |= import->style.by_role[VV_ROLE_SCD_ID] != NULL;
    return vv_table_check(table, &table->settings, import->sql.error);
}

static char *label_of(const VvColumn *column) {
    g_autofree char *shown = vv_excerpt(column != NULL ? column->name : NULL, -1);
    return g_strconcat("column ", shown, NULL);
}

static VvScope *describe_role(VvScope *scope, VvRole role, const VvColumn *column) {
    Reading reading = ROLES[role].reading;
    g_autofree char *text = g_strconcat(ROLES[role].name, "_text", NULL);
    g_autofree char *label = label_of(column);
    g_autofree char *label_key = g_strconcat(ROLES[role].name + 1, "_label", NULL);
    vv_scope_text(scope, label_key, label);
    VvScope *item = vv_scope_item(scope, "roles");
    vv_scope_name(item, "value", ROLES[role].name);
    vv_scope_name(item, "text", text);
    vv_scope_text(item, "label", label);
    vv_scope_flag(item, "is_there", column != NULL);
    if (column != NULL) {
        vv_scope_name(item, "column", column->stored);
    }
    vv_scope_flag(item, "is_utc", column == NULL || column->type.kind == VARVE_TIMESTAMP);
    vv_scope_flag(item, "is_time", reading == AS_TIME);
    vv_scope_flag(item, "is_flag", reading == AS_FLAG);
    vv_scope_flag(item, "is_number", reading == AS_NUMBER);
    vv_scope_flag(item, "is_checked", reading == AS_TIME || reading == AS_FLAG);
    vv_scope_text(item, "expected",
                  reading == AS_TIME ? "a time (YYYY-MM-DD HH:MM:SS)"
                                     : "a flag (true, false, Y, N, 1 or 0)");
    return item;
}

static void describe_year(VvScope *scope, const char *key, int year) {
    VvTime start = 0;
    vv_time_from_date(year, 1, 1, &start);
    vv_scope_time(scope, key, start);
}

static void describe_zone(VvScope *scope, const char *name) {
    g_autoptr(GTimeZone) zone = vv_zone_new(name);
    bool is_fixed = name == NULL || name[0] == '+' || name[0] == '-' || vv_name_equal(name, "UTC");
    vv_scope_text(scope, "zone", name);
    vv_scope_flag(scope, "zone_has_rules", !is_fixed);
    vv_scope_int(scope, "zone_offset", -vv_time_from_local(0, zone));
}

/* Days are the table's, whatever zone the file is written in. */
static void describe_days(VvScope *scope, const VvTable *table) {
    static const char *const BOUNDARIES[] = {"_from", "_until"};
    vv_scope_list(scope, "days");
    for (size_t i = 0; table->by_day && i < G_N_ELEMENTS(BOUNDARIES); i++) {
        g_autofree char *day = g_strconcat(BOUNDARIES[i], "_day", NULL);
        VvScope *item = vv_scope_item(scope, "days");
        vv_scope_name(item, "instant", BOUNDARIES[i]);
        vv_scope_name(item, "day", day);
        describe_zone(item, table->settings.time_zone);
    }
}

void vv_import_describe_columns(const VvImport *import) {
    VvScope *scope = import->sql.scope;
    const VvTable *table = import->table;
    vv_scope_list(scope, "required");
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored == NULL) {
            continue;
        }
        VvScope *item = vv_scope_add_column(scope, "business", import->sql.engine, table, column);
        vv_scope_name(item, "read_as", vv_table_column(import->file_table, column->name)->stored);
        if (column->required) {
            vv_scope_add_column(scope, "required", import->sql.engine, table, column);
        }
    }
    for (size_t role = 0; role < G_N_ELEMENTS(ROLES); role++) {
        VvScope *item = describe_role(scope, (VvRole)role, import->style.by_role[role]);
        /* An archive's dates name the table's days, whatever zone its times are written in. */
        if (import->request->style == VV_BRAGI && role != VV_ROLE_UPDATED) {
            describe_zone(item, table->settings.time_zone);
        }
    }
    vv_scope_flag(scope, "ends_early", import->style.ends_early);
    describe_days(scope, table);
    describe_year(scope, "distant_past", FIRST_REAL_YEAR);
    describe_year(scope, "far_future", VV_FIRST_UNREAL_YEAR);
    describe_zone(scope, import->request->time_zone);
}
