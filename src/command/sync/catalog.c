/* What a source's catalog adds to a table's definition: its key, its references, wider types. */
#include "base/text.h"
#include "command/sync/members.h"
#include "history/migrate/migrate.h"

enum { WIDEST_DECIMAL = 38, INTEGER_DIGITS = 19, OPEN_SCALE = 18 };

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

static void take_key(const VvTable *described, const VvSourceRelation *relation, VvTable *table) {
    const bool is_given = described != NULL && described->key_kind == VV_KEY_GIVEN;
    if (!is_given && relation->key->len > 0 && !vv_table_has_past(table)) {
        g_ptr_array_unref(table->key);
        table->key = vv_strings_copy(relation->key);
        table->key_kind = VV_KEY_GIVEN;
    }
}

/* The old key is still right for as long as it is unique, and a duplicate is refused. */
static void warn_of_other_key(const VvMembers *members, const VvSourceRelation *relation,
                              const VvTable *table) {
    bool is_same = relation->key->len == table->key->len;
    for (guint i = 0; is_same && i < relation->key->len; i++) {
        const VvColumn *column = vv_table_column(table, relation->key->pdata[i]);
        is_same = column == NULL || vv_table_is_key(table, column);
    }
    if (!is_same && relation->key->len > 0 && table->key_kind == VV_KEY_GIVEN) {
        g_autofree char *theirs = vv_join(relation->key, ", ");
        g_autofree char *ours = vv_join(table->key, ", ");
        g_autofree char *hint = g_strdup_printf(
            "if that is right, give %s `key: [%s]` in varve.yml", table->name, ours);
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
                                         vv_strings_copy(reference->columns));
        }
    }
}

/* A decimal with room for the values of both, as far as one has it. */
static VvType join_numbers(VvType stored, VvResultType given) {
    const int digits =
        stored.kind == VARVE_INTEGER ? INTEGER_DIGITS : stored.precision - stored.scale;
    const int given_digits =
        given.type.kind == VARVE_INTEGER ? INTEGER_DIGITS : given.type.precision - given.type.scale;
    const int whole = MIN(MAX(digits, given_digits), WIDEST_DECIMAL - stored.scale);
    const int scale = MIN(MAX(stored.scale, given.is_wide_number ? OPEN_SCALE : given.type.scale),
                          WIDEST_DECIMAL - whole);
    return (VvType){VARVE_DECIMAL, given.is_wide_number ? WIDEST_DECIMAL : whole + scale, scale};
}

/* The type that holds the stored values and the source's. Where there is none it is `stored`, to
 * which each value is then converted, or is bad. */
static VvType widen(VvType stored, VvResultType given) {
    const VarveType kind = given.type.kind;
    const bool is_exact = stored.kind == VARVE_INTEGER || stored.kind == VARVE_DECIMAL;
    if (is_exact && (given.is_wide_number || kind == VARVE_DECIMAL ||
                     (kind == VARVE_INTEGER && stored.kind == VARVE_DECIMAL))) {
        return join_numbers(stored, given);
    }
    const bool is_wider =
        (is_exact && kind == VARVE_DOUBLE) ||
        (stored.kind == VARVE_DATE && kind == VARVE_TIMESTAMP) ||
        (kind == VARVE_TEXT && !given.is_wide_number && stored.kind != VARVE_BINARY);
    return is_wider ? given.type : stored;
}

static bool is_declared(const VvTable *described, const VvColumn *column) {
    const VvColumn *listed = described != NULL ? vv_table_column(described, column->name) : NULL;
    return column->type_is_declared || (listed != NULL && listed->type_is_declared);
}

static bool widen_column(const VvMembers *members, const VvTable *described, VvTable *table,
                         const VvResultField *field) {
    VvColumn *column = vv_table_column(table, field->name);
    if (column == NULL || column->stored == NULL || column->since_load == 0 || column->retired ||
        column->format != NULL || is_declared(described, column)) {
        return false;
    }
    const VvType wider = widen(column->type, field->type);
    if (vv_type_equal(wider, column->type)) {
        return false;
    }
    vv_notify(&session_of(members)->varve->monitor, VARVE_NOTE, NULL,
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

VvTable *vv_member_table(const VvMembers *members, const VvMember *member, VarveError *error) {
    const VvSession *session = session_of(members);
    const VvTable *described = vv_model_table(session->wanted, member->name);
    g_autoptr(VvTable) table =
        vv_request_table(session, member->name, members->job->options, error);
    if (table == NULL) {
        return NULL;
    }
    take_origin(members, member, table);
    take_key(described, member->relation, table);
    if (described == NULL || described->references->len == 0) {
        take_references(members, member->relation, table);
    }
    const VvExtract *extract = member->readout.extract;
    if (extract != NULL && session->varve->model_path != NULL &&
        (described == NULL || described->key->len == 0)) {
        warn_of_other_key(members, member->relation, table);
    }
    return extract == NULL || widen_types(members, described, extract->fields, table, error)
               ? g_steal_pointer(&table)
               : NULL;
}
