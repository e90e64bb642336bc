/* What a source's catalog adds to a table's definition: its key, its references, wider types. */
#include "base/text.h"
#include "command/sync/members/members.h"
#include "history/migrate/migrate.h"

enum { DOUBLE_DIGITS = 15 };

static VvSession *session_of(const VvMembers *members) {
    return members->job->ledger->session;
}

static void take_origin(const VvMembers *members, const VvMember *member, VvTable *table) {
    g_free(table->brought_by);
    g_free(table->origin);
    table->brought_by = g_strdup(members->source->name);
    table->origin = g_strdup(member->relation->qualified);
    if (vv_table_has_own_source(table)) { /* from before, as the file leaves the table out */
        vv_table_clear_source(table);
    }
}

/* The source may know a column by one of its aliases. */
static GPtrArray *own_names(const VvTable *table, const GPtrArray *given) {
    GPtrArray *names = vv_strings_new();
    for (guint i = 0; i < given->len; i++) {
        const VvColumn *column = vv_table_column(table, given->pdata[i]);
        g_ptr_array_add(names, g_strdup(column != NULL ? column->name : given->pdata[i]));
    }
    return names;
}

static void take_key(const VvTable *described, const VvSourceRelation *relation, VvTable *table) {
    const bool is_given = described != NULL && described->key_kind == VV_KEY_GIVEN;
    if (!is_given && relation->key->len > 0 && !vv_table_has_past(table)) {
        g_ptr_array_unref(table->key);
        table->key = own_names(table, relation->key);
        table->key_kind = VV_KEY_GIVEN;
    }
}

/* The old key is still right for as long as it is unique, and a duplicate is refused. */
static void warn_of_other_key(const VvMembers *members, const VvSourceRelation *relation,
                              const VvTable *table) {
    bool is_same = relation->key->len == table->key->len;
    for (guint i = 0; is_same && i < relation->key->len; i++) {
        const VvColumn *column = vv_table_column(table, relation->key->pdata[i]);
        is_same = column != NULL ? vv_table_is_key(table, column) : !vv_table_has_past(table);
    }
    if (!is_same && relation->key->len > 0 && table->key_kind == VV_KEY_GIVEN) {
        g_autofree char *theirs = vv_join(relation->key, ", ");
        g_autofree char *ours = vv_join(table->key, ", ");
        g_autofree char *name = vv_shell_word(table->name);
        g_autofree char *hint = g_strdup_printf(
            "if that is right, give %s `key: [%s]` in varve.yml; else give it `key: [%s]`, and run "
            "`varve rebuild %s`",
            table->name, ours, theirs, name);
        vv_notify(&session_of(members)->varve->monitor, VARVE_WARNING, hint,
                  "%s: %s has the key (%s), but its history keeps the key (%s)",
                  members->source->name, relation->qualified, theirs, ours);
    }
}

/* Only to tables that have a history here, and with the key that the catalog knows. */
static void take_references(const VvMembers *members, const VvSourceRelation *relation,
                            VvTable *table) {
    g_ptr_array_set_size(table->references, 0);
    for (guint i = 0; i < relation->references->len; i++) {
        const VvReference *reference = relation->references->pdata[i];
        const VvMember *target = vv_members_by_origin(members, reference->table);
        const VvTable *wanted =
            target != NULL ? vv_model_table(session_of(members)->wanted, target->name) : NULL;
        g_autofree char *given = wanted != NULL ? vv_join(wanted->key, ",") : NULL;
        g_autofree char *known = target != NULL ? vv_join(target->relation->key, ",") : NULL;
        if (target != NULL && (given == NULL || given[0] == '\0' || vv_name_equal(given, known))) {
            g_ptr_array_extend_and_steal(vv_table_add_reference(table, target->name)->columns,
                                         own_names(table, reference->columns));
        }
    }
}

static bool is_declared(const VvTable *described, const VvColumn *column) {
    const VvColumn *listed = described != NULL ? vv_table_column(described, column->name) : NULL;
    return column->type_is_declared || (listed != NULL && listed->type_is_declared);
}

/* The field's column, if it has a type that is sync's to choose. Else NULL. */
static VvColumn *find_inferred(const VvTable *described, const VvTable *table,
                               const VvResultField *field) {
    VvColumn *column = vv_table_column(table, field->name);
    const bool is_fixed = column == NULL || column->stored == NULL || column->since_load == 0 ||
                          column->retired || column->format != NULL ||
                          is_declared(described, column);
    return is_fixed ? NULL : column;
}

/* Whether each database has its own way to write the type's values as text. */
static bool has_many_spellings(VvType type) {
    return type.kind == VARVE_DOUBLE || type.kind == VARVE_TIMESTAMP || type.kind == VARVE_JSON;
}

static bool widen_column(const VvMembers *members, const VvTable *described, VvTable *table,
                         const VvResultField *field) {
    VvColumn *column = find_inferred(described, table, field);
    const VvType wider =
        column != NULL ? vv_result_widen(column->type, field->type) : field->type.type;
    if (column == NULL || vv_type_equal(wider, column->type)) {
        return false;
    }
    vv_notify(&session_of(members)->varve->monitor, VARVE_NOTE,
              has_many_spellings(column->type)
                  ? "a value that the source spells in another way than varve starts a version"
                  : NULL,
              "%s: column %s is widened from %s to %s", table->name, column->name,
              vv_type_text(column->type).text, vv_type_text(wider).text);
    column->type = wider;
    column->unifies_numbers = false;
    g_clear_pointer(&column->settled_format, g_free);
    return true;
}

