/* Tables, columns, delivery settings and roles: making, copying and asking. */
#include "model/table/table.h"

#include <string.h>

#include "base/text.h"

const char *const vv_hash_names[] = {"sha256-128", "sha256", "sha512", "md5", NULL};

const char *vv_hash_name(VvHash hash) {
    return vv_hash_names[hash];
}

const char *vv_mode_name(VvMode mode) {
    return vv_option_choices(VV_OPT_MODE)[mode];
}

bool vv_mode_is_full(VvMode mode) {
    return mode == VV_FULL || mode == VV_RELOAD || mode == VV_OVERWRITE;
}

bool vv_mode_removes(VvMode mode) {
    return vv_mode_is_full(mode) || mode == VV_WINDOW;
}

static void copy_settings(VvSettings *copy, const VvSettings *settings) {
    *copy = *settings;
    copy->time_column = g_strdup(settings->time_column);
    copy->batch_column = g_strdup(settings->batch_column);
    copy->sequence = g_strdup(settings->sequence);
    copy->marker_column = g_strdup(settings->marker_column);
    copy->marker_values = vv_strings_copy(settings->marker_values);
    copy->time_zone = g_strdup(settings->time_zone);
    copy->read = g_strdupv(settings->read);
    copy->window = g_strdup(settings->window);
    copy->unchanged = vv_strings_copy(settings->unchanged);
    copy->window_from = g_strdup(settings->window_from);
}

static void clear_settings(VvSettings *settings) {
    g_free(settings->time_column);
    g_free(settings->batch_column);
    g_free(settings->sequence);
    g_free(settings->marker_column);
    g_ptr_array_unref(settings->marker_values);
    g_free(settings->time_zone);
    g_strfreev(settings->read);
    g_free(settings->window);
    g_ptr_array_unref(settings->unchanged);
    g_free(settings->window_from);
}

VvSettings *vv_settings_new(void) {
    VvSettings *settings = g_new0(VvSettings, 1);
    settings->marker_values = vv_strings_new();
    settings->unchanged = vv_strings_new();
    return settings;
}

VvSettings *vv_settings_copy(const VvSettings *settings) {
    VvSettings *copy = g_new(VvSettings, 1);
    copy_settings(copy, settings);
    return copy;
}

void vv_settings_free(VvSettings *settings) {
    if (settings != NULL) {
        clear_settings(settings);
        g_free(settings);
    }
}

bool vv_settings_limit_effects(const VvSettings *settings) {
    return settings->max_changes.kind != VV_LIMIT_DEFAULT ||
           settings->max_adds.kind != VV_LIMIT_DEFAULT;
}

bool vv_settings_have_row_times(const VvSettings *settings) {
    return settings->time_column != NULL || settings->has_events;
}

bool vv_settings_mark_removals(const VvSettings *settings) {
    return settings->marker_column != NULL || settings->has_events;
}

bool vv_settings_may_fill(const VvSettings *settings) {
    return settings->unchanged->len > 0 || settings->null_is_unchanged || settings->has_events;
}

void vv_settings_take_events(VvSettings *settings) {
    settings->has_events = true;
    settings->mode = VV_DELTA;
}

bool vv_settings_unwrap(const VvSettings *settings) {
    return vv_option_choice((VvOptions)settings->read, VV_OPT_ENVELOPE, 0) != 0;
}

VvColumn *vv_column_copy(const VvColumn *column) {
    VvColumn *copy = g_memdup2(column, sizeof *column);
    copy->name = g_strdup(column->name);
    copy->folded = g_strdup(column->folded);
    copy->format = g_strdup(column->format);
    copy->aliases = vv_strings_copy(column->aliases);
    copy->from = g_strdup(column->from);
    copy->nulls = column->nulls != NULL ? vv_strings_copy(column->nulls) : NULL;
    copy->contract_names = vv_strings_copy(column->contract_names);
    copy->stored = g_strdup(column->stored);
    copy->settled_format = g_strdup(column->settled_format);
    copy->successor = g_strdup(column->successor);
    copy->proven_format = NULL;
    copy->leans_on_settled = false;
    return copy;
}

