#include "base/options.h"

#include <string.h>

#include "base/text.h"

const char *vv_option(VvOptions options, const char *name) {
    const char *value = NULL;
    for (; options != NULL && options[0] != NULL && options[1] != NULL; options += 2) {
        if (strcmp(options[0], name) == 0) {
            value = options[1];
        }
    }
    return value;
}

bool vv_option_is_on(VvOptions options, const char *name) {
    return g_strcmp0(vv_option(options, name), "true") == 0;
}

bool vv_option_count(VvOptions options, const char *name, int64_t *value, VarveError *error) {
    const char *text = vv_option(options, name);
    if (text == NULL) {
        return true;
    }
    gint64 number = 0;
    if (!g_ascii_string_to_signed(text, 10, 0, G_MAXINT64, &number, NULL)) {
        g_autofree char *shown = vv_excerpt(text, -1);
        return vv_fail(error, VARVE_USAGE, "--%s needs a whole number, 0 or more, not %s", name,
                       shown);
    }
    *value = number;
    return true;
}

bool vv_options_check(VvOptions options, const char *const *known, VarveError *error) {
    for (; options != NULL && options[0] != NULL; options += 2) {
        if (!g_strv_contains(known, options[0])) {
            const char *nearest = vv_nearest(options[0], known);
            vv_fail(error, VARVE_USAGE, "unknown option --%s", options[0]);
            return nearest != NULL && vv_hint(error, "did you mean --%s?", nearest);
        }
        if (options[1] == NULL) {
            return vv_fail(error, VARVE_USAGE, "the option --%s has no value", options[0]);
        }
    }
    return true;
}

bool vv_option_load(VvOptions options, const char *name, int64_t *value, VarveError *error) {
    if (!vv_option_count(options, name, value, error)) {
        return false;
    }
    return vv_option(options, name) == NULL || *value > 0 ||
           vv_fail(error, VARVE_USAGE, "%s 0 does not exist: the numbers start at 1", name);
}
