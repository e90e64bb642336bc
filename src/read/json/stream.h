/* Walks through a JSON file in bounded memory and counts its lines. It finds where values end, by
 * their brackets and quotes; what is inside them is for members.h to check. */
#ifndef VV_READ_JSON_STREAM_H
#define VV_READ_JSON_STREAM_H

#include "read/format.h"

enum { VV_JSON_END = -1 };

typedef struct {
    int64_t offset, line;
} VvJsonPlace;

typedef struct {
    const VvSource *source;
    VvJsonPlace place;
    char *window;
    const char *next, *end; /* the unread part of the window */
} VvJsonStream;

VvJsonStream vv_json_stream_at(const VvSource *source, VvJsonPlace place);
void vv_json_stream_clear(VvJsonStream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvJsonStream, vv_json_stream_clear)

/* Skips spaces, and gives the byte that follows them or VV_JSON_END. */
VvOk vv_json_peek(VvJsonStream *stream, int *byte, VarveError *error);
/* Steps over the byte that vv_json_peek gave. */
void vv_json_step(VvJsonStream *stream);
/* Steps over the value that starts at that byte. Unless `copy` is NULL the value is a record: it is
 * appended there, and has to keep the limit of a record's size. */
VvOk vv_json_pass_value(VvJsonStream *stream, GString *copy, VarveError *error);

/* VARVE_REFUSED for broken JSON. */
bool vv_json_refuse(const VvSource *source, int64_t line, const char *problem, VarveError *error);
/* The same for a `byte` from vv_json_peek that is not what has to follow. */
bool vv_json_refuse_byte(const VvJsonStream *stream, int byte, const char *expected,
                         VarveError *error);

#endif
