/* Holds a delivery's headers to the contract version that it was delivered under. */
#ifndef VV_READ_TERMS_H
#define VV_READ_TERMS_H

#include "read/headers.h"

/* `match` has the column of each of the part's fields. VARVE_REFUSED names what is missing and
 * what is unexpected. */
VvOk vv_check_contract_terms(const VvPart *part, const GPtrArray *match, const VvBinding *binding,
                             VarveError *error);

#endif
