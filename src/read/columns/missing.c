#include "read/columns/missing.h"

#include <inttypes.h>

#include "base/text.h"
#include "model/model.h"

enum { MOST_NAMES_LISTED = 30 };

#define NESTED_HINT                                                                                \
    "\nif it lies within a nested value, give the column its path, as in `from: properties.id`; "  \
    "if the rows themselves do, set `rows` (--rows)"
#define EMPTY_HINT "pass --missing-columns empty to read what is missing as NULL"
#define EMPTY_SETTING_HINT                                                                         \
    "give the table `missing_columns: empty` in varve.yml and run `varve apply`, to read what is " \
    "missing as NULL"
#define KEYLESS_HINT                                                                               \
    "\nthe table has no key, so each row that had a value there then shows as removed and added"
#define RETIRED_HINT                                                                               \
    "\nif the source has dropped a column for good, give it `retired: true` in varve.yml and run " \
    "`varve apply`"

/* One file and what it lacks. The arrays borrow their names, and `fresh` ends with NULL. */
typedef struct {
    const VvBinding *binding;
    const VvPart *part;
    VvMatch *match;
    GPtrArray *fresh; /* its columns that no delivery had */
    GPtrArray *refused, *required, *tolerated;
} Review;

int vv_match_find(const VvMatch *match, const VvColumn *column) {
    guint position = 0;
    return g_ptr_array_find(match->columns, column, &position) ? (int)position : -1;
}

bool vv_matches_have(const GPtrArray *matches, const VvColumn *column) {
    for (guint i = 0; i < matches->len; i++) {
        if (vv_match_find(matches->pdata[i], column) >= 0) {
            return true;
        }
    }
    return false;
}

static bool names_column(const char *name, const VvTable *table, const VvColumn *column) {
    return name != NULL && vv_table_column(table, name) == column;
}

const char *vv_steering_role(const VvBinding *binding, const VvColumn *column) {
    const int role = vv_role_of(binding->table, binding->settings, column);
    return role >= 0 ? vv_role_title(role) : NULL;
}

bool vv_is_filled_by_entity(const VvBinding *binding, const VvColumn *column) {
    return binding->entity != NULL &&
           names_column(binding->table->entity_column, binding->table, column);
}

char *vv_list_names(const GPtrArray *names) {
    return vv_quote_some(names, MOST_NAMES_LISTED);
}

/* The new column that the missing one may have become, or NULL. */
static const char *likely_new_name(const Review *review, const char *missing) {
    const char *const *fresh = (const char *const *)review->fresh->pdata;
    const char *nearest = vv_nearest(missing, fresh);
    bool is_only_one = fresh[0] != NULL && fresh[1] == NULL;
    return nearest == NULL && is_only_one ? fresh[0] : nearest;
}

static char *alias_advice(const char *missing, const char *new_name) {
    g_autofree char *old_shown = vv_excerpt(missing, -1);
    g_autofree char *new_shown = vv_excerpt(new_name, -1);
    return g_strdup_printf("if %s was renamed, give it `aliases: [%s]` in varve.yml", old_shown,
                           new_shown);
}

/* What else may be the cause, as the end of a hint. */
static const char *other_remedy(const VvPart *part) {
    for (guint i = 0; part->format->has_nested_values && i < part->header.fields->len; i++) {
        if (vv_part_field(part, i)->type.kind == VARVE_JSON) {
            return NESTED_HINT;
        }
    }
    return part->source->is_query_result || part->format->has_nested_values
               ? ""
               : "\nif that is not the header, set `skip_rows`, or `header: 0` and `names` "
                 "(--header 0 --names id,name)";
}

/* For a column that has a `from`. Returns false. */
static bool hint_at_path(const Review *review, const VvColumn *column, VarveError *error) {
    g_autofree char *name = vv_excerpt(column->name, -1);
    g_autofree char *path = vv_excerpt(column->from, -1);
    return vv_hint(error, "%s comes from %s, which %s%s%s", name, path,
                   review->part->format->has_nested_values
                       ? "no record has: check its `from`"
                       : "the header lacks: only JSON and Parquet have nested values",
                   error->hint[0] != '\0' ? "\n" : "", error->hint);
}

