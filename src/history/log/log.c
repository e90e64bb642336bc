#include "history/log/log.h"

#include <inttypes.h>
#include <string.h>

static const char *keep_text(VvLog *log, const VarveRows *rows, size_t column) {
    const char *text = varve_rows_text(rows, column, NULL);
    return text == NULL ? NULL : g_string_chunk_insert_const(log->texts, text);
}

/* In the column order of log/entries. */
static VvLogEntry read_entry(VvLog *log, const VarveRows *rows) {
    VvLogEntry entry = {0};
    size_t column = 0;
    int64_t *numbers[] = {&entry.load,       &entry.contract,      &entry.undone_by,
                          &entry.undoes,     &entry.compared_with, &entry.last_row_id,
                          &entry.suppressed, &entry.rows};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        *numbers[i] = vv_rows_int(rows, column++);
    }
    VvTime *times[] = {&entry.delivered_at, &entry.stated_at, &entry.earliest_at,
                       &entry.latest_at,    &entry.loaded_at, &entry.named_at};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        *times[i] = vv_rows_time(rows, column++);
    }
    const char **texts[] = {&entry.mode,   &entry.source,     &entry.digest,
                            &entry.entity, &entry.delivery,   &entry.column_numbers,
                            &entry.flags,  &entry.rules,      &entry.watermark,
                            &entry.roles,  &entry.inferences, &entry.parts};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        *texts[i] = keep_text(log, rows, column++);
    }
    entry.has_row_times = vv_rows_flag(rows, column++);
    entry.ends_with_line_end = vv_rows_flag(rows, column);
    return entry;
}

static VvOk read_entries(VvLog *log, const VvSql *sql, const char *table_name) {
    g_autoptr(VarveRows) rows =
        vv_sql_stream(sql, SQL(log, entries, VV_TEXT("table_name", table_name),
                               VV_FLAG("is_abridged", log->is_abridged)));
    while (vv_rows_next(rows, sql->error)) {
        VvLogEntry entry = read_entry(log, rows);
        g_array_append_val(log->entries, entry);
        log->last_row_id = MAX(log->last_row_id, entry.last_row_id);
        if (entry.flags == NULL) {
            log->erasures += vv_entry_is(&entry, "erase") - vv_entry_is(&entry, "lift");
        }
        if (vv_entry_is(&entry, "overwrite")) {
            log->last_overwrite = entry.load;
        }
    }
    return vv_rows_ok(rows);
}

static VvLog *fetch_log(VvEngine *engine, const char *table_name, bool is_abridged,
                        VarveError *error) {
    g_autoptr(VvLog) log = g_rc_box_new0(VvLog);
    log->is_abridged = is_abridged;
    log->entries = g_array_new(FALSE, FALSE, sizeof(VvLogEntry));
    log->texts = g_string_chunk_new(1024);
    log->table_name = g_string_chunk_insert(log->texts, table_name);
    const VvSql sql = {engine, NULL, error};
    const bool done = read_entries(log, &sql, table_name) &&
                      vv_sql_int(&sql, SQL(log, next_load), &log->next_load);
    return done ? g_steal_pointer(&log) : NULL;
}

static VvLog *copy_log(VvLog *original) {
    VvLog *copy = g_rc_box_dup(sizeof *original, original);
    copy->entries = g_array_copy(original->entries);
    copy->texts = g_string_chunk_new(1024);
    copy->original = g_rc_box_acquire(original);
    return copy;
}

/* A series asks twice for each of its files, and writes nothing for those that it knows. */
VvLog *vv_log_read_as(VvEngine *engine, const char *table_name, bool is_abridged,
                      VarveError *error) {
    VvLog *known = vv_engine_recall(engine, "log");
    if (known != NULL && g_str_equal(known->table_name, table_name) &&
        known->is_abridged == is_abridged) {
        return copy_log(known);
    }
    VvLog *fetched = fetch_log(engine, table_name, is_abridged, error);
    if (fetched == NULL) {
        return NULL;
    }
    VvLog *log = copy_log(fetched);
    vv_engine_remember(engine, "log", fetched, (GDestroyNotify)vv_log_free);
    return log;
}

