/* Checks that snapshots still return their rows, and refuses what would end that. */
#include <inttypes.h>

#include "base/text.h"
#include "history/store/store.h"
#include "publish/snapshots/parts.h"

/* Sets *finding to how the part differs from the registry, or to NULL. A query that no longer runs
 * is a finding too; only an interrupt is a failure. */
static VvOk examine(VvEngine *engine, const VvModel *model, const VvPart *part, char **finding,
                    VarveError *error) {
    VvDigest now = {0};
    *finding = NULL;
    if (!vv_part_digest(engine, model, part, &now, error)) {
        *finding = g_strconcat("it cannot be read: ", error->message, NULL);
        vv_error_clear(error);
    } else if (now.rows != part->digest.rows) {
        *finding = g_strdup_printf("the number of rows is %" PRId64 ", not %" PRId64, now.rows,
                                   part->digest.rows);
    } else if (!vv_digest_equal(&now, &part->digest)) {
        *finding = g_strdup("values or their types differ");
    }
    return vv_may_continue(vv_engine_monitor(engine), error);
}

static VarveRows *new_findings(void) {
    VarveRows *findings = vv_rows_in_memory();
    vv_rows_add_column(findings, "snapshot_id", (VvType){.kind = VARVE_INTEGER});
    vv_rows_add_column(findings, "table", (VvType){.kind = VARVE_TEXT});
    vv_rows_add_column(findings, "finding", (VvType){.kind = VARVE_TEXT});
    return findings;
}

VarveRows *vv_snapshots_verify(VvEngine *engine, const VvModel *model, int64_t id,
                               VarveError *error) {
    g_autoptr(GPtrArray) parts = vv_parts_read(engine, id, error);
    if (parts == NULL) {
        return NULL;
    }
    g_autoptr(VarveRows) findings = new_findings();
    g_autoptr(GPtrArray) damaged = vv_strings_new();
    for (guint i = 0; i < parts->len; i++) {
        const VvPart *part = parts->pdata[i];
        g_autofree char *finding = NULL;
        vv_progress(vv_engine_monitor(engine), "verifying snapshots", i, parts->len);
        if (!examine(engine, model, part, &finding, error)) {
            return NULL;
        }
        if (finding != NULL) {
            g_autofree char *number = g_strdup_printf("%" PRId64, part->snapshot);
            vv_rows_add(findings, (const char *[]){number, part->reading.table, finding});
            g_ptr_array_add(damaged,
                            g_strdup_printf("snapshot %s, table %s", number, part->reading.table));
        }
    }
    if (damaged->len > 0) {
        g_autofree char *list = vv_join(damaged, "; ");
        vv_fail(error, VARVE_FAILURE, "the rows are not those that were registered: %s", list);
        vv_hint(error, "run `varve verify`; if varve_store or varve_meta was edited by hand, "
                       "restore a backup");
    }
    return g_steal_pointer(&findings);
}

/* A load only adds columns, tables and contracts. That is nothing to a list of columns, but it may
 * change what a name or a star means in a rule. */
static bool load_could_alter(const VvModel *model, const VvPart *part, const char *const *loaded) {
    if (part->reading.structure == 0) {
        return false;
    }
    g_autoptr(VvContent) content =
        vv_model_content(model, part->reading.table, part->reading.rules);
    if (!content->from_is_query && content->where == NULL && content->map->len == 0 &&
        content->derive->len == 0) {
        return false;
    }
    g_autoptr(GPtrArray) sources = vv_part_sources(model, part);
    while (*loaded != NULL && !g_ptr_array_find(sources, vv_model_table(model, *loaded), NULL)) {
        loaded++;
    }
    return *loaded != NULL;
}

VvOk vv_snapshots_guard(VvEngine *engine, const VvModel *model, const char *const *loaded,
                        VarveError *error) {
    if (loaded != NULL && model->contracts->len == 0) {
        return true;
    }
    g_autoptr(GPtrArray) parts = vv_parts_read(engine, 0, error);
    for (guint i = 0; parts != NULL && i < parts->len; i++) {
        const VvPart *part = parts->pdata[i];
        if (loaded != NULL && !load_could_alter(model, part, loaded)) {
            continue;
        }
        g_autofree char *finding = NULL;
        if (!examine(engine, model, part, &finding, error)) {
            return false;
        }
        if (finding != NULL) {
            vv_fail(error, VARVE_USAGE,
                    "this change would alter snapshot %" PRId64 ", table %s: %s", part->snapshot,
                    part->reading.table, finding);
            return vv_hint(error,
                           "keep the stored column as it is, and convert it with a `map` in the "
                           "next contract version\n`varve snapshot verify %" PRId64
                           "` tells whether the snapshot is sound without the change",
                           part->snapshot);
        }
    }
    return parts != NULL;
}

/* `other_way` is a further remedy, or "". */
static bool hint_at_dropping(const GPtrArray *numbers, const char *other_way, VarveError *error) {
    return vv_hint(error, "%sgive %s up with `varve snapshot drop %s`", other_way,
                   numbers->len == 1 ? "it" : "each", (const char *)numbers->pdata[0]);
}

