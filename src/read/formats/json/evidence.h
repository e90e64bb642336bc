/* What the values of a JSON column show of the type that holds them all without losing a digit. */
#ifndef VV_READ_FORMATS_JSON_EVIDENCE_H
#define VV_READ_FORMATS_JSON_EVIDENCE_H

#include "read/formats/json/parser.h"

/* Ready when zeroed. */
typedef struct {
    VvJsonKind kind; /* of the last value that was not null */
    bool is_mixed, has_fraction, exceeds_integer, exceeds_double;
    int64_t whole_digits, decimals;
} VvJsonEvidence;

void vv_json_add_evidence(VvJsonEvidence *evidence, const VvJsonMember *member);
/* As if the values behind `more` had been added. */
void vv_json_join_evidence(VvJsonEvidence *evidence, const VvJsonEvidence *more);
/* False if there were only nulls. */
bool vv_json_infer_type(const VvJsonEvidence *evidence, VvType *type);

#endif
