/* The statements that check, make, refill and drop one view. */
#include "publish/exposed/steps.h"

#include "base/sql/words.h"
#include "history/store/catalogue.h"
#include "publish/replace.h"
#include "publish/users_sql.h"

static const char SQL_HINT[] =
    "write one SELECT, and name each table with its schema, as in his.customer_current or "
    "exposed.other; a view can wait for a table's first load if `tables` lists that table";

static VvScope *view_scope(const VvView *view) {
    VvScope *scope = vv_scope_new(NULL);
    vv_scope_name(scope, "schema", VV_EXPOSED_SCHEMA);
    vv_scope_qualified(scope, "object", VV_EXPOSED_SCHEMA, view->name);
    vv_scope_sql(scope, "body", view->sql);
    return scope;
}

static VvOk run(const VvExposing *work, const VvView *view, VvStatement statement) {
    g_autoptr(VvScope) scope = view_scope(view);
    return vv_sql_run(&(VvSql){work->engine, scope, work->error}, statement);
}

static bool blame(const VvExposing *work, const VvView *view, VarveStatus status,
                  const char *hint) {
    if (atomic_load(&vv_engine_monitor(work->engine)->interrupted)) {
        return false;
    }
    /* What follows the first line quotes SQL that the user did not write. */
    g_strdelimit(work->error->message, "\n", '\0');
    vv_fail(work->error, status, "view %s: %s", view->name, work->error->message);
    return vv_hint(work->error, "%s", hint);
}

static bool blame_rows(const VvExposing *work, const VvView *view) {
    return blame(work, view, VARVE_FAILURE,
                 "a persisted view is refreshed in the same transaction, so nothing was written; "
                 "mend the data, or change the view and run `varve apply`");
}

static VvOk probe(const VvExposing *work, const VvView *view) {
    g_autoptr(VvScope) scope = view_scope(view);
    g_autoptr(VarveRows) rows =
        vv_users_sql_probe(&(VvSql){work->engine, scope, work->error}, SQL(exposed, probe));
    return rows != NULL || blame(work, view, VARVE_USAGE, SQL_HINT);
}

VvOk vv_exposed_parse(const VvExposing *work, const VvView *view) {
    const char *flaw = vv_sql_flaw(view->sql);
    if (flaw != NULL) {
        vv_fail(work->error, VARVE_USAGE, "%s", flaw);
        return blame(work, view, VARVE_USAGE, "write one SELECT");
    }
    g_autoptr(VvScope) scope = view_scope(view);
    return vv_users_sql_parse(&(VvSql){work->engine, scope, work->error}, SQL(exposed, parse)) ||
           blame(work, view, VARVE_USAGE, SQL_HINT);
}

VvOk vv_exposed_save(const VvExposing *work, const VvView *view) {
    g_autofree char *definition = vv_view_encode(view);
    return vv_catalogue_save(work->engine, "view", view->name, definition, work->error);
}

static VvOk mark_made(const VvExposing *work, VvView *view, bool is_made) {
    if (view->is_made == is_made) {
        return true;
    }
    view->is_made = is_made;
    return vv_exposed_save(work, view);
}

static VvOk drop_object(const VvExposing *work, const VvView *view) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvSql sql = {work->engine, scope, work->error};
    if (!view->is_made ||
        (view->persists ? vv_drop_table : vv_drop_view)(&sql, VV_EXPOSED_SCHEMA, view->name)) {
        return true;
    }
    return vv_replace_failed_unexplained(&sql) &&
           blame(work, view, VARVE_FAILURE, "rename or drop the object that is in the way");
}

VvOk vv_exposed_drop(const VvExposing *work, VvView *view) {
    return drop_object(work, view) && mark_made(work, view, false);
}

/* Whether a persisted view can be refilled instead, which leaves its dependants alone. */
static VvOk keeps_columns(const VvSql *sql, const VvView *view, bool *keeps) {
    g_autofree char *spelling = vv_engine_name(sql->engine, view->name);
    vv_scope_text(sql->scope, "schema_text", VV_EXPOSED_SCHEMA);
    vv_scope_text(sql->scope, "name_text", spelling);
    int64_t differing = 0;
    const bool ok = vv_sql_run(sql, SQL(exposed, create_shape)) &&
                    vv_sql_int(sql, SQL(exposed, compare_shape), &differing) &&
                    vv_sql_run(sql, SQL(exposed, drop_shape));
    *keeps = differing == 0;
    return ok;
}

static VvOk create_object(const VvExposing *work, const VvView *view) {
    g_autoptr(VvScope) scope = view_scope(view);
    const VvSql sql = {work->engine, scope, work->error};
    bool keeps = false;
    if (view->persists && view->is_made && vv_dependants_are_tied(work->engine) &&
        !keeps_columns(&sql, view, &keeps)) {
        return blame(work, view, VARVE_USAGE, SQL_HINT);
    }
    if (keeps) {
        return vv_exposed_refill(work, view);
    }
    if ((view->persists ? vv_replace_table : vv_replace_view)(&sql, VV_EXPOSED_SCHEMA, view->name,
                                                              view->is_made)) {
        return true;
    }
    return vv_replace_failed_unexplained(&sql) &&
           (view->persists ? blame_rows(work, view) : blame(work, view, VARVE_USAGE, SQL_HINT));
}

VvOk vv_exposed_make(const VvExposing *work, VvView *view) {
    if (!view->is_made && vv_exposed_exists(work, VV_EXPOSED_SCHEMA, view->name)) {
        vv_fail(work->error, VARVE_USAGE, "view %s: %s.%s exists, and varve did not make it",
                view->name, VV_EXPOSED_SCHEMA, view->name);
        return vv_hint(work->error, "rename or drop that object, or give the view another name");
    }
    return probe(work, view) && run(work, view, SQL(catalogue, create_schema)) &&
           create_object(work, view) && mark_made(work, view, true);
}

VvOk vv_exposed_refill(const VvExposing *work, const VvView *view) {
    return (run(work, view, SQL(exposed, lock)) && run(work, view, SQL(exposed, empty)) &&
            run(work, view, SQL(exposed, fill))) ||
           blame_rows(work, view);
}
