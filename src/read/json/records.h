/* Finds the records of a JSON file: the objects of an array, which an object may wrap, or objects
 * that follow each other as in JSON Lines. */
#ifndef VV_READ_JSON_RECORDS_H
#define VV_READ_JSON_RECORDS_H

#include "read/json/stream.h"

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

#endif
