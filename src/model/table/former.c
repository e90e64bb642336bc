/* Former columns: keeping them, and bringing them back for a question about the past. */
#include "base/text.h"
#include "model/table/table.h"

static guint place_of(const VvTable *table, const VvColumn *column) {
    guint place = 0;
    g_ptr_array_find(table->columns, column, &place);
    return place;
}

VvColumn *vv_table_keep_former(VvTable *table, const VvColumn *column, int64_t until) {
    VvColumn *former = vv_column_copy(column);
    former->on_change = vv_table_on_change(table, column);
    former->until_load = until;
    former->place = (int)place_of(table, column);
    former->is_withdrawn = false;
    g_clear_pointer(&former->settled_format, g_free);
    g_ptr_array_add(table->former, former);
    return former;
}

void vv_table_release_column(VvTable *table, VvColumn *column, int64_t until) {
    if (column->stored != NULL) {
        vv_table_keep_former(table, column, until);
    }
    const int in_key = vv_names_find(table->key, column->name);
    if (table->key_kind == VV_KEY_ALL_COLUMNS && in_key >= 0) {
        g_ptr_array_remove_index(table->key, (guint)in_key);
    }
    vv_column_unstore(column);
}

void vv_table_renew_column(VvTable *table, VvColumn *column, int64_t until) {
    if (column->stored != NULL) {
        vv_table_keep_former(table, column, until);
    }
    column->since_load = 0;
    column->is_withdrawn = false;
    g_clear_pointer(&column->settled_format, g_free);
    if (!column->type_is_declared) {
        column->type = (VvType){.kind = VARVE_TEXT};
    }
}

void vv_column_unstore(VvColumn *column) {
    g_clear_pointer(&column->stored, g_free);
    column->number = 0;
}

/* Whether present rows may have values in that storage, other than those of `column`. */
static bool is_in_use(const VvTable *table, const char *stored, const VvColumn *column) {
    for (guint i = 0; i < table->former->len; i++) {
        const VvColumn *former = table->former->pdata[i];
        if (former->successor != NULL && g_str_equal(former->stored, stored)) {
            return true;
        }
    }
    const VvColumn *user = vv_columns_find_stored(table->columns, stored);
    return user != NULL && user != column;
}

const VvColumn *vv_table_last_former(const VvTable *table, const VvColumn *column) {
    for (guint i = table->former->len; i-- > 0;) {
        const VvColumn *former = table->former->pdata[i];
        if (vv_column_answers_to(column, former->name)) {
            return is_in_use(table, former->stored, column) ? NULL : former;
        }
    }
    return NULL;
}

const VvColumn *vv_table_any_column(const VvTable *table, const char *name) {
    const VvColumn *column = vv_table_column(table, name);
    for (guint i = table->former->len; (column == NULL || column->stored == NULL) && i-- > 0;) {
        const VvColumn *former = table->former->pdata[i];
        column = vv_column_answers_to(former, name) ? former : column;
    }
    return column;
}

/* The storage that it takes over from a former column may hold keys in any spelling. */
void vv_column_arrive(const VvTable *table, VvColumn *column, int64_t load) {
    const VvColumn *former = vv_table_last_former(table, column);
    column->since_load = load;
    column->unifies_numbers =
        column->type.kind == VARVE_JSON &&
        (former == NULL || former->unifies_numbers || !vv_table_is_key(table, column));
}

/* The column that has taken over from `former`, or NULL. */
static VvColumn *find_heir(const VvTable *table, const VvColumn *former) {
    VvColumn *heir = vv_columns_find_stored(table->columns, former->successor);
    heir = heir != NULL ? heir : vv_columns_find_stored(table->columns, former->stored);
    if (heir != NULL) {
        return heir;
    }
    heir = vv_table_column(table, former->name);
    const bool came_later = heir != NULL && (heir->stored == NULL || heir->since_load == 0 ||
                                             heir->since_load >= former->until_load);
    return came_later ? heir : NULL;
}