VvLog *vv_log_read(VvEngine *engine, const char *table_name, VarveError *error) {
    return vv_log_read_as(engine, table_name, false, error);
}

VvOk vv_log_has_undo(VvEngine *engine, const char *table_name, bool *has_undo, VarveError *error) {
    GHashTable *known = vv_engine_recall(engine, "undos");
    if (known != NULL) {
        *has_undo = g_hash_table_contains(known, table_name);
        return true;
    }
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(VarveRows) rows =
        vv_sql_all(&(VvSql){engine, NULL, error}, SQL(log, tables_with_undos));
    while (vv_rows_next(rows, error)) {
        g_hash_table_add(names, g_strdup(varve_rows_text(rows, 0, NULL)));
    }
    if (!vv_rows_ok(rows)) {
        return false;
    }
    *has_undo = g_hash_table_contains(names, table_name);
    vv_engine_remember(engine, "undos", g_steal_pointer(&names),
                       (GDestroyNotify)g_hash_table_unref);
    return true;
}

static void clear_log(void *data) {
    VvLog *log = data;
    g_array_unref(log->entries);
    g_string_chunk_free(log->texts);
    vv_log_free(log->original);
}

void vv_log_free(VvLog *log) {
    if (log != NULL) {
        g_rc_box_release_full(log, clear_log);
    }
}

const VvLogEntry *vv_log_entry(const VvLog *log, guint index) {
    return &g_array_index(log->entries, VvLogEntry, index);
}

const VvLogEntry *vv_log_find(const VvLog *log, int64_t load) {
    for (guint i = 0; i < log->entries->len; i++) {
        if (vv_log_entry(log, i)->load == load) {
            return vv_log_entry(log, i);
        }
    }
    return NULL;
}

bool vv_entry_is(const VvLogEntry *entry, const char *mode) {
    return g_strcmp0(entry->mode, mode) == 0;
}

bool vv_entry_is_delivery(const VvLogEntry *entry) {
    return vv_entry_is(entry, "import") ||
           g_strv_contains(vv_option_choices(VV_OPT_MODE), entry->mode);
}

VvMode vv_entry_mode(const VvLogEntry *entry) {
    return (VvMode)MAX(vv_choice_find(vv_option_choices(VV_OPT_MODE), entry->mode), VV_FULL);
}

bool vv_entry_is_captured(const VvLogEntry *entry) {
    return entry->flags != NULL && g_str_has_prefix(entry->flags, VV_CAPTURED_FLAG "=");
}

bool vv_entry_shares_entity(const VvLogEntry *entry, const char *entity) {
    return entry->entity == NULL || entity == NULL || g_str_equal(entry->entity, entity);
}

bool vv_entry_stands(const VvLog *log, const VvLogEntry *entry) {
    return entry->undone_by == 0 && entry->load >= log->last_overwrite &&
           vv_entry_is_delivery(entry);
}

int64_t vv_entry_kept_rows(const VvLogEntry *entry) {
    return entry->rows - entry->rejected - entry->duplicates - entry->suppressed;
}

bool vv_entry_has_say(const VvLogEntry *entry) {
    return entry->undone_by == 0 && vv_entry_is_delivery(entry);
}

/* Takes the first number off a list such as "1,2,4". False at its end. */
static bool take_number(const char **list, int *number) {
    if (*list == NULL || **list == '\0') {
        return false;
    }
    char *end = NULL;
    *number = (int)g_ascii_strtoll(*list, &end, 10);
    *list = *end == '\0' ? end : end + 1;
    return true;
}

