/* A source with `capture: log`. Each sync of it is a round, in one transaction of the warehouse:
 *
 *   open      decides for each table whether the log can go on, needs a snapshot first, or is of no
 *             use; and opens the database in which the tables of the last two kinds are read
 *   drain     gives the members their changes, up to that database's snapshot
 *   save      records the position, last before the commit
 *   end       lets the server have its log back; or drops what a failed first round has made */
#ifndef VV_COMMAND_SYNC_CAPTURE_CAPTURE_H
#define VV_COMMAND_SYNC_CAPTURE_CAPTURE_H

#include "command/sync/members/members.h"

typedef struct VvCapture VvCapture;

/* One that `goes_on` keeps its stream from round to round. `source` must outlive it. */
VvCapture *vv_capture_new(const VvDatabaseSource *source, bool goes_on);
void vv_capture_free(VvCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvCapture, vv_capture_free)

/* `members` are those of *database. It may replace both. */
VvOk vv_capture_open(VvCapture *capture, VvMembers *members, VvDatabase **database,
                     VarveError *error);
/* Once the database is closed. *at, the time that was asked for or VV_NO_TIME, becomes that of the
 * tables that were read. */
VvOk vv_capture_drain(VvCapture *capture, VvTime *at, VarveError *error);
VvOk vv_capture_save(VvCapture *capture, VarveError *error);
/* Returns whether another round should follow at once, to take a snapshot. */
bool vv_capture_end(VvCapture *capture, bool has_landed);

/* follow.c */

/* Runs a sync of those names, or for NULL the first one, with all that was asked for. `captures`
 * leads from a source's name to its VvCapture, and gains them in the first. */
typedef void (*VvRound)(void *context, const char *const *names, GHashTable *captures,
                        VarveError *error);

/* Syncs the sources again whenever their logs have news, and holds the warehouse only meanwhile.
 * It ends with an error: an interrupt, a refusal, or a first sync that left nothing to follow. */
void vv_follow(Varve *varve, VvRound round, void *context, VarveError *error);

/* release.c; inside a transaction. */

/* Drops the slot and the publication of that source, and forgets its position. */
VvOk vv_capture_release(const VvJob *job, const char *name, VarveError *error);
/* Warns of each slot whose source no longer follows its log. */
void vv_capture_warn_of_idle_slots(const VvJob *job);

#endif
