#include "command/sync/members.h"

#include "base/connection.h"
#include "base/text.h"

static void free_member(void *data) {
    VvMember *member = data;
    g_free(member->name);
    vv_readout_clear(&member->readout);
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

static bool is_brought_by(const VvTable *applied, const VvDatabaseSource *source) {
    return applied != NULL && applied->brought_by != NULL &&
           vv_name_equal(applied->brought_by, source->name);
}

/* The table that has `alias`, or NULL. */
static const VvTable *find_aliased(const VvMembers *members, const char *alias) {
    const VvModel *models[] = {members->job->model, applied_of(members)};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        for (guint j = 0; j < models[i]->tables->len; j++) {
            const VvTable *table = models[i]->tables->pdata[j];
            if (vv_names_find(table->aliases, alias) >= 0 &&
                described(members, table->name) == table) {
                return table;
            }
        }
    }
    return NULL;
}

static char *history_name(const VvMembers *members, const VvSourceRelation *relation) {
    const char *prefix = members->source->prefix;
    g_autofree char *name = g_strconcat(prefix != NULL ? prefix : "", relation->name, NULL);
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

static void refuse_shared_name(const VvMembers *members, VvMember *member, const char *other) {
    const char *qualified = member->relation->qualified;
    VarveError error = {0};
    vv_fail(&error, VARVE_REFUSED, "%s: %s would share the name %s with %s", members->source->name,
            qualified, member->name, other);
    vv_hint(&error,
            "in varve.yml, bring it as `OTHER_NAME: {aliases: [\"%s\"]}` under `tables`, leave it "
            "out with \"!%s\", or give its source a `prefix`",
            qualified, qualified);
    vv_member_blame(member, &error);
}

static bool is_same_database(const VvDatabaseSource *a, const VvDatabaseSource *b) {
    g_autofree char *first = vv_connection_redact(a->url != NULL ? a->url : a->odbc);
    g_autofree char *second = vv_connection_redact(b->url != NULL ? b->url : b->odbc);
    return g_str_equal(first, second);
}

/* A history passes to another source only if that is the same one under a new name, or is told to
 * by an alias. */
static bool may_take_over(const VvMembers *members, const VvMember *member,
                          const VvTable *applied) {
    const VvDatabaseSource *listed = vv_model_source(members->job->model, applied->brought_by);
    const VvDatabaseSource *before = vv_model_source(applied_of(members), applied->brought_by);
    if (listed != NULL && vv_source_selects(listed, applied->origin)) {
        return false;
    }
    return (before != NULL && is_same_database(before, members->source)) ||
           vv_names_find(described(members, member->name)->aliases, member->relation->qualified) >=
               0;
}

static void check_owner(const VvMembers *members, VvMember *member) {
    const VvTable *listed = vv_model_table(members->job->model, member->name);
    const VvTable *applied = vv_model_table(applied_of(members), member->name);
    if (listed != NULL && vv_table_has_own_source(listed)) {
        refuse_shared_name(members, member, "a table that has a `source` of its own");
    } else if (applied != NULL && applied->brought_by != NULL &&
               !is_brought_by(applied, members->source) &&
               !may_take_over(members, member, applied)) {
        g_autofree char *other =
            g_strdup_printf("%s of the source %s", applied->origin, applied->brought_by);
        refuse_shared_name(members, member, other);
    }
}

static bool is_incumbent(const VvMembers *members, const VvMember *member) {
    const VvTable *applied = vv_model_table(applied_of(members), member->name);
    return is_brought_by(applied, members->source) &&
           g_str_equal(applied->origin, member->relation->qualified);
}

/* The one that has the history already keeps it. */
static void check_twins(const VvMembers *members, VvMember *member, VvMember *twin) {
    if (!is_incumbent(members, member)) {
        refuse_shared_name(members, member, twin->relation->qualified);
    }
    if (!is_incumbent(members, twin)) {
        refuse_shared_name(members, twin, member->relation->qualified);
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

GPtrArray *vv_members_find(const VvJob *job, const VvDatabaseSource *source,
                           const GPtrArray *relations) {
    const VvMembers members = {job, source, g_ptr_array_new_with_free_func(free_member)};
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < relations->len; i++) {
        const VvSourceRelation *relation = relations->pdata[i];
        VvMember *member = add_member(&members, history_name(&members, relation), relation);
        char *folded = vv_name_fold(member->name);
        VvMember *twin = g_hash_table_lookup(named, folded);
        g_hash_table_insert(named, folded, member);
        check_owner(&members, member);
        if (twin != NULL) {
            check_twins(&members, member, twin);
        }
    }
    const GPtrArray *tables = applied_of(&members)->tables;
    for (guint i = 0; i < tables->len; i++) {
        const VvTable *applied = tables->pdata[i];
        g_autofree char *folded = vv_name_fold(applied->name);
        if (is_brought_by(applied, source) && !g_hash_table_contains(named, folded) &&
            vv_source_selects(source, applied->origin) &&
            !vv_table_has_own_source(described(&members, applied->name))) {
            add_vanished(&members, applied);
        }
    }
    return members.all;
}
