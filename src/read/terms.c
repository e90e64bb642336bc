#include "read/terms.h"

#include <inttypes.h>

#include "base/text.h"
#include "read/missing.h"

/* An alias will do, but not the name that the column has in another version. */
static bool stands_for(const char *field, const VvColumn *column, const char *delivered) {
    return vv_name_equal(field, delivered) || vv_names_find(column->contract_names, field) < 0;
}

static bool is_always_allowed(const VvBinding *binding, const VvColumn *column) {
    const char *entity = binding->table->entity_column;
    return vv_steering_role(binding, column) != NULL ||
           (entity != NULL && vv_table_column(binding->table, entity) == column);
}

static void append_problem(GString *problems, const char *verb, const GPtrArray *names) {
    if (names->len > 0) {
        g_autofree char *list = vv_list_names(names);
        g_string_append_printf(problems, "%s%s %s", problems->len > 0 ? "; " : "", verb, list);
    }
}

static bool refuse(const VvPart *part, const VvBinding *binding, const GPtrArray *missing,
                   const GPtrArray *unexpected, VarveError *error) {
    g_autoptr(GString) problems = g_string_new("");
    append_problem(problems, "missing", missing);
    append_problem(problems, "unexpected", unexpected);
    vv_fail(error, VARVE_REFUSED,
            "%s, line %" PRId64 ": the columns do not fit contract version %" PRId64
            " of table %s: %s",
            part->source->name, part->header.line, binding->contract, binding->table->name,
            problems->str);
    const char *entity = binding->table->entity_column;
    if (entity != NULL && vv_names_find(missing, entity) >= 0) {
        return vv_hint(error, "pass --entity to say which entity the file speaks for");
    }
    g_autofree char *all = vv_list_names(binding->delivers);
    return vv_hint(error, "that version delivers %s; mend the file, or give the version it follows",
                   all);
}

VvOk vv_check_contract_terms(const VvPart *part, const GPtrArray *match, const VvBinding *binding,
                             VarveError *error) {
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    g_autoptr(GPtrArray) unexpected = g_ptr_array_new();
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (guint i = 0; match->len > 0 && i < binding->delivers->len; i++) {
        char *name = binding->delivers->pdata[i];
        VvColumn *column = vv_table_column(binding->table, name);
        guint field = 0;
        if (column != NULL && g_ptr_array_find((GPtrArray *)match, column, &field) &&
            stands_for(vv_part_field(part, field)->name, column, name)) {
            g_hash_table_add(met, column);
        } else if (column == NULL || !vv_is_filled_by_entity(binding, column)) {
            g_ptr_array_add(missing, name);
        }
    }
    for (guint i = 0; i < match->len; i++) {
        if (!g_hash_table_contains(met, match->pdata[i]) &&
            !is_always_allowed(binding, match->pdata[i])) {
            g_ptr_array_add(unexpected, vv_part_field(part, i)->name);
        }
    }
    return missing->len + unexpected->len == 0 || refuse(part, binding, missing, unexpected, error);
}