static VvOk refuse_if_read(VvEngine *engine, const VvTable *table, const char *deletion,
                           const char *other_way, VarveError *error) {
    g_autoptr(VarveRows) rows = vv_sql_all(
        &(VvSql){engine, NULL, error}, SQL(snapshots, readers, VV_TEXT("table_name", table->name)));
    g_autoptr(GPtrArray) users = vv_strings_new();
    while (vv_rows_next(rows, error)) {
        g_ptr_array_add(users, g_strdup(varve_rows_text(rows, 0, NULL)));
    }
    if (users->len == 0) {
        return vv_rows_ok(rows);
    }
    g_autofree char *list = vv_join(users, ", ");
    vv_fail(error, VARVE_REFUSED, "%s would delete the history of %s, used by %s %s", deletion,
            table->name, users->len == 1 ? "snapshot" : "snapshots", list);
    return hint_at_dropping(users, other_way, error);
}

VvOk vv_snapshots_allow_overwrite(VvEngine *engine, const VvTable *table, VarveError *error) {
    return refuse_if_read(
        engine, table, "an overwrite",
        "use --mode reload, which starts every key anew and keeps the history; or ", error);
}

VvOk vv_snapshots_allow_drop(VvEngine *engine, const VvTable *table, VarveError *error) {
    return refuse_if_read(engine, table, "a drop", "", error);
}

static bool reads(const VvModel *model, const VvPart *part, const VvTable *table) {
    g_autoptr(GPtrArray) sources = vv_part_sources(model, part);
    return g_ptr_array_find(sources, table, NULL);
}

VvOk vv_snapshots_outlast(VvEngine *engine, const VvModel *model, const VvTable *table,
                          const char *repair, VarveError *error) {
    g_autoptr(GPtrArray) parts = vv_parts_read(engine, 0, error);
    g_autoptr(GPtrArray) losers = vv_strings_new();
    for (guint i = 0; parts != NULL && i < parts->len; i++) {
        const VvPart *part = parts->pdata[i];
        g_autofree char *finding = NULL;
        g_autofree char *number = g_strdup_printf("%" PRId64, part->snapshot);
        if (reads(model, part, table) && !examine(engine, model, part, &finding, error)) {
            return false;
        }
        if (finding != NULL) {
            vv_names_add(losers, number);
        }
    }
    if (losers->len == 0) {
        return parts != NULL;
    }
    g_autofree char *list = vv_join(losers, ", ");
    vv_fail(error, VARVE_REFUSED, "%s of %s would alter the rows of %s %s", repair, table->name,
            losers->len == 1 ? "snapshot" : "snapshots", list);
    return hint_at_dropping(losers, "nothing was written; export what is still needed, and ",
                            error);
}

static bool reads_any(const VvModel *model, const VvPart *part, const GPtrArray *tables) {
    bool does = false;
    for (guint i = 0; !does && i < tables->len; i++) {
        does = reads(model, part, tables->pdata[i]);
    }
    return does;
}

/* An erasure is the one thing that changes a snapshot. A new digest must not hide other damage. */
GPtrArray *vv_snapshots_before_erasure(VvEngine *engine, const VvModel *model,
                                       const GPtrArray *tables, VarveError *error) {
    g_autoptr(GPtrArray) parts = vv_parts_read(engine, 0, error);
    for (guint i = parts != NULL ? parts->len : 0; i-- > 0;) {
        const VvPart *part = parts->pdata[i];
        const bool reads_table = reads_any(model, part, tables);
        VvDigest now = {0};
        if (reads_table && !vv_part_digest(engine, model, part, &now, error)) {
            return NULL;
        }
        const bool is_sound = reads_table && vv_digest_equal(&now, &part->digest);
        if (reads_table && !is_sound) {
            vv_notify(vv_engine_monitor(engine), VARVE_WARNING, "run `varve snapshot verify`",
                      "snapshot %" PRId64 ", table %s, was damaged before, and keeps its digest",
                      part->snapshot, part->reading.table);
        }
        if (!is_sound) {
            g_ptr_array_remove_index(parts, i);
        }
    }
    return g_steal_pointer(&parts);
}

static VvOk renew(VvEngine *engine, const VvPart *part, const char *subject, VvDigest now,
                  VarveError *error) {
    vv_notify(vv_engine_monitor(engine), VARVE_NOTE, NULL,
              "snapshot %" PRId64 ", table %s, held the %s: its rows go from %" PRId64
              " to %" PRId64 ", and its digest from %s to %s",
              part->snapshot, part->reading.table, subject, part->digest.rows, now.rows,
              part->digest.hex, now.hex);
    const VvSql sql = {engine, NULL, error};
    const VvArgument snapshot = VV_INT("snapshot", part->snapshot);
    const VvArgument published = VV_TEXT("published", part->reading.table);
    return vv_catalogue_ensure(engine, "snapshot_erasures", error) &&
           vv_sql_run(&sql,
                      SQL(snapshots, add_erasure, snapshot, published,
                          VV_TIME("now", vv_time_now()), VV_INT("row_count", part->digest.rows))) &&
           vv_sql_run(&sql, SQL(snapshots, renew_digest, snapshot, published,
                                VV_INT("row_count", now.rows), VV_TEXT("digest", now.hex)));
}

VvOk vv_snapshots_after_erasure(VvEngine *engine, const VvModel *model, const GPtrArray *sound,
                                const char *subject, VarveError *error) {
    for (guint i = 0; i < sound->len; i++) {
        const VvPart *part = sound->pdata[i];
        VvDigest now = {0};
        if (!vv_part_digest(engine, model, part, &now, error) ||
            (!vv_digest_equal(&now, &part->digest) && !renew(engine, part, subject, now, error))) {
            return false;
        }
    }
    return true;
}
