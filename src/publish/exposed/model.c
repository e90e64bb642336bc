/* From the wanted views to the applied ones. */
#include "publish/exposed/steps.h"

#include "base/text.h"
#include "history/store/catalogue.h"

/* NULL if there is no change. `applied` may be NULL. */
static const char *describe_change(const VvView *applied, const VvView *wanted) {
    if (wanted->sql == NULL) {
        return applied != NULL ? "remove view" : NULL;
    }
    if (applied == NULL) {
        return wanted->persists ? "new persisted view" : "new view";
    }
    const bool keeps_sql = g_str_equal(applied->sql, wanted->sql);
    if (applied->persists == wanted->persists) {
        return keeps_sql ? NULL : "new sql";
    }
    if (keeps_sql) {
        return wanted->persists ? "persist: false -> true" : "persist: true -> false";
    }
    return wanted->persists ? "new sql, persist: false -> true" : "new sql, persist: true -> false";
}

static VvOk remove_view(const VvExposing *work, VvView *view) {
    if (!vv_exposed_drop(work, view) ||
        !vv_catalogue_save(work->engine, "view", view->name, "", work->error)) {
        return false;
    }
    g_ptr_array_add(work->removed, g_strdup(view->name));
    g_ptr_array_remove(work->applied->views, view);
    return true;
}

static VvOk define_view(const VvExposing *work, VvView *view, const VvView *wanted) {
    if (!vv_exposed_parse(work, wanted) ||
        (view->persists != wanted->persists && !vv_exposed_drop(work, view))) {
        return false;
    }
    g_free(view->sql);
    view->sql = g_strdup(wanted->sql);
    view->persists = wanted->persists;
    return vv_exposed_save(work, view);
}

static VvOk take_view(VvExposing *work, const VvView *wanted) {
    const VvExposure *exposure = work->exposure;
    VvView *view = vv_model_view(work->applied, wanted->name);
    const char *change = describe_change(view, wanted);
    if (change == NULL) {
        return true;
    }
    if (exposure->plan != NULL) {
        g_autofree char *name = g_strconcat(VV_EXPOSED_SCHEMA ".", wanted->name, NULL);
        vv_rows_add(exposure->plan, (const char *[]){name, NULL, change});
    } else if (view != NULL) {
        vv_fail(work->error, VARVE_USAGE, "%s differs from the warehouse in view %s: %s",
                exposure->model_path, view->name, change);
        return vv_hint(work->error,
                       "see the plan with `varve apply --dry-run`, then run `varve apply`");
    }
    work->views_changed = true;
    if (view == NULL) {
        return define_view(work, vv_model_add_view(work->applied, wanted->name), wanted);
    }
    return wanted->sql == NULL ? remove_view(work, view) : define_view(work, view, wanted);
}

VvOk vv_exposed_take(VvExposing *work) {
    const GPtrArray *wanted = work->exposure->wanted->views;
    bool ok = true;
    for (guint i = 0; ok && i < wanted->len; i++) {
        ok = take_view(work, wanted->pdata[i]);
    }
    return ok;
}

static GPtrArray *list_readers(const VvExposing *work, const char *name) {
    GPtrArray *readers = vv_strings_new();
    for (guint i = 0; i < work->applied->views->len; i++) {
        const VvView *view = work->applied->views->pdata[i];
        if (vv_exposed_is_named(view->sql, name)) {
            g_ptr_array_add(readers, g_strconcat(VV_EXPOSED_SCHEMA ".", view->name, NULL));
        }
    }
    for (guint i = 0; i < work->objects->len; i++) {
        const VvNamedObject *object = work->objects->pdata[i];
        const bool is_in_model = vv_name_equal(object->schema, VV_EXPOSED_SCHEMA) &&
                                 vv_model_view(work->applied, object->name) != NULL;
        if (!is_in_model && object->definition != NULL &&
            vv_exposed_is_named(object->definition, name)) {
            g_ptr_array_add(readers, g_strconcat(object->schema, ".", object->name, NULL));
        }
    }
    return readers;
}

VvOk vv_exposed_check_removed(const VvExposing *work) {
    for (guint i = 0; i < work->removed->len; i++) {
        const char *name = work->removed->pdata[i];
        g_autoptr(GPtrArray) readers = list_readers(work, name);
        if (readers->len > 0) {
            g_autofree char *names = vv_join(readers, ", ");
            vv_fail(work->error, VARVE_USAGE, "cannot remove view %s: it is read by %s", name,
                    names);
            return vv_hint(work->error, "change or remove what reads it, too");
        }
    }
    return true;
}
