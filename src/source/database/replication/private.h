/* What the files of this room share. */
#ifndef VV_SOURCE_DATABASE_REPLICATION_PRIVATE_H
#define VV_SOURCE_DATABASE_REPLICATION_PRIVATE_H

#include <stdio.h>

#include "source/database/catalog.h"
#include "source/database/replication/replication.h"

static inline bool vv_answer_flag(const char *cell) {
    return cell[0] == 't';
}

/* slot.c */

/* An ordinary connection outside a transaction, or one for replication. */
VvClient *vv_replication_connect(const VvDatabaseSource *source, VvClientUse use,
                                 VvMonitor *monitor, VarveError *error);
/* In place of the hints that speak of a query. Returns false. */
bool vv_replication_hint(const VvClient *client, VarveError *error);
VvOk vv_slot_read(VvClient *client, const char *name, VvSlotState *slot, VarveError *error);
/* The same, once a reader that was just killed has let go. Fails if it stays in use. */
VvOk vv_slot_await(VvClient *client, const char *name, VvSlotState *slot, VarveError *error);

/* survey.c */

/* The columns of replication/tables. */
enum { VV_OID, VV_SQL_NAME, VV_IS_PUBLISHED, VV_FOREIGN_OWNER, VV_HAZARD, VV_IS_FULL, VV_SHAPE };

struct VvSurveyed {
    char *name;
    char *user, *database;   /* as SQL has them */
    char *publication_owner; /* likewise, or "" if the role may act as that */
    bool may_create;
    GPtrArray *tables;   /* GStrv: the rows of replication/tables */
    GHashTable *by_oid;  /* those */
    GHashTable *columns; /* from an oid to an array of its rows of replication/columns */
};

/* pgoutput.c. The messages of the protocol. */

/* A reading beyond the end gives zeros, and leaves the message cut. */
typedef struct {
    VvSlice rest;
    bool is_cut;
} VvMessage;

static inline VvSlice vv_message_bytes(VvMessage *message, size_t length) {
    message->is_cut |= length > message->rest.length;
    const VvSlice bytes = {message->rest.text, message->is_cut ? 0 : length};
    vv_skip(&message->rest, bytes.length);
    return bytes;
}

/* Of so many bytes, the highest first. */
static inline uint64_t vv_message_number(VvMessage *message, size_t length) {
    const VvSlice bytes = vv_message_bytes(message, length);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        number = number << 8U | (guchar)bytes.text[i];
    }
    return number;
}

/* Returns false. */
bool vv_message_refuse(VarveError *error);

typedef struct {
    char *name;
    unsigned type;
    bool identifies; /* an old row has it */
} VvShapeColumn;

/* A table as the log has it from a Relation message on. */
typedef struct {
    char *qualified;
    GArray *columns; /* VvShapeColumn */
} VvShape;

/* After the table's oid. */
VvShape *vv_shape_read(VvMessage *message);
void vv_shape_free(VvShape *shape);

typedef struct {
    VvSlice text; /* NULL for NULL, and if it is unchanged */
    bool is_unchanged;
} VvTupleCell;

/* Leaves the message cut unless it has just so many cells. */
void vv_tuple_read(VvMessage *message, VvTupleCell *cells, size_t count);

/* unpack.c */

/* `backlog` has messages, each after its uint32_t length. `shapes` leads from an oid to the last
 * VvShape that the stream has sent, and gains those of the backlog. */
VvOk vv_backlog_unpack(FILE *backlog, GHashTable *shapes, GArray *followed, VvTime *last_at,
                       VvMonitor *monitor, VarveError *error);

#endif