static VvOk widen_types(const VvMembers *members, const VvTable *described, const GArray *fields,
                        VvTable *table, VarveError *error) {
    const VvSession *session = session_of(members);
    bool has_widened = false;
    for (guint i = 0; i < fields->len; i++) {
        has_widened |=
            widen_column(members, described, table, &g_array_index(fields, VvResultField, i));
    }
    if (has_widened) {
        vv_table_settle(table, &table->settings, false);
    }
    return !has_widened ||
           vv_storage_plan_retypes(session->engine, vv_model_table(session->applied, table->name),
                                   table, error);
}

/* Whichever has its fields, or NULL. */
static const VvExtract *extract_of(const VvMember *member) {
    return member->readout.extract != NULL ? member->readout.extract : member->changes.extract;
}

VvTable *vv_member_table(const VvMembers *members, const VvMember *member, VarveError *error) {
    const VvSession *session = session_of(members);
    const VvTable *described = vv_model_table(session->wanted, member->name);
    /* A new table would remember the mode, which is meant for this sync alone. */
    g_auto(GStrv) options =
        vv_job_options(members->job, VV_OPTION_LIST(VV_OPT_MODE, VV_OPT_WINDOW_FROM));
    g_autoptr(VvTable) table =
        vv_member_check_name(members, member, error)
            ? vv_request_table(session, member->name, (VvOptions)options, error)
            : NULL;
    if (table == NULL) {
        return NULL;
    }
    take_origin(members, member, table);
    take_key(described, member->relation, table);
    if (described == NULL || described->references->len == 0) {
        take_references(members, member->relation, table);
    }
    const VvExtract *extract = extract_of(member);
    return extract == NULL || widen_types(members, described, extract->fields, table, error)
               ? g_steal_pointer(&table)
               : NULL;
}

/* No other type can be chosen for it: few doubles are exact as decimals. */
static void warn_of_rounding(const VvMembers *members, const VvTable *table, const VvColumn *column,
                             VvResultType given) {
    const bool has_more_digits = given.is_wide_number || (given.type.kind == VARVE_DECIMAL &&
                                                          given.type.precision > DOUBLE_DIGITS);
    if (column != NULL && column->type.kind == VARVE_DOUBLE && has_more_digits) {
        vv_notify(&session_of(members)->varve->monitor, VARVE_WARNING,
                  "give it a `type` such as \"decimal(18,4)\" in varve.yml and run `varve apply`, "
                  "or `type: double` if that will do",
                  "%s: column %s is exact in the source, but its history is of doubles, which "
                  "keep %d digits",
                  table->name, column->name, DOUBLE_DIGITS);
    }
}

void vv_member_warn_of_drift(const VvMembers *members, const VvMember *member,
                             const VvTable *table) {
    const VvSession *session = session_of(members);
    const VvTable *described = vv_model_table(session->wanted, member->name);
    const GArray *fields = extract_of(member)->fields;
    if (session->varve->model_path != NULL && (described == NULL || described->key->len == 0)) {
        warn_of_other_key(members, member->relation, table);
    }
    for (guint i = 0; i < fields->len; i++) {
        const VvResultField *field = &g_array_index(fields, VvResultField, i);
        warn_of_rounding(members, table, find_inferred(described, table, field), field->type);
    }
}

/* The columns that its load will widen, with their present types as varve.yml would have them. */
static GString *list_narrow_columns(const VvMembers *members, const VvMember *member) {
    const VvTable *described = vv_model_table(session_of(members)->wanted, member->name);
    const VvTable *applied = vv_model_table(session_of(members)->applied, member->name);
    const GArray *fields = extract_of(member)->fields;
    GString *list = g_string_new("");
    for (guint i = 0; applied != NULL && i < fields->len; i++) {
        const VvResultField *field = &g_array_index(fields, VvResultField, i);
        const VvColumn *column = find_inferred(described, applied, field);
        if (column != NULL &&
            !vv_type_equal(vv_result_widen(column->type, field->type), column->type)) {
            g_string_append_printf(list, "%s%s: {type: \"%s\"}", list->len > 0 ? ", " : "",
                                   column->name, vv_type_text(column->type).text);
        }
    }
    return list;
}

VvOk vv_member_deliver(const VvMembers *members, const VvMember *member, const VvOrder *order,
                       VvLoadOutcome *outcome, VarveError *error) {
    VvSession *session = session_of(members);
    g_autoptr(GString) narrow = list_narrow_columns(members, member);
    if (vv_deliver(session, vv_member_table(members, member, error), order, outcome, error)) {
        return true;
    }
    g_clear_pointer(&outcome->cache, vv_cache_draft_free);
    if (narrow->len == 0 || error->status != VARVE_USAGE) {
        return false;
    }
    error->status = VARVE_REFUSED;
    return vv_hint(error,
                   "the source has changed a type; to keep the history's, give %s `columns: {%s}` "
                   "in varve.yml",
                   member->name, narrow->str);
}
