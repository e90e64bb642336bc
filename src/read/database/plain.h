/* Gives a database's value the one spelling that no session, locale or scale changes. Each function
 * leaves a text that it does not understand as it is, for the reader to judge. */
#ifndef VV_READ_DATABASE_PLAIN_H
#define VV_READ_DATABASE_PLAIN_H

#include "read/format.h"

/* 1,5 becomes 1.5. A driver never groups thousands. */
void vv_plain_decimal_mark(GString *number);
/* 1.50 becomes 1.5, and 2.0 becomes 2. */
VvSlice vv_plain_fraction(VvSlice number);
/* A timestamptz, as PostgreSQL prints it in UTC. The result may lie in `buffer`. */
VvSlice vv_plain_instant(VvSlice instant, GString *buffer);

#endif