static bool hint_at_needed(const Review *review, const char *name, GPtrArray *header,
                           VarveError *error) {
    const VvTable *table = review->binding->table;
    const VvColumn *column = vv_table_column(table, name);
    if (column != NULL && names_column(table->entity_column, table, column)) {
        return vv_hint(error, "pass --entity to say which entity the %s speaks for",
                       vv_part_noun(review->part));
    }
    if (column != NULL && column->from != NULL) {
        return hint_at_path(review, column, error);
    }
    if (review->part->header.advice != NULL) {
        return vv_hint(error, "%s", review->part->header.advice);
    }
    if (header->len == 1 && strpbrk(header->pdata[0], ";\t|") != NULL) {
        return vv_hint(error, "pass --separator if the columns are not separated by commas");
    }
    const char *new_name = likely_new_name(review, name);
    if (column != NULL && column->since_load != 0 && new_name != NULL) {
        g_autofree char *advice = alias_advice(name, new_name);
        return vv_hint(error, "%s%s", advice,
                       review->part->format->has_nested_values ? other_remedy(review->part) : "");
    }
    g_ptr_array_add(header, NULL);
    const char *nearest = vv_nearest(name, (const char *const *)header->pdata);
    if (nearest != NULL) {
        g_autofree char *shown = vv_excerpt(nearest, -1);
        return vv_hint(error, "did you mean %s?", shown);
    }
    return vv_hint(error,
                   "name one of the header's columns, or list this %s's name for it in "
                   "the column's `aliases` in varve.yml%s",
                   vv_part_noun(review->part), other_remedy(review->part));
}

static bool refuse_needed(const Review *review, const char *role, const char *name,
                          VarveError *error) {
    const VvPart *part = review->part;
    g_autoptr(GPtrArray) header = g_ptr_array_new();
    for (guint i = 0; i < part->header.fields->len; i++) {
        g_ptr_array_add(header, vv_part_field(part, i)->name);
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    g_autofree char *present = vv_list_names(header);
    vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": the %s %s is missing; the header has %s",
            part->source->name, part->header.line, role, shown, present);
    return hint_at_needed(review, name, header, error);
}

/* The ways to go on without the refused columns. Only a table without a key can lack key columns.
 */
static char *advice_to_do_without(const Review *review) {
    const VvTable *table = review->binding->table;
    bool lacks_key = false;
    for (guint i = 0; i < review->refused->len; i++) {
        lacks_key |= vv_table_is_key(table, vv_table_column(table, review->refused->pdata[i]));
    }
    return g_strconcat(table->brought_by != NULL ? EMPTY_SETTING_HINT : EMPTY_HINT,
                       lacks_key ? KEYLESS_HINT : RETIRED_HINT, NULL);
}

static bool refuse_missing(const Review *review, VarveError *error) {
    const GPtrArray *missing = review->refused;
    g_autofree char *names = vv_list_names(missing);
    vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": %s %s %s missing",
            review->part->source->name, review->part->header.line,
            missing->len == 1 ? "column" : "columns", names, missing->len == 1 ? "is" : "are");
    const char *old_name = missing->pdata[0];
    if (vv_table_column(review->binding->table, old_name)->varies_by_contract) {
        return vv_hint(error,
                       "if the %s follows another contract version, name it with "
                       "--contract N; else " EMPTY_HINT,
                       vv_part_noun(review->part));
    }
    for (guint i = missing->len; i-- > 0;) {
        if (vv_nearest(missing->pdata[i], (const char *const *)review->fresh->pdata) != NULL) {
            old_name = missing->pdata[i];
        }
    }
    const char *new_name = likely_new_name(review, old_name);
    g_autofree char *without = advice_to_do_without(review);
    if (new_name == NULL) {
        return vv_hint(error, "%s", without);
    }
    g_autofree char *advice = alias_advice(old_name, new_name);
    return vv_hint(error, "%s; else %s", advice, without);
}