bool vv_entry_brought(const VvLogEntry *entry, int number) {
    int next = 0;
    for (const char *list = entry->column_numbers; take_number(&list, &next);) {
        if (next == number) {
            return true;
        }
    }
    return false;
}

void vv_entry_add_columns(const VvLogEntry *entry, GHashTable *numbers) {
    int next = 0;
    for (const char *list = entry->column_numbers; take_number(&list, &next);) {
        g_hash_table_add(numbers, GINT_TO_POINTER(next));
    }
}

void vv_flags_append(GString *flags, const char *flag, const char *value) {
    g_string_append_printf(flags, "%s=%zu:%s ", flag, strlen(value), value);
}

char *vv_entry_flag(const VvLogEntry *entry, const char *flag) {
    const char *name = entry->flags != NULL ? entry->flags : "";
    for (const char *equals = strchr(name, '='); equals != NULL; equals = strchr(name, '=')) {
        char *colon = NULL;
        const size_t length = g_ascii_strtoull(equals + 1, &colon, 10);
        if (*colon != ':' || strlen(colon + 1) < length) {
            break;
        }
        if (g_str_has_prefix(name, flag) && name + strlen(flag) == equals) {
            return g_strndup(colon + 1, length);
        }
        name = colon + 1 + length;
        name += *name == ' ';
    }
    return NULL;
}

void vv_log_foresee_undo(VvLog *log, int64_t load) {
    VvLogEntry *entry = (VvLogEntry *)vv_log_find(log, load);
    if (entry != NULL && vv_entry_stands(log, entry)) {
        entry->undone_by = log->next_load;
    }
}

int64_t vv_log_next_of(const VvLog *log, const char *mode, int64_t after) {
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->load > after && vv_entry_is(entry, mode)) {
            return entry->load;
        }
    }
    return 0;
}

int64_t vv_log_last_undo(const VvLog *log) {
    int64_t last = 0;
    for (guint i = 0; i < log->entries->len; i++) {
        last = MAX(last, vv_log_entry(log, i)->undone_by);
    }
    return last;
}

const VvLogEntry *vv_log_latest_standing(const VvLog *log) {
    for (guint i = log->entries->len; i-- > 0;) {
        if (vv_entry_stands(log, vv_log_entry(log, i))) {
            return vv_log_entry(log, i);
        }
    }
    return NULL;
}

static bool stood_before(const VvLogEntry *entry, int64_t load) {
    return entry->load < load && (entry->undone_by == 0 || entry->undone_by >= load);
}

/* A prune or a rebuild logs, as compared_with, from which load on the table is still known. */
static bool forgot_before(const VvLogEntry *entry, int64_t load) {
    return (vv_entry_is(entry, "prune") || vv_entry_is(entry, "rebuild")) &&
           entry->compared_with >= load;
}

bool vv_log_undo_is_exact(const VvLog *log, const VvLogEntry *target, int64_t undo) {
    bool needs_past = false;
    bool is_forgotten = false;
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *other = vv_log_entry(log, i);
        is_forgotten |= other->load < undo && forgot_before(other, target->load);
        if (other == target || !vv_entry_is_delivery(other)) {
            continue;
        }
        if (stood_before(other, target->load) != stood_before(other, undo)) {
            return false;
        }
        needs_past |= stood_before(other, undo);
    }
    return !needs_past || !is_forgotten;
}

bool vv_log_ends_before(const VvLog *log, VvTime time) {
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (vv_entry_is_delivery(entry) && entry->load >= log->last_overwrite &&
            entry->latest_at >= time && (entry->undone_by == 0 || entry->earliest_at <= time)) {
            return false;
        }
    }
    return true;
}

char *vv_log_list_standing(const VvLog *log, int64_t first) {
    GString *loads = g_string_new("");
    for (guint i = log->entries->len; i-- > 0;) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->load >= first && vv_entry_stands(log, entry)) {
            g_string_append_printf(loads, "%s%" PRId64, loads->len > 0 ? ", " : "", entry->load);
        }
    }
    return g_string_free(loads, FALSE);
}

