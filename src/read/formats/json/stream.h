/* Walks through a JSON file, window by window, and finds where its values end. It goes only by
 * brackets and quotes. */
#ifndef VV_READ_FORMATS_JSON_STREAM_H
#define VV_READ_FORMATS_JSON_STREAM_H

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

enum { VV_JSON_END = -1, VV_JSON_DEEPEST_CELL = 100 };

VvJsonStream vv_json_stream_at(const VvSource *source, VvJsonPlace place);
void vv_json_stream_clear(VvJsonStream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvJsonStream, vv_json_stream_clear)

/* Skips spaces, and gives the byte that follows them or VV_JSON_END. */
VvOk vv_json_peek(VvJsonStream *stream, int *byte, VarveError *error);
/* Steps over that byte. */
void vv_json_step(VvJsonStream *stream);
/* Each refuses any other byte than `wanted`, which `expected` says in words. */
VvOk vv_json_expect(VvJsonStream *stream, int wanted, const char *expected, VarveError *error);
VvOk vv_json_step_over(VvJsonStream *stream, int wanted, const char *expected, VarveError *error);
/* Steps over the value that starts at that byte. Unless `copy` is NULL the value is a record: it is
 * appended there, and has to keep the limit of a record's size. */
VvOk vv_json_pass_value(VvJsonStream *stream, GString *copy, VarveError *error);
/* Within an object: sets `name` to that of its next member, and *byte to the first of the value. At
 * the object's end it steps out, and *byte is '}'. */
VvOk vv_json_next_name(VvJsonStream *stream, bool is_first, GString *name, int *byte,
                       VarveError *error);

/* VARVE_REFUSED for broken JSON. Each returns false. */
bool vv_json_refuse(const VvSource *source, int64_t line, const char *problem, VarveError *error);
/* For a `byte` from vv_json_peek that is not what has to follow. */
bool vv_json_refuse_byte(const VvJsonStream *stream, int byte, const char *expected,
                         VarveError *error);
/* The text of a string, within it or in `arena`. NULL if it escapes NUL or half a
 * surrogate pair. */
VvSlice vv_json_unquote(VvSlice string, GStringChunk *arena);

#endif
