#include "command/repair/remodel.h"

#include "base/text.h"
#include "model/difference/difference.h"

/* 0 for a column that has no values. */
static int64_t arrival_of(const VvColumn *column) {
    return column->stored != NULL ? column->since_load : 0;
}

/* Among the columns that `wanted` takes for one with `column`: the one whose values arrived first,
 * or last. */
static VvColumn *find_sibling(const VvTable *table, const VvTable *wanted, VvColumn *column,
                              bool last) {
    const VvColumn *listed = vv_table_column(wanted, column->name);
    VvColumn *found = NULL;
    for (guint i = 0; listed != NULL && i < table->columns->len; i++) {
        VvColumn *other = table->columns->pdata[i];
        const int64_t best = found != NULL ? arrival_of(found) : 0;
        const int64_t own = arrival_of(other);
        const bool is_better =
            found == NULL || (last ? own > best : own > 0 && (best == 0 || own < best));
        if (is_better && vv_column_answers_to(listed, other->name) &&
            vv_table_column(wanted, other->name) == listed) {
            found = other;
        }
    }
    return found != NULL ? found : column;
}

VvTable *vv_remodel_types(const VvTable *table, const VvTable *wanted, GPtrArray *changes) {
    VvTable *retyped = vv_table_copy(table);
    for (guint i = 0; i < retyped->columns->len; i++) {
        VvColumn *column = retyped->columns->pdata[i];
        const VvColumn *listed = vv_table_column(wanted, column->name);
        const VvColumn *giver = listed != NULL && listed->type_is_declared
                                    ? listed
                                    : find_sibling(table, wanted, table->columns->pdata[i], true);
        if (column->stored == NULL || vv_type_equal(column->type, giver->type)) {
            continue;
        }
        g_ptr_array_add(changes, g_strdup_printf("column %s: type: %s -> %s", column->name,
                                                 vv_type_text(column->type).text,
                                                 vv_type_text(giver->type).text));
        column->type = giver->type;
        column->type_is_declared = giver->type_is_declared;
        column->unifies_numbers = false;
        g_clear_pointer(&column->settled_format, g_free);
    }
    return retyped;
}

/* The survivor takes the other's place in the key, unless it has one. */
static void absorb(VvTable *table, VvColumn *survivor, VvColumn *other) {
    const int in_key = vv_names_find(table->key, other->name);
    if (in_key >= 0 && vv_names_find(table->key, survivor->name) >= 0) {
        g_ptr_array_remove_index(table->key, (guint)in_key);
    } else if (in_key >= 0) {
        g_free(table->key->pdata[in_key]);
        table->key->pdata[in_key] = g_strdup(survivor->name);
    }
    survivor->unifies_numbers &= other->unifies_numbers || other->since_load == 0;
    survivor->is_withdrawn &= other->is_withdrawn;
    g_ptr_array_remove(table->columns, other);
}

VvTable *vv_remodel(const VvTable *table, const VvTable *wanted, GPtrArray *changes) {
    g_autoptr(VvTable) merged = vv_table_copy(table);
    g_ptr_array_set_size(merged->former, 0);
    for (guint i = merged->columns->len; i-- > 0;) {
        VvColumn *column = merged->columns->pdata[i];
        VvColumn *survivor = find_sibling(merged, wanted, column, false);
        if (survivor != column) {
            g_ptr_array_add(changes, g_strdup_printf("the columns %s and %s are merged",
                                                     survivor->name, column->name));
            absorb(merged, survivor, column);
        }
    }
    g_autoptr(GPtrArray) differences = vv_changes_new();
    VvTable *next = vv_table_reconcile(merged, wanted, differences);
    for (guint i = 0; i < differences->len; i++) {
        const VvChange *change = differences->pdata[i];
        g_ptr_array_add(changes,
                        change->column != NULL
                            ? g_strdup_printf("column %s: %s", change->column, change->what)
                            : g_strdup(change->what));
    }
    return next;
}
