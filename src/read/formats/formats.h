/* What a file format provides: a header, and records of text cells. Matching columns, converting
 * values and validating rows are the same for every format and happen elsewhere.
 *
 * rows.h has what formats with rows of cells share, footer.h what lies below the data, and
 * blocks.h what the sieve asks for.
 *
 * To add a format, define a VvFormat in a folder of its own and list it in read/part.c.
 *
 * A file may be read many times. Each pass hands out batches in file order, one `take` at a time,
 * and the threads then go through their batches with `next` side by side: do the slow
 * work there. */
#ifndef VV_READ_FORMATS_FORMATS_H
#define VV_READ_FORMATS_FORMATS_H

#include "base/value.h"
#include "model/table/table.h"
#include "read/formats/blocks.h"
#include "source/event/event.h"
#include "source/files/files.h"

enum { VV_MAX_COLUMNS = 2000 };

#define VV_ESCAPE_HINT "if a backslash escapes a quote, set `escape: '\\'` (--escape '\\')"

typedef struct {
    char *name;
    bool has_type; /* the format has types of its own; cells then use the plain spellings */
    VvType type;
    VvSlice constant; /* of a field beyond the header's width: its value in every record */
} VvField;

/* What is known of a file before it is opened. */
typedef struct {
    const VvFileLayout *reading;
    const VvTable *table;
    const GPtrArray *unchanged; /* as in VvSettings; such a cell says nothing of its type */
    GHashTable *known_names; /* the folded names that a header may have for the table's columns */
    /* The paths from which earlier JSON documents gave their rows, the latest first. */
    GPtrArray *known_rows;
    const char *dating_column; /* as in VvForeknowledge */
    int64_t rows_load;         /* the latest load that took them from an array, or 0 */
} VvExpected;

/* What only a whole pass shows of a file; see rows.h. */
typedef struct VvOddities VvOddities;

typedef struct {
    GArray *fields; /* VvField */
    size_t width;   /* the fields that are cells of a record; the others come from its folders */
    int64_t line;
    char separator;      /* of a text file's cells, or 0 */
    bool lacks_line_end; /* a text file that stops in the middle of a line */
    bool has_empty_text; /* the format tells it from NULL */
    size_t title_rows;   /* rows above the header that were taken for titles; a note tells */
    char *rows_path;     /* in a JSON document, or NULL */
    const char *advice;  /* NULL, or the setting that may be wanting if a column is */
    VvOddities *oddities;
} VvHeader;

typedef struct {
    VvSlice (*spell)(void *batch);
    void *batch;
} VvSpeller;

/* The cells are valid UTF-8. The texts last until the batch is taken again or freed. */
typedef struct {
    VvSlice *cells; /* the caller's, with room for one per field of the header */
    /* The caller's too: NULL, or for each field NULL or the only converter that its cell will meet.
     * A format that has values may then give them, in place of texts to convert. The cell of each
     * one that is not NULL holds only its bytes. */
    const struct VvConverter *const *converters;
    const VvValue *values;
    /* NULL, or the batch's own flag for each field: the cell was a number, date or time in the
     * file, and has its plain spelling (-1234.5, 1e-7, 2024-03-04, 2024-03-04 05:06:07.8). Such a
     * cell is never ambiguous, and no `format` applies to it. For formats whose columns mix such
     * cells with text; a field with a type other than text needs no flags. */
    const bool *is_native;
    /* NULL, or each cell as JSON text, which a json column takes instead: "12" is not 12. */
    const VvSlice *as_json;
    /* NULL, or for each field NULL or what is wrong with that cell alone; makes the row bad. */
    const char *const *faults;
    size_t count; /* the cells that the record has, even beyond that room */
    int64_t line;
    int64_t place;       /* in the delivery, if records before it were left out; else 0 */
    VvSlice raw;         /* as it arrived */
    VvSpeller speller;   /* gives that instead, where it has to be made */
    VvSlice bytes;       /* of its span, in a format that has `as_bytes` */
    bool may_be_cut;     /* the file stops in it */
    const char *damage;  /* NULL, or what is wrong with `damaged_cell`; makes the row bad */
    size_t damaged_cell; /* this cell and those after it cannot be trusted */
    VvEvent event;       /* if the settings have has_events */
} VvRecord;

