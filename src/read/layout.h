/* The columns of the input relation, and the cell of each file from which each one comes. Built
 * once, then only read, by all threads. */
#ifndef VV_READ_LAYOUT_H
#define VV_READ_LAYOUT_H

#include "read/input.h"
#include "read/values.h"

typedef enum { VV_SLOT_STORED, VV_SLOT_ENTITY, VV_SLOT_STEERING, VV_SLOT_MARKER } VvSlotKind;

typedef struct VvSurvey VvSurvey;

/* A column of the relation that comes from a cell. */
typedef struct {
    VvSlotKind kind;
    char *name;  /* in the relation */
    char *label; /* in messages: column "id" */
    VvType type;
    VvConverter converter; /* of the cell: to `type`, except for the marker */
    VvColumn *column;      /* NULL for a marker column that no file has */
    VvSpelling spelling;   /* from the column's `format`, if that is one for the converter */
    bool is_surveyed;      /* written numbers or dates without a `format` */
    bool is_key, is_required;
    bool is_plain_text; /* stored as it stands */
} VvSlot;

/* The columns that follow the slots. */
enum { VV_PART, VV_LINE, VV_PLACE, VV_PROBLEM, VV_RECORD, VV_PRINT, VV_BOOKKEEPING_COLUMNS };

typedef struct {
    const VvPart *part;
    int *fields;      /* by slot; -1 where the file lacks it */
    size_t key_reach; /* the cells that a record needs to show all of its key */
    /* Both belong to a sieve, and are NULL without one. */
    struct VvPrinter *printer;
    const VvPart *sieved; /* what a scan reads in the part's place */
} VvPartLayout;

typedef struct VvLayout {
    VvSlot *slots;
    size_t slot_count;
    VvPartLayout *parts;
    size_t part_count;
    char *key_label;         /* the labels of the key, less the entity; may be empty */
    int marker_slot;         /* or -1 */
    GArray *markers;         /* VvValue: those that mean a deletion */
    VvValue entity;          /* for a VV_SLOT_ENTITY */
    char *entity_shown;      /* or NULL */
    const char *entity_text; /* as given, or NULL */
    const VvSettings *settings;
    VvSurvey *survey;
    GTimeZone *zone;
    GStringChunk *arena;
} VvLayout;

/* `matches` are those of vv_headers_match. The parts must outlive the layout. */
VvLayout *vv_layout_new(const GPtrArray *parts, const GPtrArray *matches, const VvBinding *binding,
                        VvMonitor *monitor, VarveError *error);
void vv_layout_free(VvLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvLayout, vv_layout_free)

/* The size of all its files. */
int64_t vv_layout_bytes(const VvLayout *layout);

#endif
