#include "command/sync/members/members.h"

#include "base/connection.h"
#include "base/text.h"

static void free_member(void *data) {
    VvMember *member = data;
    g_free(member->name);
    vv_readout_clear(&member->readout);
    vv_readout_clear(&member->changes);
    vv_notices_drop(&member->notices);
    g_free(member->trouble);
    g_free(member);
}

void vv_member_blame(VvMember *member, VarveError *error) {
    if (member->trouble == NULL) {
        member->trouble = g_memdup2(error, sizeof *error);
    }
    vv_error_clear(error);
}

static const VvModel *applied_of(const VvMembers *members) {
    return members->job->ledger->session->applied;
}

/* As the model file has it, or else as it was applied; or NULL. */
static const VvTable *described(const VvMembers *members, const char *name) {
    const VvTable *table = vv_model_table(members->job->model, name);
    return table != NULL ? table : vv_model_table(applied_of(members), name);
}

static bool is_same_database(const VvDatabaseSource *a, const VvDatabaseSource *b) {
    g_autofree char *first = vv_connection_redact(a->url != NULL ? a->url : a->odbc);
    g_autofree char *second = vv_connection_redact(b->url != NULL ? b->url : b->odbc);
    return g_str_equal(first, second);
}

/* Whether another source still brings the table. */
static bool is_held_elsewhere(const VvMembers *members, const VvTable *applied) {
    const VvDatabaseSource *listed =
        applied != NULL ? vv_model_source(members->job->model, applied->brought_by) : NULL;
    return listed != NULL && listed != members->source &&
           vv_source_selects(listed, applied->origin);
}

/* Whether this source has brought the table, under its present name or an earlier one. */
static bool is_own(const VvMembers *members, const VvTable *applied) {
    if (applied == NULL || applied->brought_by == NULL || is_held_elsewhere(members, applied)) {
        return false;
    }
    const VvDatabaseSource *before = vv_model_source(applied_of(members), applied->brought_by);
    return vv_name_equal(applied->brought_by, members->source->name) ||
           (before != NULL && is_same_database(before, members->source));
}

/* Case counts only where it tells two of the source's tables apart. */
static bool has_alias(const VvMembers *members, const VvTable *table, const char *name) {
    const int place = vv_names_find(table->aliases, name);
    const char *alias = place >= 0 ? table->aliases->pdata[place] : NULL;
    for (guint i = 0; alias != NULL && i < members->relations->len; i++) {
        const VvSourceRelation *relation = members->relations->pdata[i];
        if (g_str_equal(relation->qualified, alias)) {
            return g_str_equal(name, alias);
        }
    }
    return alias != NULL;
}

/* Several tables may have one alias, as when two sources spell their tables alike. */
typedef enum { NO_CLAIM, OF_OTHER_SOURCE, OF_RETIRED, OF_NEWCOMER, OF_OWN } Claim;

static Claim claim_to(const VvMembers *members, const VvTable *table, const char *alias) {
    if (!has_alias(members, table, alias) || described(members, table->name) != table) {
        return NO_CLAIM;
    }
    const VvTable *applied = vv_model_table(applied_of(members), table->name);
    if (is_held_elsewhere(members, applied)) {
        return vv_name_equal(applied->origin, alias) ? NO_CLAIM : OF_OTHER_SOURCE;
    }
    return table->retired ? OF_RETIRED : is_own(members, applied) ? OF_OWN : OF_NEWCOMER;
}

/* The table with the best claim to `alias`, or NULL. */
static const VvTable *find_aliased(const VvMembers *members, const char *alias) {
    const VvModel *models[] = {members->job->model, applied_of(members)};
    const VvTable *best = NULL;
    Claim best_claim = NO_CLAIM;
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        for (guint j = 0; j < models[i]->tables->len; j++) {
            const Claim claim = claim_to(members, models[i]->tables->pdata[j], alias);
            best = claim > best_claim ? models[i]->tables->pdata[j] : best;
            best_claim = MAX(claim, best_claim);
        }
    }
    return best;
}

/* The name that it gets without an alias. */
static char *plain_name(const VvMembers *members, const VvSourceRelation *relation) {
    const char *prefix = members->source->prefix;
    return g_strconcat(prefix != NULL ? prefix : "", relation->name, NULL);
}

static char *history_name(const VvMembers *members, const VvSourceRelation *relation) {
    g_autofree char *name = plain_name(members, relation);
    const VvTable *aliased = find_aliased(members, relation->qualified);
    aliased = aliased != NULL ? aliased : find_aliased(members, name);
    const char *chosen = aliased != NULL ? aliased->name : name;
    const VvTable *applied = vv_model_table(applied_of(members), chosen);
    return g_strdup(applied != NULL ? applied->name : chosen);
}

