/* Asks a database whether it can give its log, and what that would tell of each table. */
#include "base/text.h"
#include "source/database/replication/private.h"

/* The columns of replication/server, replication/end and replication/columns. */
enum {
    WAL_LEVEL,
    IS_STANDBY,
    MAY_REPLICATE,
    MAY_CREATE,
    USER,
    DATABASE,
    LIMIT,
    HAS_PUBLICATION,
    OWNER
};
enum { FLUSHED, INSERTED, COMMITS_LAZILY, NOW };
enum { COLUMN = 1, IS_UNIQUE, IS_GENERATED };
/* The server writes such a commit within three times wal_writer_delay. */
enum { FLUSH_PAUSES = 35, PAUSE_MICROSECONDS = 20000 };

static VvOk check_server(GStrv row, VarveError *error) {
    if (vv_answer_flag(row[IS_STANDBY])) {
        vv_fail(error, VARVE_REFUSED, "it is a standby, on which no publication can be made");
        return vv_hint(error, "give the url of the primary, or remove `capture: log`");
    }
    if (g_str_equal(row[WAL_LEVEL], "logical") && vv_answer_flag(row[MAY_REPLICATE])) {
        return true;
    }
    g_autoptr(GString) hint = g_string_new("as a superuser of the source, run:");
    if (!vv_answer_flag(row[MAY_REPLICATE])) {
        vv_fail(error, VARVE_REFUSED, "the role %s may not read the server's log", row[USER]);
        g_string_append_printf(hint,
                               "\n  ALTER ROLE %s REPLICATION;  -- on Amazon RDS: GRANT "
                               "rds_replication TO %s;",
                               row[USER], row[USER]);
    } else {
        vv_fail(error, VARVE_REFUSED, "its wal_level is %s, so its log tells no rows",
                row[WAL_LEVEL]);
    }
    if (!g_str_equal(row[WAL_LEVEL], "logical")) {
        g_string_append(hint,
                        "\n  ALTER SYSTEM SET wal_level = logical;  -- and restart the server");
    }
    return vv_hint(error, "%s", hint->str);
}

static VvOk ask_server(VvClient *client, VvSurvey *survey, VarveError *error) {
    struct VvSurveyed *rest = survey->rest;
    g_autoptr(GPtrArray) rows =
        vv_client_ask(client, SQL(replication, server, VV_TEXT("slot", rest->name)), NULL, error);
    if (rows == NULL) {
        return client->failed_stage == VV_ASKING &&
               vv_hint(error, "`capture: log` needs PostgreSQL 13 or later");
    }
    GStrv row = rows->pdata[0];
    survey->has_publication = vv_answer_flag(row[HAS_PUBLICATION]);
    survey->log_limit = g_str_equal(row[LIMIT], "-1") ? NULL : g_strdup(row[LIMIT]);
    rest->may_create = vv_answer_flag(row[MAY_CREATE]);
    rest->user = g_strdup(row[USER]);
    rest->database = g_strdup(row[DATABASE]);
    rest->publication_owner = g_strdup(row[OWNER]);
    return check_server(row, error);
}

/* Without synchronous_commit, what has just committed may not be in the readable log yet. */
static VvOk find_end(VvClient *client, VvSurvey *survey, VarveError *error) {
    VvLsn wanted = 0;
    for (int pause = 0; pause == 0 || (survey->end < wanted && pause < FLUSH_PAUSES); pause++) {
        g_usleep(pause > 0 ? PAUSE_MICROSECONDS : 0);
        g_autoptr(GPtrArray) rows = vv_client_ask(client, SQL(replication, end), NULL, error);
        if (rows == NULL) {
            return false;
        }
        GStrv row = rows->pdata[0];
        survey->end = vv_lsn_parse(row[FLUSHED]);
        if (pause == 0) {
            survey->now = g_ascii_strtoll(row[NOW], NULL, 10);
            wanted = vv_answer_flag(row[COMMITS_LAZILY]) ? vv_lsn_parse(row[INSERTED]) : 0;
        }
    }
    return true;
}

