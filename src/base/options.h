/* The name, value lists of varve.h. Every function takes NULL as the empty list. */
#ifndef VV_BASE_OPTIONS_H
#define VV_BASE_OPTIONS_H

#include "base/error.h"

typedef const char *const *VvOptions;

/* The value given for `name`, or NULL. */
const char *vv_option(VvOptions options, const char *name);
/* A switch is "true" or "false" in any case, as a boolean is in the model. `name` must be in the
 * list of switches in options.c. */
bool vv_option_is_on(VvOptions options, const char *name);
/* Whether this pair is a switch that says no more than its absence would. */
bool vv_switch_is_off(const char *name, const char *value);
/* Leaves *value alone if the option is absent. VARVE_USAGE unless it is a whole number >= 0. */
VvOk vv_option_count(VvOptions options, const char *name, int64_t *value, VarveError *error);
/* As vv_option_count for a number that starts at 1, such as a load's. */
VvOk vv_option_load(VvOptions options, const char *name, int64_t *value, VarveError *error);
/* VARVE_USAGE for a name outside the NULL-terminated `known`, for one that is given twice, and for
 * a switch that is neither true nor false. */
VvOk vv_options_check(VvOptions options, const char *const *known, VarveError *error);

#endif
