/* Whom an erasure concerns: the keys that a user gives, and the tables that refer to them. */
#ifndef VV_COMMAND_ERASE_SUBJECTS_H
#define VV_COMMAND_ERASE_SUBJECTS_H

#include "command/session/session.h"

/* keys.c. A VvGivenKey for `key`, or for each row of the file in the option "keys". */
GArray *vv_erase_list_keys(const VvSession *session, const VvTable *table, const char *const *key,
                           VvOptions options, VarveError *error);

/* references.c. A VvReferrer for each of the model file's `references` that may lead to the table
 * of that name. Those of their tables that are new are applied, to remember the erasure. */
GArray *vv_erase_list_referrers(VvSession *session, const char *name, VarveError *error);

#endif
