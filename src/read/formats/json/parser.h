/* The steps of reading JSON, in bounded memory and with its lines counted:
 *
 *   records.c   finds the objects of an array, which an object may wrap, or objects that follow
 *               each other as in JSON Lines. It goes only by brackets and quotes.
 *   members.c   takes one record apart, checks it, and leaves every value as it was written.
 *   columns.c   lists every name that any record has, in order of appearance, and infers its type.
 */
#ifndef VV_READ_FORMATS_JSON_PARSER_H
#define VV_READ_FORMATS_JSON_PARSER_H

#include "read/formats/formats.h"

typedef struct {
    int64_t offset, line;
} VvJsonPlace;

typedef struct {
    const VvSource *source;
    VvJsonPlace place;
    char *window;
    const char *next, *end; /* the unread part of the window */
} VvJsonStream;

typedef enum { VV_JSON_SEQUENCE, VV_JSON_ARRAY, VV_JSON_WRAPPED_ARRAY } VvJsonShape;

typedef struct {
    VvJsonShape shape;
    VvJsonPlace start; /* after the opening bracket of an array */
} VvJsonBody;

typedef struct {
    VvJsonStream stream;
    VvJsonShape shape;
    bool has_started, has_ended;
} VvJsonRecords;

/* `offset` is past any byte order mark. */
VvOk vv_json_find_body(const VvSource *source, int64_t offset, bool may_be_wrapped,
                       VvJsonBody *body, VarveError *error);

VvJsonRecords vv_json_records(const VvSource *source, VvJsonBody body);
void vv_json_records_clear(VvJsonRecords *records);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvJsonRecords, vv_json_records_clear)

/* Appends the next record to `text` and gives its line, or else sets `has_ended`. */
VvOk vv_json_next_record(VvJsonRecords *records, GString *text, int64_t *line, VarveError *error);
/* VARVE_REFUSED for broken JSON. */
bool vv_json_refuse(const VvSource *source, int64_t line, const char *problem, VarveError *error);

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
/* The text of a string, within it or in `arena`. NULL if it escapes NUL or half a
 * surrogate pair. */
VvSlice vv_json_unquote(VvSlice string, GStringChunk *arena);

typedef struct VvJsonColumns VvJsonColumns;

/* Reads the whole file, and fills the header with names and types. */
VvJsonColumns *vv_json_infer_columns(const VvSource *source, VvJsonBody body, VvHeader *header,
                                     VarveError *error);
void vv_json_columns_free(VvJsonColumns *columns);

/* The position of the column that a member's name stands for, or -1. `likely` is tried first.
 * Callable from any thread. */
int vv_json_column(const VvJsonColumns *columns, VvSlice name, size_t likely, GStringChunk *arena);

#endif
