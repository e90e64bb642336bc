/* A PostgreSQL source's log, read by logical replication. A source has one publication and one
 * slot, of the same name. `source` must outlive whatever is made of it. */
#ifndef VV_SOURCE_DATABASE_REPLICATION_REPLICATION_H
#define VV_SOURCE_DATABASE_REPLICATION_REPLICATION_H

#include "source/database/database.h"

/* A position in the log. */
typedef uint64_t VvLsn;

typedef struct {
    char text[sizeof "FFFFFFFF/FFFFFFFF"];
} VvLsnText;

VvLsnText vv_lsn_text(VvLsn position);
VvLsn vv_lsn_parse(const char *text);

/* slot.c */

typedef struct {
    bool exists, is_lost;
    VvLsn confirmed;
    int reader;    /* the server's process that is reading it, or 0 */
    char held[32]; /* how much log it keeps, as in "12 MB" */
} VvSlotState;

VvOk vv_slot_look(const VvDatabaseSource *source, const char *name, VvMonitor *monitor,
                  VvSlotState *slot, VarveError *error);
/* Drops the slot, and with `unpublishes` the publication. *found says whether there was either. */
VvOk vv_slot_release(const VvDatabaseSource *source, const char *name, bool unpublishes,
                     VvMonitor *monitor, bool *found, VarveError *error);

/* A temporary slot, whose snapshot holds just the transactions before its position. The server
 * drops it when it is freed, or when this process dies. */
typedef struct VvSlotDraft VvSlotDraft;

VvSlotDraft *vv_slot_draft_new(const VvDatabaseSource *source, VvMonitor *monitor);
void vv_slot_draft_free(VvSlotDraft *draft);
/* Makes the slot, which waits for the server's open transactions, and opens its snapshot. */
VvDatabase *vv_slot_draft_open(VvSlotDraft *draft, VarveError *error);
VvLsn vv_slot_draft_position(const VvSlotDraft *draft);
/* Makes a lasting slot of it, in place of any of that name. */
VvOk vv_slot_draft_keep(const VvSlotDraft *draft, const char *name, VarveError *error);

/* survey.c. What the log can tell of a database's tables, as of its snapshot. */

typedef struct {
    VvLsn end;  /* no table of the snapshot was altered between that and this */
    VvTime now; /* by the server's clock */
    VvSlotState slot;
    bool has_publication;
    char *log_limit; /* max_slot_wal_keep_size, or NULL if there is none */
    struct VvSurveyed *rest;
} VvSurvey;

typedef struct {
    const char *oid;
    const char *shape; /* a digest, which changes wherever the log may have been silent */
    bool is_published;
} VvLogged;

/* Both NULL for none. */
typedef struct {
    char *reason, *hint;
} VvObstacle;

/* VARVE_REFUSED if the server or the role cannot give a log at all. */
VvSurvey *vv_survey_take(VvDatabase *database, const char *name, VarveError *error);
void vv_survey_free(VvSurvey *survey);
VvLogged vv_survey_find(const VvSurvey *survey, const VvSourceRelation *relation);
/* Why the log cannot keep the history `table` right, or why a publication would break the source's
 * own writes. Without a table, only the latter and the like. */
VvObstacle vv_survey_obstacle(const VvSurvey *survey, const VvSourceRelation *relation,
                              const VvTable *table);

/* publication.c */

typedef struct {
    const GPtrArray *wanted; /* VvSourceRelation */
    const GPtrArray *barred; /* the same: those that must go */
    bool keeps_others;       /* as far as they do no harm */
} VvPublishing;

bool vv_publication_differs(const VvSurvey *survey, const VvPublishing *publishing);
/* VARVE_REFUSED, with the statements that grant them, if the role lacks rights for that. */
VvOk vv_publication_check(const VvSurvey *survey, const VvPublishing *publishing,
                          VarveError *error);
/* Once the surveyed database is closed. */
VvOk vv_publish(const VvDatabaseSource *source, const VvSurvey *survey,
                const VvPublishing *publishing, VvMonitor *monitor, VarveError *error);

/* stream.c. The committed transactions from a position on. What it receives waits in a temporary
 * file. After a failure it can only be closed. */
typedef struct VvStream VvStream;

VvStream *vv_stream_open(const VvDatabaseSource *source, const char *name, VvLsn position,
                         VvMonitor *monitor, VarveError *error);
/* With `frees_log` it takes the time to have the server let go of what was confirmed. */
void vv_stream_close(VvStream *stream, bool frees_log);
/* Receives for about so long. *has_changes says whether any wait. */
VvOk vv_stream_listen(VvStream *stream, int milliseconds, bool *has_changes, VarveError *error);
/* Whether a table of the database was made, altered or dropped since the last call. */
VvOk vv_stream_check_catalog(VvStream *stream, bool *has_changed, VarveError *error);
/* Receives just the transactions that committed before *end. Unless `is_exact`, it may lower that
 * to where the log can be read. */
VvOk vv_stream_drain(VvStream *stream, VvLsn *end, bool is_exact, VarveError *error);
/* Tells the server that all before `position` is stored. A failure only keeps more log. */
void vv_stream_confirm(VvStream *stream, VvLsn position);

typedef struct {
    const char *oid;
    /* If another table has taken its name: that SCHEMA.TABLE, under which alone it counts. */
    const char *only_as;
    const VvTable *table;
    const VvExtract *shape; /* its name, label and fields as they are now */

    /* Set by the unpacking. */
    VvExtract *changes; /* the caller's, or NULL for none; its rows are events */
    const char *gap;    /* NULL, or why those end early */
} VvFollowed;

/* Takes the drained transactions, and gives each of the VvFollowed items its changes. A transaction
 * is dated by its commit, but after *last_at, which it then becomes. */
VvOk vv_stream_unpack(VvStream *stream, GArray *followed, VvTime *last_at, VarveError *error);

#endif
