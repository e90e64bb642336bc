/* The steps of reading JSON, in bounded memory and with its lines counted:
 *
 *   body.c      decides where the rows are: in an array, which an object may wrap, or in objects
 *               that follow each other as in JSON Lines.
 *   records.c   finds those objects one by one.
 *   members.c   takes one record apart, checks it, and leaves every value as it was written.
 *   columns.c   lists every name that any record has, in order of appearance, and infers its type.
 */
#ifndef VV_READ_FORMATS_JSON_PARSER_H
#define VV_READ_FORMATS_JSON_PARSER_H

#include "read/formats/csv/csv.h"
#include "read/formats/json/stream.h"
#include "read/formats/rows.h"

typedef enum {
    VV_JSON_SEQUENCE,
    VV_JSON_LINES, /* a sequence that is known to have one whole object on each line */
    VV_JSON_ARRAY,
    VV_JSON_WRAPPED_ARRAY, /* whose wrapper is known to be sound */
    VV_JSON_PAGES,         /* a sequence of objects, each with its rows at a path */
} VvJsonShape;

typedef struct {
    VvJsonShape shape;
    VvJsonPlace start; /* after the opening bracket of an array */
    const char *path;  /* of pages */
} VvJsonBody;

typedef struct {
    VvJsonStream stream;
    VvJsonBody body;
    GPtrArray *entered; /* within a page, the name of each member on the way to its rows */
    bool in_array, has_item, has_ended;
    GString *text;       /* of the record at hand */
    VvCsvSplitter lines; /* which alone finds those of VV_JSON_LINES */
} VvJsonRecords;

/* `offset` is past any byte order mark. Sets the header's rows_path, if there was a choice. */
VvOk vv_json_find_body(const VvSource *source, int64_t offset, const VvExpected *expected,
                       VvJsonBody *body, VvHeader *header, VarveError *error);
/* Refuses the page at `start` for having no rows at `path`, and lists its arrays. Returns false. */
bool vv_json_refuse_path(const VvSource *source, VvJsonPlace start, const char *path,
                         VarveError *error);
/* Whether the name ends like that of JSON Lines. */
bool vv_json_is_named_lines(const VvSource *source);

VvJsonRecords vv_json_records(const VvSource *source, VvJsonBody body);
void vv_json_records_clear(VvJsonRecords *records);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvJsonRecords, vv_json_records_clear)

/* Puts the next record into `text` and gives its line, or else sets `has_ended`. */
VvOk vv_json_next_record(VvJsonRecords *records, int64_t *line, VarveError *error);
/* Refills the block with some more, which may have spaces around them. It stays empty at the end.
 */
VvOk vv_json_next_block(VvJsonRecords *records, VvBlock *block, int64_t *bytes_done,
                        VarveError *error);
/* As VvByteFormat.read_blocks. */
bool vv_json_read_blocks(const VvSource *source, VvJsonBody body, const VvBlockReader *reader);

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
    VvSlice text;
    int64_t line;
} VvJsonRecord;

typedef VvOk (*VvJsonVisitor)(void *context, const VvJsonRecord *record, const VvJsonMember *member,
                              VarveError *error);

/* Broken JSON is VARVE_REFUSED, at its own line. */
VvOk vv_json_visit_members(const VvJsonRecord *record, VvJsonVisitor visit, void *context,
                           VarveError *error);
/* A shorter way for a record that is laid out like a sound one. `leads` has that one's text before
 * each of its values, and then after the last. False unless this has the same texts around as many
 * sound values, which go into `members`, without names. */
bool vv_json_match_members(VvSlice record, const VvSlice *leads, size_t count,
                           VvJsonMember *members);
/* Refuses the record for a `problem` at the byte `at`, and shows the text from there. */
bool vv_json_refuse_at(const VvJsonRecord *record, const char *at, const char *problem,
                       VarveError *error);
/* Finds the value at a path within a member. `rest` is as vv_path_after leaves it, and an array's
 * items are named 0, 1 and so on. A null on the way, or the end of an array, gives null. False if
 * there is none. */
bool vv_json_follow(const VvJsonMember *from, const char *rest, GStringChunk *arena,
                    VvJsonMember *found);

/* The same, but whatever lies within a value that is among `unchanged` is that value too. */
bool vv_json_reach(const VvJsonMember *from, const char *rest, const GPtrArray *unchanged,
                   GStringChunk *arena, VvJsonMember *found);

/* Where a `from` leads into a member. */
typedef struct {
    const char *rest; /* as for vv_json_follow */
    guint column;
} VvJsonBranch;

/* A name that records have, or a column of the table that has a `from`. */
typedef struct {
    int field;        /* in the header, or -1 */
    GArray *branches; /* VvJsonBranch */
} VvJsonColumn;

typedef struct VvJsonColumns VvJsonColumns;

/* Reads the whole file, fills the header with names and types, and finds the number of records and
 * the last one's line. A sequence may prove to be VV_JSON_LINES. */
VvJsonColumns *vv_json_infer_columns(const VvSource *source, VvJsonBody *body,
                                     const VvExpected *expected, VvHeader *header,
                                     VvPassFindings *found, VarveError *error);
void vv_json_columns_free(VvJsonColumns *columns);

/* The position of the column that a member's name stands for, or -1. `likely` is tried first.
 * Both are callable from any thread. */
int vv_json_find_column(const VvJsonColumns *columns, VvSlice name, size_t likely,
                        GStringChunk *arena);
const VvJsonColumn *vv_json_column(const VvJsonColumns *columns, size_t position);
/* Appends to `terms` where in a record the field comes from, if it does. */
void vv_json_describe_field(const VvJsonColumns *columns, int field, GString *terms);

#endif
