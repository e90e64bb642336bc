#include "publish/exposed/steps.h"

#include "base/text.h"
#include "history/store/dependants.h"

static void free_object(void *data) {
    VvNamedObject *object = data;
    g_free(object->schema);
    g_free(object->name);
    g_free(object->definition);
    g_free(object);
}

static VvOk list_objects(const VvExposing *work) {
    bool has_set_aside = false;
    if (!vv_dependants_have_notes(work->engine, &has_set_aside, work->error)) {
        return false;
    }
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_flag(scope, "has_set_aside", has_set_aside);
    g_autoptr(VarveRows) rows =
        vv_sql_stream(&(VvSql){work->engine, scope, work->error}, SQL(exposed, objects));
    while (rows != NULL && varve_rows_next(rows, work->error)) {
        VvNamedObject *object = g_new0(VvNamedObject, 1);
        object->schema = g_strdup(varve_rows_text(rows, 0, NULL));
        object->name = g_strdup(varve_rows_text(rows, 1, NULL));
        object->definition = g_strdup(varve_rows_text(rows, 2, NULL));
        g_ptr_array_add(work->objects, object);
    }
    return work->error->status == VARVE_OK;
}

static bool has_work(const VvExposing *work) {
    for (guint i = 0; i < work->applied->views->len; i++) {
        const VvView *view = work->applied->views->pdata[i];
        if (view->persists || !view->is_made || work->exposure->definitions_changed ||
            work->exposure->plan != NULL) {
            return true;
        }
    }
    return work->views_changed;
}

static VvOk defer(const VvExposing *work, const VvViewNeeds *needs) {
    if (work->views_changed) {
        vv_notify(vv_engine_monitor(work->engine), VARVE_NOTE, NULL,
                  "view %s waits for the first load of %s", needs->view->name, needs->awaited);
    }
    return vv_exposed_drop(work, needs->view);
}

static VvOk follow_view(const VvExposing *work, const VvViewNeeds *needs) {
    VvView *view = needs->view;
    if (needs->awaited != NULL) {
        return defer(work, needs);
    }
    /* What an unknown object gives may have other columns by now, so refilling will not do. */
    const bool is_unsure = view->persists && needs->reads_unknown;
    if (work->views_changed || work->exposure->definitions_changed || is_unsure || !view->is_made ||
        !vv_exposed_exists(work, VV_EXPOSED_SCHEMA, view->name)) {
        return vv_exposed_make(work, view);
    }
    return !view->persists || !needs->reads_written || vv_exposed_refill(work, view);
}

VvOk vv_exposed_follow(VvEngine *engine, VvModel *applied, const VvExposure *exposure,
                       VarveError *error) {
    g_autoptr(GPtrArray) removed = vv_strings_new();
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(free_object);
    VvExposing work = {engine, applied, exposure, false, removed, objects, error};
    if (exposure->takes_wanted && !vv_exposed_take(&work)) {
        return false;
    }
    if (!has_work(&work)) {
        return true;
    }
    g_autoptr(GPtrArray) order =
        list_objects(&work) && vv_exposed_check_removed(&work) ? vv_exposed_order(&work) : NULL;
    bool ok = order != NULL;
    for (guint i = 0; ok && i < order->len; i++) {
        ok = follow_view(&work, order->pdata[i]);
    }
    return ok;
}
