/* What `status` says of the sources whose log is followed. */
#ifndef VV_COMMAND_STATUS_SLOTS_H
#define VV_COMMAND_STATUS_SLOTS_H

#include "command/session/session.h"

typedef struct {
    const char *clause; /* for `detail`, or NULL */
    bool has_failed;    /* the slot is lost, or nothing reads it any more */
    VvTime checked_at;  /* for a followed table, when it was last known to be current */
} VvSlotReport;

typedef struct VvSlots VvSlots;

VvSlots *vv_slots_read(const VvSession *session, VarveError *error);
void vv_slots_free(VvSlots *slots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvSlots, vv_slots_free)
/* For an applied table, which may be NULL. It asks each source's server once. */
VvSlotReport vv_slots_report(VvSlots *slots, const VvTable *table);

#endif
