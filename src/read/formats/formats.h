/* What a file format provides: a header, and records of text cells. Matching columns, converting
 * values and validating rows are the same for every format and happen elsewhere.
 *
 * To add a format, define a VvFormat in a folder of its own and list it in read/part.c.
 *
 * A file may be read many times. Each pass hands out batches in file order, one `take` at a time,
 * and the threads then go through their batches with `next` side by side: do the slow
 * work there. */
#ifndef VV_READ_FORMATS_FORMATS_H
#define VV_READ_FORMATS_FORMATS_H

#include "base/type.h"
#include "source/files/files.h"

enum { VV_MAX_COLUMNS = 2000 };

typedef struct {
    char *name;
    bool has_type; /* the format has types of its own; cells then use the plain spellings */
    VvType type;
} VvField;

typedef struct {
    GArray *fields; /* VvField */
    int64_t line;
    char separator;      /* of a text file's cells, or 0 */
    bool lacks_line_end; /* a text file that stops in the middle of a line */
    size_t title_rows;   /* rows above the header that were taken for titles; a note tells */
    /* Given to `open`: the folded names that the header is expected to hold, or NULL. */
    GHashTable *known_names;
} VvHeader;

/* The cells are valid UTF-8. The texts last until the batch is taken again or freed. */
typedef struct {
    VvSlice *cells; /* the caller's, with room for one per field of the header */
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
    bool may_be_cut;     /* the file stops in it */
    const char *damage;  /* NULL, or what is wrong with `damaged_cell`; makes the row bad */
    size_t damaged_cell; /* this cell and those after it cannot be trusted */
} VvRecord;

typedef struct {
    size_t records;     /* 0 once the file is exhausted */
    int64_t bytes_done; /* of the source, with this batch */
} VvBatchSize;

typedef struct {
    /* Whether the file is in this format, by its name or its first bytes. */
    bool (*probe)(const VvSource *source, VvSlice first_bytes);
    /* Fills the header, and returns the format's state for the file. */
    void *(*open)(const VvSource *source, VvOptions options, VvHeader *header, VarveError *error);
    void (*close)(void *file);

    void *(*pass_new)(void *file);
    void (*pass_free)(void *pass);
    /* A batch belongs to one thread, is used again and again, and may outlive its pass. */
    void *(*batch_new)(void *file);
    void (*batch_free)(void *batch);

    VvOk (*take)(void *pass, void *batch, VvBatchSize *size, VarveError *error);
    /* Called once for each record that `take` announced. A failure refuses the delivery. */
    VvOk (*next)(void *batch, VvRecord *record, VarveError *error);
} VvFormat;

/* One file of a delivery. */
typedef struct {
    const VvSource *source;
    const VvFormat *format;
    void *file;
    VvHeader header;
} VvPart;

static inline const VvField *vv_part_field(const VvPart *part, size_t position) {
    return &g_array_index(part->header.fields, VvField, position);
}

static inline bool vv_field_is_native(const VvField *field) {
    return field->has_type && field->type.kind != VARVE_TEXT && field->type.kind != VARVE_JSON;
}

static inline bool vv_cell_is_native(const VvPart *part, const VvRecord *record, int field) {
    return (record->is_native != NULL && record->is_native[field]) ||
           vv_field_is_native(vv_part_field(part, (size_t)field));
}

/* Appends a field without a type, less the outer spaces of its name. */
VvField *vv_header_add(VvHeader *header, VvSlice name);
/* VARVE_REFUSED beyond VV_MAX_COLUMNS. */
VvOk vv_check_column_count(const VvSource *source, size_t count, VarveError *error);

/* The rest tells the title rows above a table from its header, in a format with rows of cells.
 *
 * Describe the first VV_TITLE_SAMPLE_ROWS rows that are not blank with vv_row_shape, ask
 * vv_title_rows how many of them to pass over, and put the answer in VvHeader.title_rows. With the
 * option skip-rows, pass over that many of the file's own rows instead. */
enum { VV_TITLE_SAMPLE_ROWS = 100 };

typedef struct {
    size_t filled;      /* cells that hold more than spaces */
    size_t extent;      /* cells up to the last filled one */
    size_t numbers;     /* cells that look like a number, date or time */
    size_t known;       /* cells that hold the name of a column of the table */
    bool follows_blank; /* for the caller to set: the row above is blank */
} VvRowShape;

/* `known_names` is that of VvHeader, and may be NULL. */
VvRowShape vv_row_shape(const VvSlice *cells, size_t count, GHashTable *known_names);
/* The position of the header among `rows`: 0 unless the rows above it are clearly titles. */
size_t vv_title_rows(const VvRowShape *rows, size_t count);

#endif
