#include "publish/replace.h"

static const struct {
    const char *create, *drop;
} STATEMENTS[] = {
    [VV_OBJECT_TABLE] = {"exposed/create_table", "exposed/drop_table"},
    [VV_OBJECT_VIEW] = {"views/create_view", "views/drop_view"},
    [VV_OBJECT_FUNCTION] = {"views/create_function", "views/drop_function"},
};

bool vv_run_unless_blank(const VvSql *sql, const char *name) {
    g_autofree char *text = vv_sql_render(sql, name);
    return text != NULL && (*g_strstrip(text) == '\0' || vv_sql_run(sql, name));
}

bool vv_replace_failed_unexplained(const VvSql *sql) {
    return !atomic_load(&vv_engine_monitor(sql->engine)->interrupted) &&
           sql->error->status != VARVE_USAGE;
}

static bool drop(const VvSql *sql, VvObject object) {
    vv_scope_qualified(sql->scope, "object", object.schema, object.name);
    return vv_dependants_are_tied(sql->engine)
               ? vv_dependants_drop_with(sql->engine, object, sql->error)
               : vv_sql_run(sql, STATEMENTS[object.kind].drop);
}

/* In place where the engine allows it, since that needs no right to the dependants. */
static bool replace_tied(const VvSql *sql, VvObject object) {
    const char *create = STATEMENTS[object.kind].create;
    bool replaced = false;
    if (object.kind != VV_OBJECT_TABLE &&
        !vv_dependants_replace_under(sql, object, create, &replaced)) {
        return false;
    }
    return replaced || (drop(sql, object) && vv_sql_run(sql, create));
}

static bool replace(const VvSql *sql, VvObject object, bool replaces) {
    vv_scope_qualified(sql->scope, "object", object.schema, object.name);
    vv_scope_flag(sql->scope, "replaces", replaces);
    const bool made = replaces && vv_dependants_are_tied(sql->engine)
                          ? replace_tied(sql, object)
                          : vv_sql_run(sql, STATEMENTS[object.kind].create);
    return made && vv_dependants_restore(sql->engine, sql->error);
}

bool vv_replace_view(const VvSql *sql, const char *schema, const char *name, bool replaces) {
    return replace(sql, (VvObject){VV_OBJECT_VIEW, schema, name}, replaces);
}

bool vv_replace_table(const VvSql *sql, const char *schema, const char *name, bool replaces) {
    vv_scope_qualified(sql->scope, "object", schema, name);
    return (!replaces || vv_run_unless_blank(sql, "exposed/make_way")) &&
           replace(sql, (VvObject){VV_OBJECT_TABLE, schema, name}, replaces);
}

bool vv_replace_function(const VvSql *sql, const char *schema, const char *name, bool replaces) {
    return replace(sql, (VvObject){VV_OBJECT_FUNCTION, schema, name}, replaces);
}

bool vv_drop_view(const VvSql *sql, const char *schema, const char *name) {
    return drop(sql, (VvObject){VV_OBJECT_VIEW, schema, name});
}

bool vv_drop_table(const VvSql *sql, const char *schema, const char *name) {
    return drop(sql, (VvObject){VV_OBJECT_TABLE, schema, name});
}

bool vv_drop_function(const VvSql *sql, const char *schema, const char *name) {
    return drop(sql, (VvObject){VV_OBJECT_FUNCTION, schema, name});
}
