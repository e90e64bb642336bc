#include "publish/replace.h"

static const struct {
    VvStatement create, drop;
} STATEMENTS[] = {
    [VV_OBJECT_TABLE] = {SQL(exposed, create_table), SQL(exposed, drop_table)},
    [VV_OBJECT_VIEW] = {SQL(views, create_view), SQL(views, drop_view)},
    [VV_OBJECT_FUNCTION] = {SQL(views, create_function), SQL(views, drop_function)},
};

bool vv_replace_failed_unexplained(const VvSql *sql) {
    return !atomic_load(&vv_engine_monitor(sql->engine)->interrupted) &&
           sql->error->status != VARVE_USAGE;
}

static VvOk drop(const VvSql *sql, VvObject object) {
    vv_scope_qualified(sql->scope, "object", object.schema, object.name);
    return vv_dependants_are_tied(sql->engine)
               ? vv_dependants_drop_with(sql->engine, object, sql->error)
               : vv_sql_run(sql, STATEMENTS[object.kind].drop);
}

/* In place where the engine allows it, since that needs no right to the dependants. */
static VvOk replace_tied(const VvSql *sql, VvObject object) {
    const VvStatement create = STATEMENTS[object.kind].create;
    bool replaced = false;
    if (object.kind != VV_OBJECT_TABLE &&
        !vv_dependants_replace_under(sql, object, create, &replaced)) {
        return false;
    }
    return replaced || (drop(sql, object) && vv_sql_run(sql, create));
}

static VvOk replace(const VvSql *sql, VvObject object, bool replaces) {
    vv_scope_qualified(sql->scope, "object", object.schema, object.name);
    vv_scope_flag(sql->scope, "replaces", replaces);
    const bool made = replaces && vv_dependants_are_tied(sql->engine)
                          ? replace_tied(sql, object)
                          : vv_sql_run(sql, STATEMENTS[object.kind].create);
    return made && vv_dependants_restore(sql->engine, sql->error);
}

VvOk vv_replace_view(const VvSql *sql, const char *schema, const char *name, bool replaces) {
    return replace(sql, (VvObject){VV_OBJECT_VIEW, schema, name}, replaces);
}

VvOk vv_replace_table(const VvSql *sql, const char *schema, const char *name, bool replaces) {
    vv_scope_qualified(sql->scope, "object", schema, name);
    return (!replaces || vv_sql_run(sql, SQL(exposed, make_way))) &&
           replace(sql, (VvObject){VV_OBJECT_TABLE, schema, name}, replaces);
}

VvOk vv_replace_function(const VvSql *sql, const char *schema, const char *name, bool replaces) {
    return replace(sql, (VvObject){VV_OBJECT_FUNCTION, schema, name}, replaces);
}

VvOk vv_drop_view(const VvSql *sql, const char *schema, const char *name) {
    return drop(sql, (VvObject){VV_OBJECT_VIEW, schema, name});
}

VvOk vv_drop_table(const VvSql *sql, const char *schema, const char *name) {
    return drop(sql, (VvObject){VV_OBJECT_TABLE, schema, name});
}

VvOk vv_drop_function(const VvSql *sql, const char *schema, const char *name) {
    return drop(sql, (VvObject){VV_OBJECT_FUNCTION, schema, name});
}
