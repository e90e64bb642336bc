/* Takes one JSON record apart, and leaves every value as it was written. */
#ifndef VV_READ_JSON_MEMBERS_H
#define VV_READ_JSON_MEMBERS_H

#include "read/format.h"

typedef enum {
    VV_JSON_NULL,
    VV_JSON_BOOLEAN,
    VV_JSON_NUMBER,
    VV_JSON_STRING,
    VV_JSON_NESTED, /* only its brackets and strings have been checked */
} VvJsonKind;

typedef struct {
    VvSlice name, value; /* strings have their quotes */
    VvJsonKind kind;
} VvJsonMember;

typedef struct {
    const VvSource *source;
    VvSlice text; /* from vv_json_next_record */
    int64_t line;
} VvJsonRecord;

typedef VvOk (*VvJsonVisitor)(void *context, const VvJsonRecord *record, const VvJsonMember *member,
                              VarveError *error);

/* Broken JSON is VARVE_REFUSED, at its own line. */
VvOk vv_json_visit_members(const VvJsonRecord *record, VvJsonVisitor visit, void *context,
                           VarveError *error);
/* Refuses the record for a `problem` at the byte `at`, and shows the text from there. */
bool vv_json_refuse_at(const VvJsonRecord *record, const char *at, const char *problem,
                       VarveError *error);
/* The text of a string, within it or in `arena`. NULL if it escapes NUL or half a surrogate pair.
 */
VvSlice vv_json_unquote(VvSlice string, GStringChunk *arena);

#endif
