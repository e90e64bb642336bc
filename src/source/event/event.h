/* What a record of a stream of changes says of itself, and the text in which it travels beside the
 * record's cells through a temporary file. */
#ifndef VV_SOURCE_EVENT_EVENT_H
#define VV_SOURCE_EVENT_EVENT_H

#include "base/slice.h"
#include "base/time/time.h"

typedef enum {
    VV_NO_EVENT,
    VV_CREATION, /* in which NULL is a value, whatever `unchanged` says */
    VV_UPDATE,
    VV_REMOVAL,
    VV_TRUNCATION, /* of every key; it has no cells */
    /* A row that takes another key: a removal, and right after it the row, whose unchanged values
     * are those of the old key. */
    VV_DEPARTURE,
    VV_ARRIVAL
} VvEventKind;

typedef struct {
    VvEventKind kind;
    VvTime at;
    const bool *is_unchanged; /* NULL, or a flag for each field */
    const char *fault;        /* NULL, or why it cannot be decoded; it then has no cells */
} VvEvent;

/* Appends all but the fault, in ASCII letters, digits and "-". */
void vv_event_write(const VvEvent *event, size_t fields, GString *text);
/* Takes that off the front of `text`. `is_unchanged` is room for the flags, or NULL if it has none.
 */
VvEvent vv_event_take(VvSlice *text, size_t fields, bool *is_unchanged);

#endif