/* Keys and contracts may call it by its heir's names. */
static void take_names(VvColumn *column, const VvColumn *heir) {
    g_ptr_array_extend_and_steal(column->aliases, vv_strings_copy(heir->aliases));
    g_ptr_array_add(column->aliases, g_strdup(heir->name));
    g_ptr_array_unref(column->contract_names);
    column->contract_names = vv_strings_copy(heir->contract_names);
}

/* Appends it to the columns, in place of its heir. */
static void bring_back(VvTable *table, const VvColumn *former, int64_t last) {
    VvColumn *heir = find_heir(table, former);
    const VvColumn *namesake = vv_table_column(table, former->name);
    const bool is_name_taken =
        namesake != NULL && namesake != heir && g_str_equal(namesake->folded, former->folded);
    const bool is_relieved = former->until_load <= last && heir != NULL && heir->stored != NULL &&
                             heir->since_load <= last;
    if (is_name_taken || is_relieved) {
        return;
    }
    VvColumn *column = vv_column_copy(former);
    if (heir != NULL) {
        take_names(column, heir);
        g_ptr_array_remove(table->columns, heir);
    }
    g_ptr_array_add(table->columns, column);
}

static gint by_place(gconstpointer a, gconstpointer b) {
    return (*(const VvColumn *const *)a)->place - (*(const VvColumn *const *)b)->place;
}

/* Those that left at one load have their places from before any of them left. */
static void put_in_place(VvTable *table, int64_t until) {
    g_autoptr(GPtrArray) back = g_ptr_array_new();
    for (guint i = table->columns->len; i-- > 0;) {
        if (((const VvColumn *)table->columns->pdata[i])->until_load == until) {
            g_ptr_array_add(back, g_ptr_array_steal_index(table->columns, i));
        }
    }
    g_ptr_array_sort(back, by_place);
    for (guint i = 0; i < back->len; i++) {
        VvColumn *column = back->pdata[i];
        g_ptr_array_insert(table->columns, MIN(column->place, (gint)table->columns->len), column);
    }
}

static void key_on_known_columns(VvTable *table, int64_t last) {
    g_autoptr(GPtrArray) key = vv_strings_new();
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored != NULL && column->since_load <= last) {
            g_ptr_array_add(key, g_strdup(column->name));
        }
    }
    if (key->len > 0) {
        g_ptr_array_unref(table->key);
        table->key = g_steal_pointer(&key);
    }
}

VvTable *vv_table_as_known(const VvTable *table, int64_t first, int64_t last) {
    VvTable *known = vv_table_copy(table);
    bool differs = false;
    for (guint i = table->former->len; i-- > 0;) {
        const VvColumn *former = table->former->pdata[i];
        const VvColumn *next = i > 0 ? table->former->pdata[i - 1] : NULL;
        if (former->until_load <= first) {
            continue;
        }
        bring_back(known, former, last);
        if (next == NULL || next->until_load != former->until_load) {
            put_in_place(known, former->until_load);
        }
        differs = true;
    }
    if (differs && known->key_kind == VV_KEY_ALL_COLUMNS) {
        key_on_known_columns(known, last);
    }
    return known;
}

static bool is_hashed_otherwise(const VvTable *table, const VvColumn *former, int64_t last) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        const bool has_number = column->number == former->number;
        const bool is_alike = has_number && vv_table_on_change(table, column) == former->on_change;
        if (column->stored != NULL && column->since_load <= last &&
            (vv_column_answers_to(column, former->name) ? !is_alike : has_number)) {
            return true;
        }
    }
    return false;
}

bool vv_table_is_hashed_anew(const VvTable *table, int64_t first, int64_t last) {
    for (guint i = 0; i < table->former->len; i++) {
        const VvColumn *former = table->former->pdata[i];
        const bool was_there = former->since_load > 0 && former->since_load <= first;
        if (was_there && former->until_load > first && former->until_load <= last &&
            is_hashed_otherwise(table, former, last)) {
            return true;
        }
    }
    return false;
}
