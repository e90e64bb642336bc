/* What the files of a capture share. */
#ifndef VV_COMMAND_SYNC_CAPTURE_PRIVATE_H
#define VV_COMMAND_SYNC_CAPTURE_PRIVATE_H

#include "command/sync/capture/capture.h"
#include "history/captures/captures.h"
#include "source/database/replication/replication.h"

/* How this round keeps one member. */
typedef struct {
    VvMember *member;
    VvTable *table;         /* to load with; NULL if the member has a trouble */
    const VvThread *thread; /* how the last round left it, or NULL */
    const char *origin;     /* its name in the source then */
    VvObstacle obstacle;    /* if it is read whole */
    VvLogged logged;
    char *terms;
    const char *break_off;   /* NULL, or why it needs a snapshot */
    const VvExtract *fields; /* if it has changes to take */
    VvTime spoken_until;     /* as in VvStanding */
    bool has_gap;            /* that no snapshot has closed */
} VvCourse;

struct VvCapture {
    const VvDatabaseSource *source;
    bool goes_on;
    VvStream *stream;
    VvLsn streamed;       /* where its next transaction starts */
    GHashTable *shapes;   /* VvExtract without rows, by a table's shape and name */
    gint64 read_whole_at; /* by the monotonic clock, or 0 */

    /* Of the round. */
    VvMembers *members;
    VvCaptured *stored; /* or NULL */
    bool is_copied;     /* that is another warehouse's */
    char *slot;
    VvSurvey *survey;
    const char *loss; /* NULL, or why the slot cannot go on */
    GArray *courses;  /* VvCourse */
    bool reads_whole; /* the tables that cannot be followed */
    VvSlotDraft *draft;
    bool has_made_publication, has_made_slot;
    VvLsn position;
    VvTime last_at;
};

static inline VvSession *vv_capture_session(const VvCapture *capture) {
    return capture->members->job->ledger->session;
}

static inline VvCourse *vv_capture_course(const VvCapture *capture, guint index) {
    return &g_array_index(capture->courses, VvCourse, index);
}

static inline bool vv_is_followed(const VvCourse *course) {
    return course->table != NULL && course->obstacle.reason == NULL;
}

/* courses.c */

/* Surveys the database, and fills `courses` and `loss`. */
VvOk vv_capture_judge(VvCapture *capture, VvDatabase *database, VarveError *error);
/* Once the round has landed: says what was read whole or anew, and why. */
void vv_capture_tell(const VvCapture *capture);

/* identity.c */

/* Where the warehouse lies. */
char *vv_capture_home(const VvSession *session);
/* The source's row among the VvCaptured items, also under an earlier name; or -1. */
int vv_capture_find(const VvJob *job, const GPtrArray *all, const VvDatabaseSource *source);
/* Whether the row came with a copy of the file, whose original still has the slot. */
bool vv_capture_is_copied(const VvSession *session, const VvCaptured *captured);
/* For a source that has no slot yet. It is the same after a crash, and another in a copy. */
char *vv_capture_name_slot(const VvSession *session, const char *source);

#endif