static char *list_oids(const VvDatabase *database) {
    const GPtrArray *entries = vv_database_relations(database);
    GString *oids = g_string_new("{");
    for (guint i = 0; i < entries->len; i++) {
        g_string_append_printf(oids, "%s%s", i > 0 ? "," : "",
                               ((const VvEntry *)entries->pdata[i])->identity);
    }
    return g_string_free(g_string_append_c(oids, '}'), FALSE);
}

static VvOk ask_tables(VvDatabase *database, struct VvSurveyed *rest, VarveError *error) {
    VvClient *client = vv_database_client(database);
    g_autofree char *list = list_oids(database);
    const VvArgument oids = VV_TEXT("oids", list);
    rest->tables = vv_client_ask(
        client, SQL(replication, tables, oids, VV_TEXT("slot", rest->name)), NULL, error);
    g_autoptr(GPtrArray) columns =
        rest->tables != NULL ? vv_client_ask(client, SQL(replication, columns, oids), NULL, error)
                             : NULL;
    for (guint i = 0; columns != NULL && i < rest->tables->len; i++) {
        GStrv row = rest->tables->pdata[i];
        g_hash_table_insert(rest->by_oid, row[VV_OID], row);
        g_hash_table_insert(rest->columns, row[VV_OID], vv_answer_new());
    }
    for (guint i = 0; columns != NULL && i < columns->len; i++) {
        GStrv row = columns->pdata[i];
        g_ptr_array_add(g_hash_table_lookup(rest->columns, row[VV_OID]), g_strdupv(row));
    }
    return columns != NULL;
}

VvSurvey *vv_survey_take(VvDatabase *database, const char *name, VarveError *error) {
    VvClient *client = vv_database_client(database);
    VvSurvey *survey = g_new0(VvSurvey, 1);
    survey->rest = g_new0(struct VvSurveyed, 1);
    survey->rest->name = g_strdup(name);
    survey->rest->by_oid = g_hash_table_new(g_str_hash, g_str_equal);
    survey->rest->columns =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    if (!ask_server(client, survey, error) || !vv_slot_read(client, name, &survey->slot, error) ||
        !ask_tables(database, survey->rest, error) || !find_end(client, survey, error)) {
        g_clear_pointer(&survey, vv_survey_free);
    }
    return survey;
}

void vv_survey_free(VvSurvey *survey) {
    struct VvSurveyed *rest = survey->rest;
    g_free(rest->name);
    g_free(rest->user);
    g_free(rest->database);
    g_free(rest->publication_owner);
    g_hash_table_unref(rest->by_oid);
    g_hash_table_unref(rest->columns);
    g_clear_pointer(&rest->tables, g_ptr_array_unref);
    g_free(rest);
    g_free(survey->log_limit);
    g_free(survey);
}

static GStrv row_of(const VvSurvey *survey, const VvSourceRelation *relation) {
    return g_hash_table_lookup(survey->rest->by_oid, ((const VvEntry *)relation)->identity);
}

VvLogged vv_survey_find(const VvSurvey *survey, const VvSourceRelation *relation) {
    GStrv row = row_of(survey, relation);
    return (VvLogged){row[VV_OID], row[VV_SHAPE], vv_answer_flag(row[VV_IS_PUBLISHED])};
}

