/* The four roles in which a column steers a load. */
#ifndef VV_MODEL_ROLES_H
#define VV_MODEL_ROLES_H

#include "model/model.h"

typedef enum { VV_TIME_ROLE, VV_BATCH_ROLE, VV_SEQUENCE_ROLE, VV_MARKER_ROLE } VvSteering;
enum { VV_STEERING_ROLES = VV_MARKER_ROLE + 1 };

/* The value of a role's flag that leaves it to no column. */
#define VV_NO_COLUMN "none"

/* As in "time-column" and, for messages, "time column". */
const char *vv_role_flag(VvSteering role);
const char *vv_role_title(VvSteering role);
/* The name of the column that has the role, or NULL. */
const char *vv_role_column(const VvSettings *settings, VvSteering role);
/* Gives the role to the column that has it in `from`, or for NULL to none. */
void vv_role_assign(VvSettings *settings, VvSteering role, const VvSettings *from);
/* The first role that `column` has, or -1. */
int vv_role_of(const VvTable *table, const VvSettings *settings, const VvColumn *column);

/* The roles alone, as JSON. Part of the stored format. `recalled` has a bit for each role that no
 * flag or model gave, but an earlier load. */
char *vv_roles_encode(const VvSettings *settings, unsigned recalled);
VvOk vv_roles_decode(const char *text, VvSettings *settings, unsigned *recalled, VarveError *error);

#endif