typedef struct {
    size_t records;     /* 0 once the file is exhausted */
    int64_t bytes_done; /* of the source, with this batch */
} VvBatchSize;

typedef struct {
    /* Whether the file is in this format, by its name or its first bytes. */
    bool (*probe)(const VvSource *source, VvSlice first_bytes);
    /* Fills the header, and returns the format's state for the file. */
    void *(*open)(const VvSource *source, const VvExpected *expected, VvHeader *header,
                  VarveError *error);
    void (*close)(void *file);

    void *(*pass_new)(void *file);
    void (*pass_free)(void *pass);
    /* A batch belongs to one thread, is used again and again, and may outlive its pass. */
    void *(*batch_new)(void *file);
    void (*batch_free)(void *batch);

    VvOk (*take)(void *pass, void *batch, VvBatchSize *size, VarveError *error);
    /* Called once for each record that `take` announced. A failure refuses the delivery. */
    VvOk (*next)(void *batch, VvRecord *record, VarveError *error);

    const VvByteFormat *as_bytes; /* NULL if a record has no bytes of its own */
    bool has_nested_values;       /* and so gives the columns that have a `from` */
} VvFormat;

/* One file of a delivery. */
typedef struct {
    const VvSource *source;
    const VvFileLayout *reading;
    const VvFormat *format;
    void *file;
    VvHeader header;
} VvPart;

static inline const VvField *vv_part_field(const VvPart *part, size_t position) {
    return &g_array_index(part->header.fields, VvField, position);
}

static inline bool vv_field_is_native(const VvField *field) {
    const VarveType kind = field->type.kind;
    return field->has_type && kind != VARVE_TEXT && kind != VARVE_JSON && kind != VARVE_UUID;
}

/* For hints: "file", "frame" or "query". */
static inline const char *vv_part_noun(const VvPart *part) {
    if (part->source->frame != NULL) {
        return "frame";
    }
    return part->source->is_query_result ? "query" : "file";
}

static inline bool vv_cell_is_native(const VvPart *part, const VvRecord *record, int field) {
    return (record->is_native != NULL && (size_t)field < part->header.width &&
            record->is_native[field]) ||
           vv_field_is_native(vv_part_field(part, (size_t)field));
}

VvOddities *vv_oddities_new(void);
/* Once there are findings, tells of them, once. For the caller's own thread, between passes. */
void vv_oddities_report(const VvPart *part);
/* The line of the last record, or 0 if no pass has told it. */
int64_t vv_oddities_last_line(const VvOddities *oddities);

/* Appends a field without a type, less the outer spaces of its name. */
VvField *vv_header_add(VvHeader *header, VvSlice name);
/* VARVE_REFUSED beyond VV_MAX_COLUMNS. */
VvOk vv_check_column_count(const VvSource *source, size_t count, VarveError *error);

/* Puts the setting `names` in place of the fields' names. VARVE_REFUSED if they are more or fewer.
 */
VvOk vv_header_rename(VvHeader *header, const VvSource *source, const VvFileLayout *reading,
                      VarveError *error);
/* Whether the cell, less its outer spaces, is one of these texts. */
bool vv_cell_is_among(VvSlice cell, const GPtrArray *nulls);
/* The texts that mean NULL in the field of that name. */
const GPtrArray *vv_expected_nulls(const VvExpected *expected, const char *name);
/* If a dotted path starts with `name`, in any ASCII case, what follows it: "" or ".rest". Else
 * NULL. So a name may itself hold dots. */
const char *vv_path_after(const char *path, VvSlice name);
/* Whether a field of that name makes way for a column's `from`, which is among `taken`: the
 * VvColumn items whose paths start in the file. Says so unless `is_source` of one of them. So does
 * a field that has a whole dotted path as its name. */
bool vv_field_makes_way(const VvSource *source, const VvTable *table, GPtrArray *taken,
                        const char *name, bool is_source);

#endif