static void free_column(void *data) {
    VvColumn *column = data;
    g_free(column->name);
    g_free(column->folded);
    g_free(column->format);
    g_ptr_array_unref(column->aliases);
    g_free(column->from);
    g_clear_pointer(&column->nulls, g_ptr_array_unref);
    g_ptr_array_unref(column->contract_names);
    g_free(column->stored);
    g_free(column->settled_format);
    g_free(column->successor);
    g_free(column->proven_format);
    g_free(column);
}

GPtrArray *vv_columns_copy(const GPtrArray *columns) {
    GPtrArray *copy = g_ptr_array_new_with_free_func(free_column);
    for (guint i = 0; i < columns->len; i++) {
        g_ptr_array_add(copy, vv_column_copy(columns->pdata[i]));
    }
    return copy;
}

VvColumn *vv_columns_find_number(const GPtrArray *columns, int number) {
    for (guint i = 0; i < columns->len; i++) {
        VvColumn *column = columns->pdata[i];
        if (column->number == number) {
            return column;
        }
    }
    return NULL;
}

VvColumn *vv_columns_find_stored(const GPtrArray *columns, const char *stored) {
    for (guint i = 0; stored != NULL && i < columns->len; i++) {
        VvColumn *column = columns->pdata[i];
        if (g_strcmp0(column->stored, stored) == 0) {
            return column;
        }
    }
    return NULL;
}

void vv_column_rename(VvColumn *column, const char *name) {
    char *copy = g_strdup(name);
    g_free(column->name);
    g_free(column->folded);
    column->name = copy;
    column->folded = vv_name_fold(copy);
}

static bool has_other_name(const VvColumn *column, const char *name) {
    return (column->aliases->len > 0 && vv_names_find(column->aliases, name) >= 0) ||
           (column->contract_names->len > 0 && vv_names_find(column->contract_names, name) >= 0);
}

bool vv_column_answers_to(const VvColumn *column, const char *name) {
    return name != NULL && (vv_name_equal(column->name, name) || has_other_name(column, name));
}

static void free_reference(void *data) {
    VvReference *reference = data;
    g_free(reference->table);
    g_ptr_array_unref(reference->columns);
    g_free(reference);
}

VvReference *vv_table_add_reference(VvTable *table, const char *target) {
    const VvReference reference = {g_strdup(target), vv_strings_new()};
    g_ptr_array_add(table->references, g_memdup2(&reference, sizeof reference));
    return table->references->pdata[table->references->len - 1];
}

void vv_table_set_references(VvTable *table, const GPtrArray *references) {
    g_ptr_array_set_size(table->references, 0);
    for (guint i = 0; i < references->len; i++) {
        const VvReference *reference = references->pdata[i];
        g_ptr_array_extend_and_steal(vv_table_add_reference(table, reference->table)->columns,
                                     vv_strings_copy(reference->columns));
    }
}

static void copy_source(VvTableSource *copy, const VvTableSource *source) {
    copy->url = g_strdup(source->url);
    copy->odbc = g_strdup(source->odbc);
    copy->query = g_strdup(source->query);
    copy->watermark = g_strdup(source->watermark);
    copy->files = g_strdup(source->files);
    copy->ready = g_strdup(source->ready);
}

void vv_table_clear_source(VvTable *table) {
    VvTableSource *source = &table->source;
    g_free(source->url);
    g_free(source->odbc);
    g_free(source->query);
    g_free(source->watermark);
    g_free(source->files);
    g_free(source->ready);
    *source = (VvTableSource){0};
}

bool vv_table_has_own_source(const VvTable *table) {
    return table->source.query != NULL || table->source.files != NULL;
}

VvTable *vv_table_new(const char *name) {
    VvTable *table = g_new0(VvTable, 1);
    table->name = g_strdup(name);
    table->schema = g_strdup("his");
    table->key = vv_strings_new();
    table->columns = g_ptr_array_new_with_free_func(free_column);
    table->former = g_ptr_array_new_with_free_func(free_column);
    table->settings.marker_values = vv_strings_new();
    table->settings.unchanged = vv_strings_new();
    table->on_change = VV_ON_VERSION;
    table->partition = vv_strings_new();
    table->style_renames = vv_strings_new();
    table->check_names = vv_strings_new();
    table->check_conditions = vv_strings_new();
    table->aliases = vv_strings_new();
    table->erased_columns = vv_strings_new();
    table->references = g_ptr_array_new_with_free_func(free_reference);
    return table;
}

