/* Gives a table what storage needs: its key, and lasting names and numbers. */
#include <string.h>

#include "base/text.h"
#include "model/table/table.h"

enum { LONGEST_STEM = 48, STEM_HASH_DIGITS = 12, LONGEST_STORED = 60 };

/* Lower-case letters, digits and "_", starting with a letter. */
static char *plain_form(const char *name, size_t longest) {
    GString *plain = g_string_new(g_ascii_isalpha(name[0]) ? "" : "t");
    for (; *name != '\0' && plain->len < longest; name++) {
        if (g_ascii_isalnum(*name) || *name == '_') {
            g_string_append_c(plain, g_ascii_tolower(*name));
        } else if (plain->str[plain->len - 1] != '_') {
            g_string_append_c(plain, '_');
        }
    }
    return g_string_free(plain, FALSE);
}

char *vv_table_stem(const VvTable *table) {
    g_autofree char *whole = plain_form(table->name, LONGEST_STEM);
    if (g_str_equal(whole, table->name)) {
        return g_steal_pointer(&whole);
    }
    g_autofree char *folded = vv_name_fold(table->name);
    g_autofree char *start = plain_form(folded, LONGEST_STEM - STEM_HASH_DIGITS - 1);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, folded, -1);
    return g_strdup_printf("%s_%.*s", start, STEM_HASH_DIGITS, hash);
}

bool vv_column_only_steers(const VvTable *table, const VvSettings *settings,
                           const VvColumn *column) {
    bool steers = column->stored == NULL && column->since_load != 0; /* or has done so */
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        steers = steers || vv_column_answers_to(column, vv_role_column(settings, role));
    }
    return steers && column->on_change == VV_AS_TABLE && !vv_table_is_key(table, column) &&
           !vv_column_answers_to(column, table->entity_column) &&
           !vv_column_answers_to(column, settings->window);
}

static char *respelled(char *name, const VvTable *speller) {
    const VvColumn *column = name != NULL ? vv_table_column(speller, name) : NULL;
    if (column == NULL) {
        return name;
    }
    g_free(name);
    return g_strdup(column->name);
}

void vv_table_respell(VvTable *table, const VvTable *speller) {
    for (guint i = 0; i < table->key->len; i++) {
        table->key->pdata[i] = respelled(table->key->pdata[i], speller);
    }
    for (guint i = 0; i < table->partition->len; i++) {
        table->partition->pdata[i] = respelled(table->partition->pdata[i], speller);
    }
    for (guint i = 0; i < table->erased_columns->len; i++) {
        table->erased_columns->pdata[i] = respelled(table->erased_columns->pdata[i], speller);
    }
    table->entity_column = respelled(table->entity_column, speller);
}

static const VvColumn *ensure_column(VvTable *table, const char *name) {
    const VvColumn *column = vv_table_column(table, name);
    return column != NULL ? column : vv_table_add_column(table, name);
}

static void key_on_required(VvTable *table, const VvSettings *settings) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->required && !vv_column_only_steers(table, settings, column)) {
            g_ptr_array_add(table->key, g_strdup(column->name));
            table->key_kind = VV_KEY_REQUIRED;
        }
    }
}

static void key_on_all_columns(VvTable *table) {
    table->key_kind = VV_KEY_ALL_COLUMNS;
    for (guint i = table->key->len; i-- > 0;) {
        if (vv_table_column(table, table->key->pdata[i])->stored == NULL) {
            g_ptr_array_remove_index(table->key, i); /* it was withdrawn, and is back to steer */
        }
    }
    /* Append only: key order is part of the stored key, whatever order users see. */
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < table->key->len; i++) {
        g_hash_table_add(listed, table->key->pdata[i]);
    }
    /* A database fills a new column in its old rows, which would all get another identity. */
    const bool may_grow =
        table->brought_by == NULL || table->key->len == 0 || !vv_table_is_shaped(table);
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        if (column->stored == NULL || g_hash_table_contains(listed, column->name)) {
            continue;
        }
        if (may_grow) {
            g_ptr_array_add(table->key, g_strdup(column->name));
        } else {
            table->key_kind = VV_KEY_FIRST_COLUMNS;
        }
    }
}

static void complete_key(VvTable *table, const VvSettings *settings) {
    if (table->key_kind == VV_KEY_OPEN && table->key->len > 0) {
        table->key_kind = VV_KEY_GIVEN;
    } else if (table->key_kind == VV_KEY_OPEN) {
        key_on_required(table, settings);
    }
    for (guint i = 0; i < table->key->len; i++) {
        ensure_column(table, table->key->pdata[i]);
    }
    if (table->entity_column != NULL) {
        const VvColumn *entity = ensure_column(table, table->entity_column);
        bool is_listed = table->key_kind == VV_KEY_GIVEN || table->key_kind == VV_KEY_REQUIRED;
        if (is_listed && !vv_table_is_key(table, entity)) {
            g_ptr_array_add(table->key, g_strdup(entity->name));
        }
    }
    vv_table_respell(table, table);
}

/* `taken` holds the folded names in storage, and gains this one. */
static char *choose_stored_name(const VvColumn *column, GHashTable *taken) {
    bool is_usable = column->folded[0] != '_' && !g_str_equal(column->folded, "rowid") &&
                     strlen(column->name) <= LONGEST_STORED;
    char *name = is_usable ? g_strdup(column->name) : g_strdup_printf("c%d", column->number);
    for (int attempt = 1; !g_hash_table_add(taken, vv_name_fold(name)); attempt++) {
        g_free(name);
        name = g_strdup_printf("c%d_%d", column->number, attempt);
    }
    return name;
}

static bool suits_its_storage(const VvTable *table, const VvColumn *column) {
    const VvColumn *former = vv_columns_find_stored(table->former, column->stored);
    return former == NULL || vv_type_equal(former->type, column->type);
}

static char *find_storage(const VvTable *table, const VvColumn *column, GHashTable *taken) {
    const VvColumn *former = vv_table_last_former(table, column);
    return former != NULL && vv_type_equal(former->type, column->type)
               ? g_strdup(former->stored)
               : choose_stored_name(column, taken);
}

/* Adds their storage to `taken`, and returns their highest number. */
static int list_stored(const GPtrArray *columns, GHashTable *taken) {
    int highest = 0;
    for (guint i = 0; i < columns->len; i++) {
        const VvColumn *column = columns->pdata[i];
        if (column->stored != NULL) {
            g_hash_table_add(taken, vv_name_fold(column->stored));
            highest = MAX(highest, column->number);
        }
    }
    return highest;
}

static void store_columns(VvTable *table, const VvSettings *settings) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const bool has_past = vv_table_has_past(table);
    list_stored(table->former, taken);
    int highest = list_stored(table->columns, taken);
    for (guint i = 0; i < table->columns->len; i++) {
        VvColumn *column = table->columns->pdata[i];
        const bool is_data = !column->retired && !vv_column_only_steers(table, settings, column);
        if (!is_data && !has_past) {
            vv_column_unstore(column);
        } else if (column->stored != NULL ? !suits_its_storage(table, column) : is_data) {
            column->number = column->stored != NULL ? column->number : ++highest;
            g_clear_pointer(&column->stored, g_free);
            column->stored = find_storage(table, column, taken);
        }
    }
}

void vv_table_settle(VvTable *table, const VvSettings *settings, bool has_delivery) {
    complete_key(table, settings);
    store_columns(table, settings);
    if (table->key_kind == VV_KEY_ALL_COLUMNS || (table->key_kind == VV_KEY_OPEN && has_delivery)) {
        key_on_all_columns(table);
    }
}
