/* FORWARD */
#include "history/store/store.h"

static inline VvOk vv_storage_aim(const VvSql *sql, const char *part) {
    g_autofree char *tag = g_strdup_printf("{{%s}}", part);
    g_autofree char *name =
        vv_template_render_text(vv_engine_dialect(sql->engine)->name, tag, sql->scope, sql->error);
    if (name != NULL) {
        vv_scope_sql(sql->scope, "target", name);
    }
    return name != NULL;
}
