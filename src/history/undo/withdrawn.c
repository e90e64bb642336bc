/* Takes out of a table's definition what only withdrawn loads brought. */
#include "history/undo/undo.h"
#include "model/model.h"

static bool was_brought_by_others(const VvTable *table, const VvColumn *column, const VvLog *log) {
    if (column->stored == NULL) {
        return vv_steering_first_load(table, column, log) != 0;
    }
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (vv_entry_has_say(entry) && vv_entry_brought(entry, column->number)) {
            return true;
        }
    }
    return false;
}

/* A fingerprint holds the key as it was typed and numbered. And a delivery without columns, or
 * with --entity, has the key without bringing it. */
static bool is_needed_as_key(const VvTable *table, const VvColumn *column, const VvLog *log) {
    const bool is_named =
        table->key_kind != VV_KEY_ALL_COLUMNS ||
        (table->entity_column != NULL && vv_table_column(table, table->entity_column) == column);
    return vv_table_is_key(table, column) &&
           (log->erasures > 0 || (is_named && vv_log_latest_standing(log) != NULL));
}

/* The first load that brought the column and was not undone exactly, or NULL. Only an exact undo is
 * sure to take untracked values along. */
static const VvLogEntry *find_inexact(const VvLog *log, const VvColumn *column) {
    if (column->stored == NULL || vv_log_latest_standing(log) == NULL) {
        return NULL;
    }
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->load >= MAX(column->since_load, log->last_overwrite) &&
            vv_entry_brought(entry, column->number) &&
            !vv_log_undo_is_exact(log, entry, entry->undone_by)) {
            return entry;
        }
    }
    return NULL;
}

VvOk vv_withdrawn_mark(VvEngine *engine, VvTable *table, const VvLog *log, guint *count,
                       VarveError *error) {
    g_autoptr(GArray) revisions = NULL; /* read once they are needed */
    *count = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        const VvLogEntry *first = vv_log_find(log, column->since_load);
        column->is_withdrawn = first != NULL && first->undone_by != 0 &&
                               !was_brought_by_others(table, column, log) &&
                               !is_needed_as_key(table, column, log);
        const VvLogEntry *inexact = column->is_withdrawn ? find_inexact(log, column) : NULL;
        if (inexact != NULL) {
            revisions =
                revisions != NULL ? revisions : vv_revisions_read(engine, table->name, error);
            if (revisions == NULL) {
                return false;
            }
            column->is_withdrawn = !vv_revisions_left_untracked(revisions, inexact, column);
        }
        *count += column->is_withdrawn;
    }
    return true;
}

/* It steered other loads, and a withdrawn one stored it as data. */
static bool give_role_back(VvTable *table, VvColumn *column, const VvLog *log) {
    const int64_t steered = vv_steering_first_load(table, column, log);
    if (steered == 0 || column->on_change != VV_AS_TABLE) {
        return false;
    }
    vv_table_release_column(table, column, log->next_load);
    column->since_load = steered;
    column->is_withdrawn = false;
    return true;
}

/* Whether the model, by an alias, takes `column` for another one that is staying. */
static bool is_merged(const VvTable *table, const VvColumn *column, const VvTable *listed) {
    const VvColumn *wanted = vv_table_column(listed, column->name);
    for (guint i = 0; wanted != NULL && i < table->columns->len; i++) {
        const VvColumn *other = table->columns->pdata[i];
        if (other != column && other->stored != NULL &&
            vv_table_column(listed, other->name) == wanted) {
            return true;
        }
    }
    return false;
}

/* Returns whether the column is to leave the table. */
static bool shed_column(VvTable *table, VvColumn *column, const VvLog *log,
                        const VvShedding *shedding, bool must_stay) {
    const VvColumn *listed = vv_table_column(shedding->listed, column->name);
    const bool is_retyped =
        listed != NULL && listed->type_is_declared && !vv_type_equal(listed->type, column->type);
    if (!must_stay && give_role_back(table, column, log)) {
        return false;
    }
    if (is_merged(table, column, shedding->listed) || (listed == NULL && !must_stay)) {
        vv_table_release_column(table, column, log->next_load);
        return true;
    }
    if (listed != NULL && (shedding->is_for_delivery || is_retyped)) {
        column->type_is_declared &= listed->type_is_declared;
        vv_table_renew_column(table, column, log->next_load);
        if (g_str_equal(column->folded, listed->folded)) {
            vv_column_rename(column, listed->name);
        }
    }
    return false;
}

/* The columns that a first delivery lacks follow its own in the order of the model. */
static void take_listed_order(VvTable *table, const VvTable *listed) {
    for (guint i = 0; i < listed->columns->len; i++) {
        const char *name = ((const VvColumn *)listed->columns->pdata[i])->name;
        guint place = 0;
        if (g_ptr_array_find(table->columns, vv_table_column(table, name), &place)) {
            g_ptr_array_add(table->columns, g_ptr_array_steal_index(table->columns, place));
        }
    }
}

/* A column that has not arrived may still get another type, number or place. Beside rows, that must
 * not leave its storage unknown. */
static void record_unused_storage(VvTable *table, int64_t until, bool starts_anew) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && column->since_load == 0 &&
            (starts_anew || vv_columns_find_stored(table->former, column->stored) == NULL)) {
            vv_table_keep_former(table, column, until);
        }
    }
}

static bool has_marks(const VvTable *table) {
    bool has = false;
    for (guint i = 0; i < table->columns->len; i++) {
        has |= ((const VvColumn *)table->columns->pdata[i])->is_withdrawn;
    }
    return has;
}

void vv_withdrawn_shed(VvTable *table, const VvLog *log, const VvShedding *shedding) {
    const bool is_bare = !vv_table_is_shaped(table);
    const bool starts_anew = is_bare && shedding->is_for_delivery;
    if (has_marks(table) || table->former->len > 0) {
        record_unused_storage(table, log->next_load, starts_anew);
    }
    g_autoptr(GPtrArray) leaving = g_ptr_array_new();
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        const bool must_stay = (is_bare && !starts_anew) ||
                               g_ptr_array_find((GPtrArray *)shedding->read, column, NULL);
        if (column->is_withdrawn && shed_column(table, column, log, shedding, must_stay)) {
            g_ptr_array_add(leaving, column);
        }
    }
    for (guint i = 0; i < leaving->len; i++) {
        g_ptr_array_remove(table->columns, leaving->pdata[i]);
    }
    if (starts_anew) {
        take_listed_order(table, shedding->listed);
    }
    vv_inferences_replay(table, log);
}
