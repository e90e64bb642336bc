/* What the commands that rewrite or destroy history share. */
#include "command/session/session.h"

VvOk vv_repair_check_engine(const VvDialect *dialect, const char *command, VarveError *error) {
    if (dialect->commits_at_once) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "`%s` does not work on %s, which commits each table by itself",
            command, dialect->title);
    return vv_hint(error, "nothing was written; docs/trino.md lists what works there");
}

VvOk vv_repair_confirm(VvOptions options, const char *loss, VarveError *error) {
    if (vv_option_flag(options, VV_OPT_YES) || vv_option_flag(options, VV_OPT_DRY_RUN)) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "%s, and cannot be undone", loss);
    return vv_hint(error, "nothing was written; pass --yes to go ahead");
}