VvLogEntry vv_log_start_entry(const VvLog *log) {
    return (VvLogEntry){
        .load = log->next_load,
        .compared_with = log->next_load - 1,
        .last_row_id = log->last_row_id,
        .delivered_at = VV_NO_TIME,
        .stated_at = VV_NO_TIME,
        .earliest_at = VV_NO_TIME,
        .latest_at = VV_NO_TIME,
        .named_at = VV_NO_TIME,
    };
}

static void describe_delivery(VvScope *scope, const VvLogEntry *entry) {
    vv_scope_text(scope, "source", entry->source);
    vv_scope_text(scope, "digest", entry->digest);
    vv_scope_text(scope, "entity", entry->entity);
    vv_scope_text(scope, "delivery", entry->delivery);
    vv_scope_id(scope, "contract", entry->contract);
    vv_scope_time(scope, "delivered_at", entry->delivered_at);
    vv_scope_time(scope, "earliest_at", entry->earliest_at);
    vv_scope_time(scope, "latest_at", entry->latest_at);
    vv_scope_flag(scope, "has_row_times", entry->has_row_times);
    vv_scope_flag(scope, "ends_with_line_end", entry->ends_with_line_end);
    vv_scope_text(scope, "column_numbers", entry->column_numbers);
    vv_scope_text(scope, "flags", entry->flags);
    vv_scope_text(scope, "rules", entry->rules);
    vv_scope_text(scope, "watermark", entry->watermark);
    vv_scope_text(scope, "roles", entry->roles);
    vv_scope_text(scope, "inferences", entry->inferences);
    vv_scope_text(scope, "part_list", entry->parts);
    vv_scope_time(scope, "named_at", entry->named_at);
}

VvOk vv_log_append(const VvSql *sql, const VvLogEntry *entry) {
    g_autoptr(VvScope) scope = vv_scope_new(sql->scope);
    g_autofree char *user = g_utf8_make_valid(g_get_user_name(), -1);
    vv_scope_int(scope, "load", entry->load);
    vv_scope_text(scope, "mode", entry->mode);
    vv_scope_time(scope, "at", entry->stated_at);
    vv_scope_int(scope, "known_at", entry->compared_with);
    vv_scope_id(scope, "undoes", entry->undoes);
    vv_scope_int(scope, "last_row_id", entry->last_row_id);
    vv_scope_int(scope, "rows", entry->rows);
    vv_scope_int(scope, "added", entry->counts.added);
    vv_scope_int(scope, "changed", entry->counts.changed);
    vv_scope_int(scope, "removed", entry->counts.removed);
    vv_scope_int(scope, "duplicates", entry->duplicates);
    vv_scope_int(scope, "rejected", entry->rejected);
    vv_scope_int(scope, "suppressed", entry->suppressed);
    vv_scope_int(scope, "begun", entry->versions);
    describe_delivery(scope, entry);
    vv_scope_time(scope, "now", vv_time_now());
    vv_scope_text(scope, "user", user);
    return vv_sql_run(&(VvSql){sql->engine, scope, sql->error}, SQL(log, append));
}

VvOk vv_log_append_for(VvEngine *engine, const char *table_name, const VvLogEntry *entry,
                       VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_text(scope, "table_name", table_name);
    return vv_log_append(&(VvSql){engine, scope, error}, entry);
}

VvOk vv_log_count_changes(const VvSql *sql, VvLogEntry *entry) {
    g_autoptr(VarveRows) row =
        vv_sql_row(sql, SQL(log, count_changes, VV_TIME("at", entry->stated_at),
                            VV_INT("known_at", entry->compared_with)));
    if (row == NULL) {
        return false;
    }
    entry->counts = (VvCounts){vv_rows_int(row, 0), vv_rows_int(row, 1), vv_rows_int(row, 2)};
    return true;
}
