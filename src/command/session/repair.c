/* What the commands that rewrite or destroy history share. */
#include <errno.h>
#include <unistd.h>

#include "command/session/session.h"

VvOk vv_repair_confirm(VvOptions options, const char *loss, VarveError *error) {
    if (vv_option_flag(options, VV_OPT_YES) || vv_option_flag(options, VV_OPT_DRY_RUN)) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "%s, and cannot be undone", loss);
    return vv_hint(error, "nothing was written; pass --yes to go ahead");
}

VvOk vv_repair_remove_cache(const VvSession *session, const char *name, VarveError *error) {
    g_autoptr(VvTable) table = vv_table_new(name);
    g_autofree char *cache = vv_session_cache_path(session, table);
    return session->access != VV_WRITE || unlink(cache) == 0 || errno == ENOENT ||
           errno == ENOTDIR || vv_fail(error, VARVE_FAILURE, "%s: %s", cache, g_strerror(errno));
}

VvOk vv_repair_scrub(VvSession *session, const char *const *tables, VarveError *error) {
    if (session->access != VV_WRITE) {
        return true;
    }
    bool done = true;
    for (const char *const *name = tables; done && *name != NULL; name++) {
        done = vv_repair_remove_cache(session, *name, error);
    }
    if (!done || !vv_engine_scrub(session->engine, error)) {
        vv_error_prefix(error, "the values are out of the tables, but not yet out of the files");
        return vv_hint(error,
                       "run the same command again; it needs room for a copy of the warehouse");
    }
    if (!vv_engine_dialect(session->engine)->is_embedded) {
        vv_notify(&session->varve->monitor, VARVE_NOTE,
                  "`varve maintain` removes them from its files; docs/how-to/erase-data.md lists "
                  "the rest",
                  "the server's files and backups still hold the values");
    }
    return true;
}