bool vv_table_takes_type(const VvTable *table, const char *name, VarveType kind) {
    const VvColumn *column = vv_table_column(table, name);
    return column == NULL || column->type.kind == kind ||
           (column->since_load == 0 && !column->type_is_declared && !column->retired);
}

VvTable *vv_table_copy(const VvTable *table) {
    VvTable *copy = g_memdup2(table, sizeof *table);
    copy->name = g_strdup(table->name);
    copy->schema = g_strdup(table->schema);
    copy->key = vv_strings_copy(table->key);
    copy->columns = vv_columns_copy(table->columns);
    copy->former = vv_columns_copy(table->former);
    copy_settings(&copy->settings, &table->settings);
    copy->partition = vv_strings_copy(table->partition);
    copy->erased_columns = vv_strings_copy(table->erased_columns);
    copy->style_renames = vv_strings_copy(table->style_renames);
    copy->style_options.updated_at = g_strdup(table->style_options.updated_at);
    copy->check_names = vv_strings_copy(table->check_names);
    copy->check_conditions = vv_strings_copy(table->check_conditions);
    copy_source(&copy->source, &table->source);
    copy->derived = g_strdup(table->derived);
    copy->aliases = vv_strings_copy(table->aliases);
    copy->references = g_ptr_array_new_with_free_func(free_reference);
    vv_table_set_references(copy, table->references);
    copy->brought_by = g_strdup(table->brought_by);
    copy->origin = g_strdup(table->origin);
    copy->entity_column = g_strdup(table->entity_column);
    return copy;
}

void vv_table_free(VvTable *table) {
    if (table == NULL) {
        return;
    }
    g_free(table->name);
    g_free(table->schema);
    g_ptr_array_unref(table->key);
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->former);
    clear_settings(&table->settings);
    g_ptr_array_unref(table->partition);
    g_ptr_array_unref(table->erased_columns);
    g_ptr_array_unref(table->style_renames);
    g_free(table->style_options.updated_at);
    g_ptr_array_unref(table->check_names);
    g_ptr_array_unref(table->check_conditions);
    g_free(table->entity_column);
    vv_table_clear_source(table);
    g_free(table->derived);
    g_ptr_array_unref(table->aliases);
    g_ptr_array_unref(table->references);
    g_free(table->brought_by);
    g_free(table->origin);
    g_free(table);
}

VvColumn *vv_table_column(const VvTable *table, const char *name) {
    g_autofree char *folded = vv_name_fold(name);
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        if (strcmp(column->folded, folded) == 0) {
            return column;
        }
    }
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        if (has_other_name(column, name)) {
            return column;
        }
    }
    return NULL;
}

VvColumn *vv_table_add_column(VvTable *table, const char *name) {
    VvColumn *column = g_new0(VvColumn, 1);
    vv_column_rename(column, name);
    column->aliases = vv_strings_new();
    column->contract_names = vv_strings_new();
    g_ptr_array_add(table->columns, column);
    return column;
}

bool vv_table_has_had_load(const VvTable *table) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->since_load != 0) {
            return true;
        }
    }
    return false;
}

bool vv_table_is_shaped(const VvTable *table) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->since_load != 0 && !column->is_withdrawn) {
            return true;
        }
    }
    return false;
}

bool vv_table_has_past(const VvTable *table) {
    return table->former->len > 0 || vv_table_has_had_load(table);
}

bool vv_table_is_keyless(const VvTable *table) {
    return table->key_kind == VV_KEY_ALL_COLUMNS || table->key_kind == VV_KEY_FIRST_COLUMNS;
}

bool vv_table_appends(const VvTable *table) {
    return table->settings.mode == VV_APPEND;
}