static VvMember *add_member(const VvMembers *members, char *name,
                            const VvSourceRelation *relation) {
    const VvTable *table = described(members, name);
    const VvMember member = {
        .name = name, .relation = relation, .is_left_out = table != NULL && table->retired};
    g_ptr_array_add(members->all, g_memdup2(&member, sizeof member));
    return members->all->pdata[members->all->len - 1];
}

/* `other_way` is a further remedy, or "". */
static bool hint_at_other_name(const VvMember *member, const char *other_way, VarveError *error) {
    const char *qualified = member->relation->qualified;
    return vv_hint(error,
                   "in varve.yml, bring it as `OTHER_NAME: {aliases: [\"%s\"]}` under `tables`, or "
                   "leave it out with \"!%s\"%s",
                   qualified, qualified, other_way);
}

static void fail_to_share(const VvMembers *members, const VvMember *member, const char *other,
                          VarveError *error) {
    vv_fail(error, VARVE_REFUSED, "%s: %s would share the name %s with %s", members->source->name,
            member->relation->qualified, member->name, other);
}

static void refuse_shared_name(const VvMembers *members, VvMember *member, const char *other,
                               const char *other_way) {
    VarveError error = {0};
    fail_to_share(members, member, other, &error);
    hint_at_other_name(member, other_way, &error);
    vv_member_blame(member, &error);
}

/* An alias could not tell two sources' tables apart if they are spelled alike. */
static void refuse_other_source(const VvMembers *members, VvMember *member, const char *other) {
    VarveError error = {0};
    fail_to_share(members, member, other, &error);
    vv_hint(&error, "in varve.yml, give %s a `prefix`, or leave the table out with \"!%s\"",
            members->source->name, member->relation->qualified);
    vv_member_blame(member, &error);
}

VvOk vv_member_check_name(const VvMembers *members, const VvMember *member, VarveError *error) {
    g_autoptr(VvTable) plain = vv_table_new(member->name);
    const VvTable *table = described(members, member->name);
    if (vv_model_check_table_name(applied_of(members), table != NULL ? table : plain, error)) {
        return true;
    }
    error->status = VARVE_REFUSED;
    return hint_at_other_name(member, "", error);
}

/* A table of the same name in another schema is another table, unless only the database's name has
 * changed. One of another name in the same schema can only have come here by an alias or a prefix.
 */
static bool is_same_table(const VvMembers *members, const VvMember *member,
                          const VvTable *applied) {
    const VvSourceRelation *relation = member->relation;
    g_autofree char *schema = g_strconcat(relation->schema, ".", NULL);
    g_autofree char *name = plain_name(members, relation);
    g_autofree char *ending = g_strconcat(".", relation->name, NULL);
    if (g_str_has_prefix(applied->origin, schema)) {
        return g_str_equal(applied->origin, relation->qualified) ||
               has_alias(members, described(members, member->name), name);
    }
    return members->has_no_schemas && g_str_has_suffix(applied->origin, ending);
}

/* A history passes to another table only if it is told to by an alias. */
static bool may_continue(const VvMembers *members, const VvMember *member, const VvTable *applied) {
    return (is_own(members, applied) && is_same_table(members, member, applied)) ||
           (!is_held_elsewhere(members, applied) &&
            has_alias(members, described(members, member->name), member->relation->qualified));
}

static void refuse_succession(const VvMembers *members, VvMember *member, const VvTable *applied) {
    g_autofree char *other =
        g_strdup_printf("%s of the source %s", applied->origin, applied->brought_by);
    g_autofree char *other_way =
        g_strdup_printf("; if it is the same table, give %s that alias", applied->name);
    if (is_held_elsewhere(members, applied)) {
        refuse_other_source(members, member, other);
    } else {
        refuse_shared_name(members, member, other, other_way);
    }
}

static void check_owner(const VvMembers *members, VvMember *member) {
    const VvTable *listed = vv_model_table(members->job->model, member->name);
    const VvTable *applied = vv_model_table(applied_of(members), member->name);
    if (listed != NULL && vv_table_has_own_source(listed)) {
        refuse_shared_name(members, member, "a table that has a `source` of its own", "");
    } else if (applied != NULL && applied->brought_by != NULL &&
               !may_continue(members, member, applied)) {
        refuse_succession(members, member, applied);
    } else if (vv_names_find(members->job->ledger->loaded, member->name) >= 0) {
        /* A dry run has rolled that source's tables back. */
        refuse_other_source(members, member, "a table of an earlier source");
    } else {
        return;
    }
    member->is_left_out = false; /* it is another table that is retired */
}