static VvOk check_steering(const Review *review, VarveError *error) {
    const VvBinding *binding = review->binding;
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        const char *name = vv_role_column(binding->settings, role);
        if (name == NULL || (role == VV_MARKER_ROLE && binding->settings->empties_missing)) {
            continue;
        }
        if (vv_match_find(review->match, vv_table_column(binding->table, name)) < 0) {
            return refuse_needed(review, vv_role_title(role), name, error);
        }
    }
    return true;
}

static VvOk check_window(const Review *review, VarveError *error) {
    const VvBinding *binding = review->binding;
    const char *name = binding->settings->mode == VV_WINDOW ? binding->settings->window : NULL;
    return name == NULL ||
           vv_match_find(review->match, vv_table_column(binding->table, name)) >= 0 ||
           refuse_needed(review, "window's column", name, error);
}

static bool is_in(GHashTable *numbers, const VvColumn *column) {
    return numbers != NULL && g_hash_table_contains(numbers, GINT_TO_POINTER(column->number));
}

static VvOk review_absent(Review *review, const VvColumn *column, bool is_in_other_part,
                          VarveError *error) {
    const VvBinding *binding = review->binding;
    const VvTable *table = binding->table;
    bool is_named_key = !vv_table_is_keyless(table) && vv_table_is_key(table, column);
    if (is_named_key || names_column(table->entity_column, table, column)) {
        return refuse_needed(review, "key column", column->name, error);
    }
    bool is_of_other_version =
        binding->delivers != NULL ||
        (column->varies_by_contract && column->since_load == 0 && !is_in_other_part);
    if (is_in(binding->unexpected, column) || (is_of_other_version && !column->required)) {
        return true;
    }
    bool brings_new_column = review->fresh->pdata[0] != NULL;
    bool comes_later = is_in(binding->later, column) && !brings_new_column;
    bool never_came = column->since_load == 0 && !column->required;
    if ((comes_later || never_came) && !is_in_other_part) {
        g_ptr_array_add(review->tolerated, column->name);
    } else if (column->required) {
        g_ptr_array_add(review->required, column->name);
    } else if (!binding->settings->empties_missing) {
        g_ptr_array_add(review->refused, column->name);
    }
    return true;
}

/* An empty JSON array names no columns, and so lacks none, but it cannot start a table. */
static VvOk review_headless(const Review *review, const GPtrArray *matches, VarveError *error) {
    const GPtrArray *columns = review->binding->table->columns;
    for (guint i = 0; i < columns->len; i++) {
        const VvColumn *column = columns->pdata[i];
        if ((column->since_load != 0 && !column->is_withdrawn) ||
            vv_matches_have(matches, column)) {
            return true;
        }
    }
    vv_fail(error, VARVE_REFUSED, "%s has no rows, so it does not show the table's columns",
            review->part->source->name);
    return vv_hint(error, "start the table with a delivery that has rows");
}

/* A removal needs only its key, so where there may be nothing else, the first other row refuses. */
static VvOk check_values(const Review *review, VarveError *error) {
    if (review->required->len + review->refused->len == 0) {
        return true;
    }
    if (review->required->len > 0) {
        refuse_needed(review, "required column", review->required->pdata[0], error);
    } else {
        refuse_missing(review, error);
        const VvColumn *first = vv_table_column(review->binding->table, review->refused->pdata[0]);
        if (first->from != NULL) {
            hint_at_path(review, first, error);
        }
    }
    const VvSettings *settings = review->binding->settings;
    if (!vv_settings_mark_removals(settings) || vv_mode_is_full(settings->mode) ||
        vv_table_is_keyless(review->binding->table)) {
        return false;
    }
    review->match->shortfall = g_memdup2(error, sizeof *error);
    vv_error_clear(error);
    return true;
}

