/* Reads the registry. */
#include <inttypes.h>

#include "base/text.h"
#include "history/store/store.h"
#include "publish/snapshots/parts.h"

enum { DROPPED_AT = 8 }; /* of snapshots/list */

/* For a query that also reads snapshot_erasures, if the warehouse has that. */
static VarveRows *read_with_erasures(VvEngine *engine, VvStatement query, VarveError *error) {
    bool has_erasures = false;
    if (!vv_catalogue_has(engine, "snapshot_erasures", &has_erasures, error)) {
        return NULL;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_flag(scope, "has_erasures", has_erasures);
    return vv_sql_all(&(VvSql){engine, scope, error}, query);
}

VarveRows *vv_snapshot_list(VvEngine *engine, int64_t id, VarveError *error) {
    return read_with_erasures(
        engine, SQL(snapshots, list, VV_FLAG("has_snapshot", id > 0), VV_INT("snapshot", id)),
        error);
}

VarveRows *vv_snapshot_details(VvEngine *engine, int64_t id, VarveError *error) {
    return read_with_erasures(engine, SQL(snapshots, details, VV_INT("snapshot", id)), error);
}

/* `row` is one of the registry. */
static VvOk check_kept(const VarveRows *row, VarveError *error) {
    const VvTime dropped_at = vv_rows_time(row, DROPPED_AT);
    if (dropped_at == VV_NO_TIME) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "snapshot %s was dropped at %s", varve_rows_text(row, 0, NULL),
            vv_time_text(dropped_at).text);
    return vv_hint(error, "`varve snapshot list` gives the times that it was made for");
}

VvOk vv_snapshot_find(VvEngine *engine, const char *text, int64_t *id, VarveError *error) {
    *id = 0;
    if (text == NULL) {
        return true;
    }
    if (g_ascii_string_to_signed(text, 10, 1, INT64_MAX, id, NULL)) {
        g_autoptr(VarveRows) row = vv_snapshot_list(engine, *id, error);
        if (row == NULL) {
            return false;
        }
        if (vv_rows_next(row, error)) {
            return check_kept(row, error);
        }
    }
    g_autofree char *shown = *id > 0 ? g_strdup(text) : vv_excerpt(text, -1);
    vv_fail(error, VARVE_USAGE, "there is no snapshot %s", shown);
    return vv_hint(error, "`varve snapshot list` gives their numbers");
}

static void free_part(void *data) {
    VvPart *part = data;
    g_free((char *)part->reading.table);
    g_free((char *)part->reading.entity);
    g_free(part);
}

static VvPart *read_part(const VarveRows *row) {
    VvPart *part = g_new0(VvPart, 1);
    part->snapshot = vv_rows_int(row, 0);
    part->reading = (VvReading){.table = g_strdup(varve_rows_text(row, 1, NULL)),
                                .structure = vv_rows_int(row, 2),
                                .rules = vv_rows_int(row, 3),
                                .at = vv_rows_time(row, 4),
                                .known_at = vv_rows_int(row, 5),
                                .entity = g_strdup(varve_rows_text(row, 6, NULL))};
    part->digest.rows = vv_rows_int(row, 7);
    g_strlcpy(part->digest.hex, varve_rows_text(row, 8, NULL), sizeof part->digest.hex);
    return part;
}

GPtrArray *vv_parts_read(VvEngine *engine, int64_t snapshot, VarveError *error) {
    g_autoptr(VarveRows) rows = vv_sql_all(
        &(VvSql){engine, NULL, error},
        SQL(snapshots, parts, VV_FLAG("has_snapshot", snapshot > 0), VV_INT("snapshot", snapshot)));
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(free_part);
    while (vv_rows_next(rows, error)) {
        g_ptr_array_add(parts, read_part(rows));
    }
    return vv_rows_ok(rows) ? g_steal_pointer(&parts) : NULL;
}

const VvPart *vv_parts_need(const GPtrArray *parts, int64_t snapshot, const char *table,
                            VarveError *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++) {
        const VvPart *part = parts->pdata[i];
        if (vv_name_equal(part->reading.table, table)) {
            return part;
        }
        g_ptr_array_add(names, (char *)part->reading.table);
    }
    g_autofree char *shown = vv_excerpt(table, -1);
    g_autofree char *known = vv_join(names, ", ");
    vv_fail(error, VARVE_USAGE, "snapshot %" PRId64 " has no table %s", snapshot, shown);
    vv_hint(error, "it has %s", known);
    return NULL;
}
