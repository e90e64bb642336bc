/* Changes to rendered SQL, for a script. Comments, literals and quoted names keep their text. */
#ifndef VV_ENGINE_RESPELL_H
#define VV_ENGINE_RESPELL_H

#include "engine/dialect.h"

/* The statement with the dialect's own types, literals and operators, less its last line end. With
 * `repeatable`, a CREATE statement becomes one that may be run again. IS DISTINCT FROM is
 * respelled only between a qualified name and either another or an expression in brackets. */
char *vv_respell(const VvDialect *dialect, const char *statement, bool repeatable,
                 VarveError *error);

#endif
