#include "command/copy/copy.h"

VarveRows *vv_command_copy(Varve *varve, VvOptions options, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open(varve, VV_READ, error);
    if (session != NULL) {
        vv_fail(error, VARVE_USAGE, "cannot copy to %s yet", vv_option_text(options, VV_OPT_TO));
    }
    return NULL;
}