bool vv_table_is_key(const VvTable *table, const VvColumn *column) {
    if (table->key_kind == VV_KEY_ALL_COLUMNS) {
        return column->stored != NULL;
    }
    if (g_ptr_array_find_with_equal_func(table->key, column->name, g_str_equal, NULL)) {
        return true; /* without folding what may be a thousand names */
    }
    for (guint i = 0; i < table->key->len; i++) {
        if (vv_column_answers_to(column, table->key->pdata[i])) {
            return true;
        }
    }
    return false;
}

int vv_table_find_erased(const VvTable *table, const VvColumn *column) {
    for (guint i = 0; i < table->erased_columns->len; i++) {
        if (vv_column_answers_to(column, table->erased_columns->pdata[i])) {
            return (int)i;
        }
    }
    return -1;
}

bool vv_table_leaves_out(const VvTable *table, const VvColumn *column) {
    return column->retired || vv_table_find_erased(table, column) >= 0;
}

VvOnChange vv_table_on_change(const VvTable *table, const VvColumn *column) {
    if (vv_table_is_key(table, column)) {
        return VV_ON_VERSION;
    }
    if (column->retired) {
        return VV_ON_IGNORE;
    }
    return column->on_change != VV_AS_TABLE ? column->on_change : table->on_change;
}

bool vv_table_has_policy(const VvTable *table, VvOnChange policy) {
    for (guint i = 0; i < table->columns->len; i++) {
        if (vv_table_on_change(table, table->columns->pdata[i]) == policy) {
            return true;
        }
    }
    return false;
}

GPtrArray *vv_table_partition(const VvTable *table) {
    GPtrArray *partition = vv_strings_copy(table->partition);
    if (table->entity_column != NULL && vv_names_find(partition, table->entity_column) < 0) {
        g_ptr_array_add(partition, g_strdup(table->entity_column));
    }
    return partition;
}

bool vv_column_name_is_reserved(const char *name) {
    static const char *const reserved[] = {"_valid_from", "_valid_to", "_is_current", "_version",
                                           "_row_id",     "_key_id",   "_hash",       "_load",
                                           "_source",     "_line",     "_change",     "_changed",
                                           "_contract",   "_key_hash", "_key_json",   NULL};
    g_autofree char *folded = vv_name_fold(name);
    return g_strv_contains(reserved, folded);
}

static const struct {
    VvOption option;
    const char *title;
    size_t offset;
} ROLES[] = {
    [VV_TIME_ROLE] = {VV_OPT_TIME_COLUMN, "time column", offsetof(VvSettings, time_column)},
    [VV_BATCH_ROLE] = {VV_OPT_BATCH_COLUMN, "batch column", offsetof(VvSettings, batch_column)},
    [VV_SEQUENCE_ROLE] = {VV_OPT_SEQUENCE, "sequence column", offsetof(VvSettings, sequence)},
    [VV_MARKER_ROLE] = {VV_OPT_DELETE_MARKER, "delete marker column",
                        offsetof(VvSettings, marker_column)},
};

VvOption vv_role_option(VvSteering role) {
    return ROLES[role].option;
}

const char *vv_role_flag(VvSteering role) {
    return vv_option_name(ROLES[role].option);
}

const char *vv_role_title(VvSteering role) {
    return ROLES[role].title;
}

const char *vv_role_column(const VvSettings *settings, VvSteering role) {
    return G_STRUCT_MEMBER(const char *, settings, ROLES[role].offset);
}

void vv_role_assign(VvSettings *settings, VvSteering role, const VvSettings *from) {
    char **column = &G_STRUCT_MEMBER(char *, settings, ROLES[role].offset);
    g_free(*column);
    *column = from != NULL ? g_strdup(vv_role_column(from, role)) : NULL;
    if (role == VV_MARKER_ROLE) {
        g_ptr_array_unref(settings->marker_values);
        settings->marker_values =
            from != NULL ? vv_strings_copy(from->marker_values) : vv_strings_new();
    }
}

int vv_role_of(const VvTable *table, const VvSettings *settings, const VvColumn *column) {
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        const char *name = vv_role_column(settings, role);
        if (name != NULL && vv_table_column(table, name) == column) {
            return role;
        }
    }
    return -1;
}
