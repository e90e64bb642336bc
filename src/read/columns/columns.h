/* From the records of any format to the rows of a table:
 *
 *   match.c      matches the headers to the table's columns; missing.c says which may be absent
 *   layout.c     lays out the input relation: its columns, and the cell that each comes from
 *   infer.c      settles how each column spells ambiguous numbers and dates
 *   validate.c   converts one record, and says whether it is bad
 *   advice.c     gathers from the bad ones which settings would accept them */
#ifndef VV_READ_COLUMNS_COLUMNS_H
#define VV_READ_COLUMNS_COLUMNS_H

#include "model/model.h"
#include "read/formats/formats.h"
#include "read/values/values.h"

/* What a delivery is matched to. */
typedef struct {
    VvTable *table; /* gains the new columns, and must outlive the input */
    const VvSettings *settings;
    int64_t load;       /* becomes the since_load of columns that arrive for the first time */
    const char *entity; /* fills the entity column, which the input may then lack; or NULL */
    /* Column numbers (GINT_TO_POINTER) that the input may lack: `unexpected` ones silently,
     * `later` ones, which only later deliveries have, with a warning and unless it brings a new
     * column. A column that never arrived may be lacking too, with a warning, unless it is needed
     * as a key, a steering column or a required one. Either set may be NULL. */
    GHashTable *unexpected, *later;
    /* With `delivers`, the input has exactly the columns of that contract version, apart from
     * steering columns and the entity's. */
    int64_t contract;
    const GPtrArray *delivers;
    /* Optional. Once the table is settled, it may give the new columns other names in storage. */
    VvOk (*choose_storage)(const void *context, VvTable *table, VarveError *error);
    const void *context;
} VvBinding;

/* How the header of one VvPart meets the table. */
typedef struct {
    GPtrArray *columns; /* the VvColumn of each field */
    /* NULL, or the refusal for its missing columns, which waits for a row that is no removal. */
    VarveError *shortfall;
} VvMatch;

/* Does what vv_input_bind describes. Returns a VvMatch for each VvPart. */
GPtrArray *vv_headers_match(const GPtrArray *parts, const VvBinding *binding, VvMonitor *monitor,
                            VarveError *error);
/* Whether any of the parts has `column`. */
bool vv_matches_have(const GPtrArray *matches, const VvColumn *column);
/* For a message: quoted, and cut short if there are many. */
char *vv_list_names(const GPtrArray *names);

typedef enum {
    VV_SLOT_STORED,
    VV_SLOT_ENTITY,
    VV_SLOT_STEERING,
    VV_SLOT_MARKER,
    /* These come from no cell, and stand last. */
    VV_SLOT_EVENT_TIME,
    VV_SLOT_EVENT_REMOVAL,
    VV_SLOT_EVENT_KIND,
    VV_SLOT_UNCHANGED
} VvSlotKind;

typedef struct VvInference VvInference;
typedef struct VvAdvice VvAdvice;
typedef struct VvFingerprinter VvFingerprinter; /* the sieve's */

/* A column of the relation, other than the bookkeeping. */
typedef struct {
    VvSlotKind kind;
    char *name;  /* in the relation */
    char *label; /* in messages: column "id" */
    VvType type;
    VvConverter converter; /* of the cell: to `type`, but for the marker and a sequence of times */
    VvColumn *column;      /* NULL for a marker column that no file has */
    VvSpelling spelling;   /* from the column's `format`, if that is one for the converter */
    bool is_inferred;      /* written numbers or dates without a `format` */
    bool is_key, is_required;
    bool is_plain_text; /* stored as it stands, once it is clean */
    bool trims;
    bool may_be_unchanged;
    VvSlice *nulls; /* with the texts that mean "as before" */
    size_t null_count;
} VvSlot;

static inline bool vv_slot_cleans(const VvSlot *slot) {
    return slot->trims || slot->null_count > 0;
}

/* The cell after `trim` and `nulls`. Outer spaces count only in text. */
static inline VvSlice vv_slot_clean(const VvSlot *slot, const VvPart *part, VvSlice cell) {
    if (cell.text == NULL) {
        return cell;
    }
    if (slot->trims || slot->converter.type.kind != VARVE_TEXT) {
        const VvSlice bare = vv_slice_strip(cell);
        cell = bare.text != NULL || !part->header.has_empty_text ? bare : (VvSlice){"", 0};
    }
    for (size_t i = 0; cell.text != NULL && i < slot->null_count; i++) {
        if (slot->nulls[i].length == cell.length &&
            memcmp(slot->nulls[i].text, cell.text, cell.length) == 0) {
            return (VvSlice){0};
        }
    }
    return cell;
}

/* The columns that follow the slots. */
enum { VV_PART, VV_LINE, VV_PLACE, VV_PROBLEM, VV_RECORD, VV_FINGERPRINT, VV_BOOKKEEPING_COLUMNS };

typedef struct {
    const VvPart *part;
    int *fields;                    /* by slot; -1 where the file lacks it */
    const VvConverter **converters; /* by field, as in VvRecord */
    size_t key_reach;               /* the cells that a record needs to show all of its key */
    size_t removal_reach;           /* those that it needs to state a removal */
    const VarveError *shortfall;    /* as in VvMatch */
    /* These belong to a sieve, and are NULL without one. */
    VvFingerprinter *fingerprinter;
    struct VvCacheDraft *draft; /* gets each row's fingerprint, with its place as the key id */
    const VvPart *sieved;       /* what a scan reads in the part's place */
} VvPartLayout;

/* What the readings have met so far, so that a load can leave out the steps for the rest. */
typedef struct {
    atomic_bool truncation, departure;
    atomic_bool unchanged[]; /* by slot */
} VvSightings;

/* Built once, then only read, by all threads. */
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
    VvInference *inference;
    VvAdvice *advice;
    VvSightings *sightings;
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

/* What is known of the spelling in one column. Its text is VvColumn.settled_format. */
typedef struct {
    VvConvention reading;
    /* If not 0, the reading holds only for ambiguous cells with this separator: dates with points
     * say nothing about dates with slashes, nor does a presumed 1.234 about 1,234. */
    char mark;
    gunichar currency; /* or 0 */
} VvVerdict;

/* Knows nothing if `settled_format` is NULL or of another type. */
VvVerdict vv_verdict_recall(const char *settled_format, VarveType kind);
/* What is known once a delivery has shown `proven`. */
VvVerdict vv_verdict_update(VvVerdict known, VvVerdict proven);
/* NULL if it knows nothing. The caller frees the text. */
char *vv_verdict_text(VvVerdict verdict);

/* Appends to `terms` what the inference knew before the reading began, which never changes. */
void vv_inference_describe(const VvInference *inference, GString *terms);

/* After a reading: a hint for the bad rows that it met, with a line for each setting that might
 * accept them. `remedy` ends the first, which says to mend them. The caller frees it. */
char *vv_layout_advise(const VvLayout *layout, const char *remedy);

typedef struct {
    const char *problem;   /* NULL, or the first reason why the row is bad */
    bool needs_other_rows; /* to settle a spelling that was still open when the reading began */
} VvValidation;

/* Fills a value for each slot of the layout. Texts point into the record or into `arena`. False if
 * the record refuses the whole delivery: it cannot show its key, it belongs to another entity, or
 * the spelling of a number or date stays in doubt. */
VvOk vv_validate(const VvLayout *layout, const VvPartLayout *part, const VvRecord *record,
                 GStringChunk *arena, VvValue *values, VvValidation *validation, VarveError *error);

#endif