bool vv_member_is_incumbent(const VvMembers *members, const VvMember *member) {
    const VvTable *applied = vv_model_table(applied_of(members), member->name);
    return is_own(members, applied) && g_str_equal(applied->origin, member->relation->qualified);
}

/* The one that has the history already keeps it. */
static void check_twins(const VvMembers *members, VvMember *member, VvMember *twin) {
    if (!vv_member_is_incumbent(members, member)) {
        refuse_shared_name(members, member, twin->relation->qualified, "");
    }
    if (!vv_member_is_incumbent(members, twin)) {
        refuse_shared_name(members, twin, member->relation->qualified, "");
    }
}

const VvMember *vv_members_by_origin(const VvMembers *members, const char *origin) {
    for (guint i = 0; i < members->all->len; i++) {
        const VvMember *member = members->all->pdata[i];
        if (member->relation != NULL && g_str_equal(member->relation->qualified, origin)) {
            return member;
        }
    }
    return NULL;
}

/* The name of the only table that has no history yet, or a placeholder. */
static const char *guess_new_name(const VvMembers *members) {
    const char *name = NULL;
    guint count = 0;
    for (guint i = 0; i < members->all->len; i++) {
        const VvMember *member = members->all->pdata[i];
        if (member->relation != NULL && !member->is_left_out &&
            vv_model_table(applied_of(members), member->name) == NULL) {
            name = member->relation->qualified;
            count++;
        }
    }
    return count == 1 ? name : "SCHEMA.NEW_NAME";
}

static void add_vanished(const VvMembers *members, const VvTable *applied) {
    const VvMember *moved = vv_members_by_origin(members, applied->origin);
    const char *source = members->source->name;
    VarveError error = {0};
    if (moved != NULL) {
        vv_fail(&error, VARVE_REFUSED, "%s: %s would leave its history %s for %s", source,
                applied->origin, applied->name, moved->name);
    } else {
        vv_fail(&error, VARVE_REFUSED, "%s: %s has vanished", source, applied->origin);
    }
    vv_hint(&error,
            "under `tables` in varve.yml, give %s `aliases: [\"%s\"]` if %s, or `retired: true` "
            "if its history ends here",
            applied->name, moved != NULL ? applied->origin : guess_new_name(members),
            moved != NULL ? "it is to go on" : "it was renamed");
    vv_member_blame(add_member(members, g_strdup(applied->name), NULL), &error);
}

/* As on MariaDB, where a table's schema is the name of its database. */
static bool has_no_schemas(const VvDatabaseSource *source, const VvDatabase *database) {
    const GPtrArray *relations = vv_database_relations(database);
    bool has_none = source->odbc != NULL;
    for (guint i = 0; has_none && i < relations->len; i++) {
        const VvSourceRelation *relation = relations->pdata[i];
        has_none = g_str_equal(relation->schema, vv_database_name(database));
    }
    return has_none;
}

static void add_members(const VvMembers *members) {
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < members->relations->len; i++) {
        const VvSourceRelation *relation = members->relations->pdata[i];
        VvMember *member = add_member(members, history_name(members, relation), relation);
        char *folded = vv_name_fold(member->name);
        VvMember *twin = g_hash_table_lookup(named, folded);
        g_hash_table_insert(named, folded, member);
        if (twin != NULL) {
            check_twins(members, member, twin);
        }
    }
    for (guint i = 0; i < members->all->len; i++) {
        check_owner(members, members->all->pdata[i]);
    }
    const GPtrArray *tables = applied_of(members)->tables;
    for (guint i = 0; i < tables->len; i++) {
        const VvTable *applied = tables->pdata[i];
        g_autofree char *folded = vv_name_fold(applied->name);
        if (!g_hash_table_contains(named, folded) && is_own(members, applied) &&
            vv_source_selects(members->source, applied->origin) &&
            !vv_table_has_own_source(described(members, applied->name))) {
            add_vanished(members, applied);
        }
    }
}

VvOk vv_members_find(VvMembers *members, const VvDatabase *database, VarveError *error) {
    vv_members_clear(members);
    members->relations = g_ptr_array_ref((GPtrArray *)vv_database_relations(database));
    members->has_no_schemas = has_no_schemas(members->source, database);
    members->all = g_ptr_array_new_with_free_func(free_member);
    add_members(members);
    if (members->all->len > 0) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE, "the database has no table that `tables` selects");
    return vv_hint(error, "check the patterns, such as \"public.*\", and the user's rights");
}

void vv_members_clear(VvMembers *members) {
    g_clear_pointer(&members->all, g_ptr_array_unref);
    g_clear_pointer(&members->relations, g_ptr_array_unref);
}
