/* Gives a derived table that is rebuilt the columns of its new query. */
#include "base/text.h"
#include "command/derive/private.h"
#include "model/lineage/lineage.h"

VvResult *vv_reshape_begin(const VvSession *session, const VvTable *wanted, VvTable *old,
                           VarveError *error) {
    g_autoptr(VvModel) names = vv_lineage_overlay(session->applied, session->wanted);
    g_autoptr(VvResult) result = NULL;
    const VvTable *awaited = vv_derived_unstored_input(names, session->applied, wanted);
    if (!vv_derived_check_text(session->engine, names, wanted, error) ||
        (awaited == NULL && !vv_derived_check_bound(session->engine, session->applied, wanted,
                                                    &result, &awaited, error))) {
        vv_error_prefix(error, "derived table %s", wanted->name);
        return NULL;
    }
    if (awaited != NULL) {
        vv_fail(error, VARVE_REFUSED, "%s reads %s, which has had no load", wanted->name,
                awaited->name);
        vv_hint(error, "load or sync that first");
        return NULL;
    }
    if (!vv_result_scale_numbers(result, wanted)) {
        return NULL;
    }
    for (guint i = 0; i < old->columns->len; i++) {
        VvColumn *column = old->columns->pdata[i];
        const VvColumn *listed = vv_table_column(wanted, column->name);
        column->type_is_declared &=
            column->stored == NULL || (listed != NULL && listed->type_is_declared);
    }
    vv_result_retype(result, old, true);
    return g_steal_pointer(&result);
}

static bool keeps_values(const VvOutput *output, const VvColumn *column, const VvColumn *listed) {
    if (listed != NULL && listed->type_is_declared) {
        return true;
    }
    const VarveType given = output->given.type.kind;
    if (output->given.is_wide_number) {
        return vv_is_number(column->type.kind);
    }
    return column->type.kind == given ||
           (column->type.kind == VARVE_DECIMAL && given == VARVE_INTEGER);
}

/* The column that continues one of `next`, or else a new one. Either is last in `next` then. */
static void place_column(const VvOutput *output, const VvTable *wanted, VvTable *next,
                         GPtrArray *changes) {
    const VvColumn *listed = vv_table_column(wanted, output->name);
    VvColumn *column = vv_table_column(next, output->name);
    guint place = 0;
    if (g_ptr_array_find(next->columns, column, &place)) {
        const bool stays = column->since_load == 0 || keeps_values(output, column, listed);
        g_ptr_array_add(stays ? next->columns : next->former,
                        g_ptr_array_steal_index(next->columns, place));
        if (stays) {
            return;
        }
    }
    g_ptr_array_add(changes, g_strdup_printf("column %s: %s", output->name,
                                             column != NULL ? "another type" : "new column"));
    VvColumn *added = vv_table_add_column(next, column != NULL ? column->name : output->name);
    if (column != NULL) {
        added->required = column->required;
        g_ptr_array_extend_and_steal(added->aliases, vv_strings_copy(column->aliases));
    }
}

/* Those that no output has moved behind them. */
static void drop_others(VvTable *next, guint kept, GPtrArray *changes) {
    while (next->columns->len > kept) {
        VvColumn *column = g_ptr_array_steal_index(next->columns, 0);
        const int in_key = vv_names_find(next->key, column->name);
        if (in_key >= 0 && vv_table_is_keyless(next)) {
            g_ptr_array_remove_index(next->key, (guint)in_key);
        }
        if (column->stored != NULL) {
            g_ptr_array_add(changes, g_strdup_printf("column %s: dropped", column->name));
        }
        g_ptr_array_add(next->former, column);
    }
}

void vv_reshape(const VvResult *result, const VvTable *wanted, VvTable *next, int64_t load,
                GPtrArray *changes) {
    for (guint i = 0; i < result->outputs->len; i++) {
        const VvOutput *output = vv_output(result, i);
        place_column(output, wanted, next, changes);
        VvColumn *column = next->columns->pdata[next->columns->len - 1];
        if (column->since_load == 0 && !column->type_is_declared) {
            column->type = output->given.type;
        }
    }
    drop_others(next, result->outputs->len, changes);
    /* They were former columns only so that no new one takes their storage, and its values. */
    vv_table_settle(next, &next->settings, false);
    g_ptr_array_set_size(next->former, 0);
    for (guint i = 0; i < next->columns->len; i++) {
        VvColumn *column = next->columns->pdata[i];
        if (column->since_load == 0) {
            vv_column_arrive(next, column, load);
        }
    }
}
