/* Makes the copy's views anew from its applied model, in its engine's SQL. */
#include "base/text.h"
#include "command/copy/private.h"
#include "command/derive/derive.h"
#include "history/migrate/migrate.h"
#include "publish/contracts/contracts.h"
#include "publish/exposed/exposed.h"
#include "publish/objects/objects.h"
#include "publish/snapshots/snapshots.h"
#include "publish/views/views.h"

static VarveRows *list_objects(VvEngine *engine, VarveError *error) {
    return vv_sql_all(&(VvSql){engine, NULL, error}, SQL(copy, objects));
}

static bool is_surrogates(const VvModel *model, const char *schema, const char *name) {
    bool has_view = false;
    for (guint i = 0; i < model->tables->len; i++) {
        has_view |= vv_table_lists_keys(model->tables->pdata[i]);
    }
    return has_view && vv_name_equal(schema, VV_SURROGATES_SCHEMA) &&
           vv_name_equal(name, VV_SURROGATES_VIEW);
}

/* A database may hold others' objects. These the applied model takes for its own, and replaces. */
static VvOk check_none_in_the_way(const VvCopy *copy) {
    g_autoptr(VarveRows) objects = list_objects(copy->engine, copy->error);
    while (vv_rows_next(objects, copy->error)) {
        const char *schema = varve_rows_text(objects, 0, NULL);
        const char *name = varve_rows_text(objects, 1, NULL);
        if (vv_model_owner(copy->model, schema, name) != NULL ||
            is_surrogates(copy->model, schema, name) ||
            (g_str_equal(schema, VV_EXPOSED_SCHEMA) && vv_model_view(copy->model, name) != NULL) ||
            (vv_schema_version(schema) >= 0 && copy->model->contracts->len > 0)) {
            vv_fail(copy->error, VARVE_USAGE, "%s.%s is in the way in %s", schema, name,
                    copy->shown);
            return vv_hint(copy->error, "rename or drop it there, or copy to a new database");
        }
    }
    return vv_rows_ok(objects);
}

/* A rule that was superseded is only tried where a snapshot still reads by it. */
static VvOk publish_all(const VvCopy *copy) {
    VvEngine *engine = copy->engine;
    VvModel *model = copy->model;
    const bool lacks_spares = !vv_dependants_are_tied(copy->original->engine);
    for (guint i = 0; i < model->tables->len; i++) {
        vv_progress(vv_engine_monitor(engine), "making the views", i, model->tables->len);
        if ((lacks_spares && !vv_spares_restock(engine, model->tables->pdata[i], copy->error)) ||
            !vv_views_publish(engine, NULL, model->tables->pdata[i], copy->error)) {
            return false;
        }
    }
    const VvExposure exposure = {.wanted = model, .definitions_changed = true};
    return vv_contracts_publish(engine, model, false, false, copy->error) &&
           vv_snapshots_publish(engine, model, 0, false, copy->error) &&
           vv_exposed_follow(engine, model, &exposure, copy->error) &&
           vv_dependants_finish(engine, copy->error);
}

/* The hints that come from there are for one who is writing the model. */
static bool explain(const VvCopy *copy) {
    VarveError *error = copy->error;
    if (error->status != VARVE_USAGE) {
        return vv_error_prefix(error, "in the copy");
    }
    vv_error_prefix(error, "the model does not run in the copy, on %s", copy->dialect->title);
    return vv_hint(error,
                   "nothing was written; in varve.yml, remove it or use SQL that runs on both "
                   "sides, and run `varve apply` on the original\n"
                   "a rule is changed by a new contract version, and a snapshot under the old one "
                   "is given up by `varve snapshot drop`%s",
                   copy->draft != NULL ? ""
                                       : "\nwhat it reads that was made by hand can be made in "
                                         "the target database first");
}

/* The same from both engines, whichever of them has shortened it. */
static char *common_name(const VvCopy *copy, const VarveRows *object) {
    GString *common = g_string_new("");
    for (size_t i = 0; i < 2; i++) {
        g_autofree char *there = vv_engine_name(copy->engine, varve_rows_text(object, i, NULL));
        g_autofree char *here = vv_engine_name(copy->original->engine, there);
        g_autofree char *folded = vv_name_fold(here);
        g_string_append_printf(common, "%s\n", folded);
    }
    return g_string_free(common, FALSE);
}

static VvOk find_left(const VvCopy *copy) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(VarveRows) made = list_objects(copy->engine, copy->error);
    while (vv_rows_next(made, copy->error)) {
        g_hash_table_add(seen, common_name(copy, made));
    }
    g_autoptr(VarveRows) objects =
        vv_rows_ok(made) ? list_objects(copy->original->engine, copy->error) : NULL;
    while (vv_rows_next(objects, copy->error)) {
        if (g_hash_table_add(seen, common_name(copy, objects))) {
            g_ptr_array_add(copy->left, g_strjoin(".", varve_rows_text(objects, 0, NULL),
                                                  varve_rows_text(objects, 1, NULL), NULL));
        }
    }
    return vv_rows_ok(objects);
}

/* Its history is whole in the copy, which may only be meant for reading. */
static VvOk warn_of_derived(const VvCopy *copy) {
    VarveError *error = copy->error;
    if (vv_derived_check_all(copy->engine, copy->model, error) || error->status != VARVE_USAGE) {
        return error->status == VARVE_OK;
    }
    vv_notify(vv_engine_monitor(copy->engine), VARVE_WARNING,
              "before a sync or an erasure there, change the query and run `varve rebuild`",
              "in the copy, on %s: %s", copy->dialect->title, error->message);
    vv_error_clear(error);
    return true;
}

VvOk vv_copy_publish(VvCopy *copy) {
    return check_none_in_the_way(copy) && (publish_all(copy) || explain(copy)) &&
           warn_of_derived(copy) && find_left(copy);
}
