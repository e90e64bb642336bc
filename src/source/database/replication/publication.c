/* Keeps a source's publication to the tables that are followed. */
#include "base/text.h"
#include "source/database/replication/private.h"

typedef struct {
    GPtrArray *added;   /* VvEntry */
    GPtrArray *dropped; /* rows of replication/tables */
} Difference;

static void clear_difference(Difference *difference) {
    g_ptr_array_unref(difference->added);
    g_ptr_array_unref(difference->dropped);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Difference, clear_difference)

static GHashTable *oids_of(const GPtrArray *entries) {
    GHashTable *oids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        g_hash_table_add(oids, ((const VvEntry *)entries->pdata[i])->identity);
    }
    return oids;
}

static Difference compare(const VvSurvey *survey, const VvPublishing *publishing) {
    const Difference difference = {g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GHashTable) wanted = oids_of(publishing->wanted);
    g_autoptr(GHashTable) barred = oids_of(publishing->barred);
    for (guint i = 0; i < publishing->wanted->len; i++) {
        if (!vv_survey_find(survey, publishing->wanted->pdata[i]).is_published) {
            g_ptr_array_add(difference.added, publishing->wanted->pdata[i]);
        }
    }
    for (guint i = 0; i < survey->rest->tables->len; i++) {
        GStrv row = survey->rest->tables->pdata[i];
        const bool may_stay = publishing->keeps_others && row[VV_HAZARD][0] == '\0' &&
                              !g_hash_table_contains(barred, row[VV_OID]);
        if (vv_answer_flag(row[VV_IS_PUBLISHED]) && !may_stay &&
            !g_hash_table_contains(wanted, row[VV_OID])) {
            g_ptr_array_add(difference.dropped, row);
        }
    }
    return difference;
}

bool vv_publication_differs(const VvSurvey *survey, const VvPublishing *publishing) {
    g_auto(Difference) difference = compare(survey, publishing);
    return difference.added->len + difference.dropped->len > 0;
}

static void add_grant(GPtrArray *grants, const char *right, const char *user) {
    g_autofree char *grant = g_strdup_printf("\n  GRANT %s TO %s;", right, user);
    if (right[0] != '\0' && !g_ptr_array_find_with_equal_func(grants, grant, g_str_equal, NULL)) {
        g_ptr_array_add(grants, g_steal_pointer(&grant));
    }
}

VvOk vv_publication_check(const VvSurvey *survey, const VvPublishing *publishing,
                          VarveError *error) {
    const struct VvSurveyed *rest = survey->rest;
    g_auto(Difference) difference = compare(survey, publishing);
    g_autoptr(GPtrArray) grants = vv_strings_new();
    g_autofree char *creating = g_strconcat("CREATE ON DATABASE ", rest->database, NULL);
    add_grant(grants, survey->has_publication || rest->may_create ? "" : creating, rest->user);
    add_grant(grants, rest->publication_owner, rest->user);
    for (guint i = 0; i < difference.added->len; i++) {
        const VvEntry *entry = difference.added->pdata[i];
        GStrv row = g_hash_table_lookup(rest->by_oid, entry->identity);
        add_grant(grants, row[VV_FOREIGN_OWNER], rest->user);
    }
    if (grants->len == 0) {
        return true;
    }
    g_autofree char *statements = vv_join(grants, "");
    vv_fail(error, VARVE_REFUSED, "the role %s may not publish its tables, which takes owning them",
            rest->user);
    return vv_hint(
        error,
        "as a superuser of the source, run:%s\nor have their owner keep the publication, "
        "with just the tables that are followed:\n  CREATE PUBLICATION %s FOR TABLE ... "
        "WITH (publish_via_partition_root = true);",
        statements, rest->name);
}

VvOk vv_publish(const VvDatabaseSource *source, const VvSurvey *survey,
                const VvPublishing *publishing, VvMonitor *monitor, VarveError *error) {
    g_auto(Difference) difference = compare(survey, publishing);
    g_autoptr(VvClient) client = vv_replication_connect(source, VV_FOR_SNAPSHOT, monitor, error);
    if (client == NULL) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    for (guint i = 0; i < difference.added->len; i++) {
        vv_entry_describe(difference.added->pdata[i], client, vv_scope_item(scope, "added"));
    }
    for (guint i = 0; i < difference.dropped->len; i++) {
        GStrv row = difference.dropped->pdata[i];
        vv_scope_sql(vv_scope_item(scope, "dropped"), "name", row[VV_SQL_NAME]);
    }
    return vv_client_run(client,
                         SQL(replication, publish, VV_NAME("publication", survey->rest->name),
                             VV_FLAG("creates", !survey->has_publication),
                             VV_FLAG("has_added", difference.added->len > 0),
                             VV_FLAG("has_dropped", difference.dropped->len > 0)),
                         scope, error) ||
           (client->failed_stage == VV_ASKING &&
            vv_hint(error, "nothing was loaded, and the publication is as it was; run it again"));
}
