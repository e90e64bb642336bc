#include "base/options.h"

#include <string.h>

#include "base/text.h"

/* Of every call. vv_option_is_on takes no other name, so none can go unchecked. */
static const char *const SWITCHES[] = {"count",      "descending", "dry-run",  "each",
                                       "keep-going", "lift",       "no-cache", "summary",
                                       "with-old",   "yes",        NULL};

const char *vv_option(VvOptions options, const char *name) {
    for (; options != NULL && options[0] != NULL && options[1] != NULL; options += 2) {
        if (strcmp(options[0], name) == 0) {
            return options[1];
        }
    }
    return NULL;
}

static bool spells(const char *value, const char *word) {
    return value != NULL && g_ascii_strcasecmp(value, word) == 0;
}

bool vv_option_is_on(VvOptions options, const char *name) {
    g_assert(g_strv_contains(SWITCHES, name));
    return spells(vv_option(options, name), "true");
}

bool vv_switch_is_off(const char *name, const char *value) {
    return g_strv_contains(SWITCHES, name) && spells(value, "false");
}

VvOk vv_option_count(VvOptions options, const char *name, int64_t *value, VarveError *error) {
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

static VvOk check_value(const char *name, const char *value, VarveError *error) {
    if (value == NULL) {
        return vv_fail(error, VARVE_USAGE, "the option --%s has no value", name);
    }
    if (!g_strv_contains(SWITCHES, name) || spells(value, "true") || spells(value, "false")) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(value, -1);
    vv_fail(error, VARVE_USAGE, "the switch --%s must be true or false, not %s", name, shown);
    return vv_hint(error, "give it the value true, or leave it out");
}

VvOk vv_options_check(VvOptions options, const char *const *known, VarveError *error) {
    for (; options != NULL && options[0] != NULL; options += 2) {
        if (!g_strv_contains(known, options[0])) {
            const char *nearest = vv_nearest(options[0], known);
            vv_fail(error, VARVE_USAGE, "unknown option --%s", options[0]);
            return nearest != NULL && vv_hint(error, "did you mean --%s?", nearest);
        }
        if (!check_value(options[0], options[1], error)) {
            return false;
        }
        if (vv_option(options + 2, options[0]) != NULL) {
            vv_fail(error, VARVE_USAGE, "the option --%s is given twice", options[0]);
            return vv_hint(error, "give it once");
        }
    }
    return true;
}

VvOk vv_option_load(VvOptions options, const char *name, int64_t *value, VarveError *error) {
    if (!vv_option_count(options, name, value, error)) {
        return false;
    }
    return vv_option(options, name) == NULL || *value > 0 ||
           vv_fail(error, VARVE_USAGE, "%s 0 does not exist: the numbers start at 1", name);
}