static VvObstacle find_hazard(GStrv row) {
    static const struct {
        const char *hazard, *reason, *hint;
    } HAZARDS[] = {
        {"view", "it is a view", "follow the tables under it instead"},
        {"unlogged", "it or a partition is unlogged or foreign", "ALTER TABLE ... SET LOGGED"},
        {"keyless", "it has no primary key that holds after each change",
         "give it one that is not DEFERRABLE; or for a unique index on columns that are NOT NULL, "
         "ALTER TABLE ... REPLICA IDENTITY USING INDEX"},
        {"unidentified", "it or a partition has no fit replica identity",
         "ALTER TABLE ... REPLICA IDENTITY DEFAULT"},
        {"secured", "row security hides rows that the log would show",
         "sync as a role that sees all its rows"},
        {"filtered", "its publication was altered to leave out some changes",
         "`varve sync --release` starts anew"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(HAZARDS); i++) {
        if (g_str_equal(row[VV_HAZARD], HAZARDS[i].hazard)) {
            return (VvObstacle){g_strdup(HAZARDS[i].reason), g_strdup(HAZARDS[i].hint)};
        }
    }
    return (VvObstacle){0};
}

static bool is_key(const VvTable *table, const char *name) {
    const VvColumn *column = vv_table_column(table, name);
    return column != NULL ? vv_table_is_key(table, column) : vv_names_find(table->key, name) >= 0;
}

/* The history's key must be unique after each change, and be in the log for an old row. */
static VvObstacle check_key(const GPtrArray *columns, bool has_old_rows, const VvTable *table) {
    g_autoptr(GPtrArray) unique = g_ptr_array_new();
    bool fits = !vv_table_is_keyless(table);
    for (guint i = 0; i < columns->len; i++) {
        GStrv column = columns->pdata[i];
        if (vv_answer_flag(column[IS_UNIQUE])) {
            g_ptr_array_add(unique, column[COLUMN]);
            fits = fits && is_key(table, column[COLUMN]);
        }
    }
    if (fits && (has_old_rows || unique->len == table->key->len)) {
        return (VvObstacle){0};
    }
    g_autofree char *theirs = vv_join(unique, ", ");
    return (VvObstacle){
        g_strdup_printf("the log knows its rows by (%s), which is not the key of its history",
                        theirs),
        g_strdup_printf("give %s `key: [%s]` in varve.yml, and run `varve rebuild`", table->name,
                        theirs)};
}

/* From version 18 on, a generated column in the replica identity breaks the source's own writes. */
static VvObstacle check_generated(const GPtrArray *columns, bool has_old_rows,
                                  const VvTable *table) {
    for (guint i = 0; i < columns->len; i++) {
        GStrv row = columns->pdata[i];
        const VvColumn *column = table != NULL ? vv_table_column(table, row[COLUMN]) : NULL;
        const bool identifies = has_old_rows || vv_answer_flag(row[IS_UNIQUE]);
        const bool is_stored =
            table != NULL && (column == NULL || !vv_table_leaves_out(table, column));
        if (vv_answer_flag(row[IS_GENERATED]) && (identifies || is_stored)) {
            return (VvObstacle){
                g_strdup_printf("the log lacks its generated column %s", row[COLUMN]),
                g_strdup(identifies ? "give it a replica identity without that column"
                                    : "give that column `retired: true` in varve.yml")};
        }
    }
    return (VvObstacle){0};
}

static VvObstacle check_arrays(const VvEntry *entry, const VvTable *table) {
    for (guint i = 0; i < entry->arrays->len; i++) {
        const char *array = entry->arrays->pdata[i];
        if (vv_array_is_read_as_json(table, array)) {
            return (VvObstacle){
                g_strdup_printf("the log does not have its array %s as JSON", array),
                g_strdup("give that column `type: text` in varve.yml")};
        }
    }
    return (VvObstacle){0};
}

VvObstacle vv_survey_obstacle(const VvSurvey *survey, const VvSourceRelation *relation,
                              const VvTable *table) {
    GStrv row = row_of(survey, relation);
    const GPtrArray *columns = g_hash_table_lookup(survey->rest->columns, row[VV_OID]);
    const bool has_old_rows = vv_answer_flag(row[VV_IS_FULL]);
    VvObstacle found = find_hazard(row);
    found = found.reason != NULL ? found : check_generated(columns, has_old_rows, table);
    if (table != NULL) {
        found = found.reason != NULL ? found : check_key(columns, has_old_rows, table);
        found = found.reason != NULL ? found : check_arrays((const VvEntry *)relation, table);
    }
    return found;
}
