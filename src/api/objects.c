/* The call that reads the object history. */
#include "publish/objects/objects.h"

#include "base/text.h"
#include "command/session.h"

static VvOk parse_versions(const char *text, int64_t versions[2], VarveError *error) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    if (g_strv_length(words) == 2 &&
        g_ascii_string_to_signed(words[0], 10, 0, G_MAXINT64, &versions[0], NULL) &&
        g_ascii_string_to_signed(words[1], 10, 0, G_MAXINT64, &versions[1], NULL)) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(text, -1);
    vv_fail(error, VARVE_USAGE, "--diff needs two version numbers, not %s", shown);
    return vv_hint(error, "write `varve objects NAME --diff 1 2`");
}

static VarveRows *read_objects(Varve *varve, const char *name, const char *diff,
                               VarveError *error) {
    int64_t versions[2] = {0};
    if (diff != NULL && !parse_versions(diff, versions, error)) {
        return NULL;
    }
    if (diff != NULL && name == NULL) {
        vv_fail(error, VARVE_USAGE, "--diff needs the name of an object");
        vv_hint(error, "write `varve objects NAME --diff %s`", diff);
        return NULL;
    }
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    if (session == NULL) {
        return NULL;
    }
    if (name == NULL) {
        return vv_objects_list(session->engine, error);
    }
    return diff == NULL ? vv_objects_versions(session->engine, name, error)
                        : vv_objects_diff(session->engine, name, versions[0], versions[1], error);
}

VarveStatus varve_objects(Varve *varve, const char *name, const char *const *options,
                          VarveRows **rows, VarveError *error) {
    static const char *const KNOWN[] = {"diff", NULL};
    VarveRows *answer = vv_options_check(options, KNOWN, error)
                            ? read_objects(varve, name, vv_option(options, "diff"), error)
                            : NULL;
    return vv_session_deliver(NULL, answer, rows, error);
}
