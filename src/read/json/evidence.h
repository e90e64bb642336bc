/* Chooses the type that holds all values of a JSON column without losing a digit. */
#ifndef VV_READ_JSON_EVIDENCE_H
#define VV_READ_JSON_EVIDENCE_H

#include "read/json/members.h"

/* Ready when zeroed. */
typedef struct {
    VvJsonKind kind; /* of the last value that was not null */
    bool is_mixed, has_fraction, exceeds_integer, exceeds_double;
    int64_t whole_digits, decimals;
} VvJsonEvidence;

void vv_json_evidence_add(VvJsonEvidence *evidence, const VvJsonMember *member);
/* False if there were only nulls. */
bool vv_json_evidence_type(const VvJsonEvidence *evidence, VvType *type);

#endif