static VvOk review_part(Review *review, const GPtrArray *matches, VarveError *error) {
    const GPtrArray *brought = review->match->columns;
    if (brought->len == 0) {
        return review_headless(review, matches, error);
    }
    for (guint i = 0; i < brought->len; i++) {
        const VvColumn *column = brought->pdata[i];
        if (column->since_load == 0 && column->stored != NULL) {
            g_ptr_array_add(review->fresh, vv_part_field(review->part, i)->name);
        }
    }
    g_ptr_array_add(review->fresh, NULL);
    const GPtrArray *columns = review->binding->table->columns;
    for (guint i = 0; i < columns->len; i++) {
        const VvColumn *column = columns->pdata[i];
        bool is_absent = column->stored != NULL &&
                         !vv_table_leaves_out(review->binding->table, column) &&
                         vv_match_find(review->match, column) < 0 &&
                         !vv_is_filled_by_entity(review->binding, column);
        if (is_absent && !review_absent(review, column, vv_matches_have(matches, column), error)) {
            return false;
        }
    }
    return check_steering(review, error) && check_window(review, error) &&
           check_values(review, error);
}

VvOk vv_check_missing_columns(const GPtrArray *parts, const GPtrArray *matches,
                              const VvBinding *binding, VvMonitor *monitor, VarveError *error) {
    for (guint i = 0; i < parts->len; i++) {
        g_autoptr(GPtrArray) fresh = g_ptr_array_new();
        g_autoptr(GPtrArray) refused = g_ptr_array_new();
        g_autoptr(GPtrArray) required = g_ptr_array_new();
        g_autoptr(GPtrArray) tolerated = g_ptr_array_new();
        Review review = {binding, parts->pdata[i], matches->pdata[i], fresh,
                         refused, required,        tolerated};
        if (!review_part(&review, matches, error)) {
            return false;
        }
        if (tolerated->len > 0 && i == parts->len - 1) { /* every part lacks the same ones */
            g_autofree char *names = vv_list_names(tolerated);
            vv_notify(monitor, VARVE_WARNING, NULL, "%s lacks %s %s, read as NULL",
                      parts->len == 1 ? review.part->source->name : "the delivery",
                      tolerated->len == 1 ? "column" : "columns", names);
        }
    }
    return true;
}

/* An alias will do, but not the name that the column has in another version. */
static bool stands_for(const char *field, const VvColumn *column, const char *delivered) {
    return vv_name_equal(field, delivered) || vv_names_find(column->contract_names, field) < 0;
}

static bool is_always_allowed(const VvBinding *binding, const VvColumn *column) {
    return vv_steering_role(binding, column) != NULL ||
           vv_table_leaves_out(binding->table, column) ||
           names_column(binding->table->entity_column, binding->table, column);
}

static void append_problem(GString *problems, const char *verb, const GPtrArray *names) {
    if (names->len > 0) {
        g_autofree char *list = vv_list_names(names);
        g_string_append_printf(problems, "%s%s %s", problems->len > 0 ? "; " : "", verb, list);
    }
}

static bool refuse_misfit(const VvPart *part, const VvBinding *binding, const GPtrArray *missing,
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
        return vv_hint(error, "pass --entity to say which entity the %s speaks for",
                       vv_part_noun(part));
    }
    g_autofree char *all = vv_list_names(binding->delivers);
    return vv_hint(error, "that version delivers %s; mend the %s, or give the version it follows",
                   all, vv_part_noun(part));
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
        } else if (column == NULL || !(vv_table_leaves_out(binding->table, column) ||
                                       vv_is_filled_by_entity(binding, column))) {
            g_ptr_array_add(missing, name);
        }
    }
    for (guint i = 0; i < match->len; i++) {
        if (!g_hash_table_contains(met, match->pdata[i]) &&
            !is_always_allowed(binding, match->pdata[i])) {
            g_ptr_array_add(unexpected, vv_part_field(part, i)->name);
        }
    }
    return missing->len + unexpected->len == 0 ||
           refuse_misfit(part, binding, missing, unexpected, error);
}
