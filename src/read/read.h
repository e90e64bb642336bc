/* The files of one delivery, as a relation in the embedded DuckDB.
 *
 * Call order: open, bind, then any number of statements that read vv_input_relation, each followed
 * by vv_input_check. Reading streams, on all cores, in bounded memory and in no fixed row order.
 *
 * The relation has every stored column of the table under its stored name and type, NULL where the
 * input lacks it, and:
 *   _part INTEGER       the file or the member of an archive, from 0
 *   _line BIGINT        the file's own line on which the record starts
 *   _place BIGINT       the record's place in the delivery: 1, 2, ... without holes, across files
 *   _problem VARCHAR    NULL for a good row, else why it is bad, naming the column and the value
 *   _record VARCHAR     a bad row as it arrived, else NULL
 *   _fingerprint BLOB   NULL unless there is a sieve; see sieve/sieve.h
 *   _row_time TIMESTAMP, _batch_time TIMESTAMP, _sequence DECIMAL(38, 9), _deleted BOOLEAN
 *                       each only if the settings name its column, and the first and last for
 *                       events too; NULL only in a bad row
 *   _event VARCHAR      only for events: 'truncation', 'departure', 'arrival' or NULL
 *   _unchanged VARCHAR  only if the settings may fill: NULL, or the numbers of the columns that are
 *                       as before and NULL here, as in ',3,5,'
 * A row is bad for its width, a value of the wrong type, a key that is wholly NULL, or a missing
 * required value (unless _deleted). It keeps the values that could be read; if a part of its key
 * could not, the whole key is NULL. Times are in UTC. */
#ifndef VV_READ_READ_H
#define VV_READ_READ_H

#include "engine/engine.h"
#include "read/columns/columns.h"
#include "source/database/database.h"

typedef struct VvInput VvInput;

/* What is known before the files are opened. */
typedef struct {
    const VvTable *table; /* whose names are evidence of the separator, the header and the rows */
    VvOptions read;       /* as in VvSettings */
    const GPtrArray *unchanged; /* likewise, or NULL */
    /* The paths from which standing loads took the rows of JSON documents, the latest first, and
     * the latest of those loads that took them from an array. May be NULL and 0. */
    const GPtrArray *known_rows;
    int64_t rows_load;
    const char *dating_column; /* or NULL; of the folders that date the delivery for --at name */
} VvForeknowledge;

/* Reads the header of each part of the VvFile items, to which it keeps a reference. One that cannot
 * be understood is VARVE_REFUSED. The engine must outlive the input. */
VvInput *vv_input_open_files(VvEngine *engine, GPtrArray *files, const VvForeknowledge *known,
                             VarveError *error);
/* The same for what `paths`, which end with NULL, stand for; see vv_files_list. A file that cannot
 * be opened is VARVE_FAILURE. */
VvInput *vv_input_open(VvEngine *engine, const char *const *paths, const VvForeknowledge *known,
                       VarveError *error);
/* The same for an Arrow stream, which it reads to its end. */
VvInput *vv_input_open_frame(VvEngine *engine, struct ArrowArrayStream *frame,
                             const VvForeknowledge *known, VarveError *error);
/* The same for the result of a query. */
VvInput *vv_input_open_extract(VvEngine *engine, const VvExtract *extract,
                               const VvForeknowledge *known, VarveError *error);
void vv_input_close(VvInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvInput, vv_input_close)

/* By _part. */
size_t vv_input_part_count(const VvInput *input);
const VvPart *vv_input_part(const VvInput *input, size_t part);
/* Of the bytes of all files in order, unpacked and in UTF-8, as hex. */
const char *vv_input_digest(const VvInput *input);
/* False if a text file stops without a line end. */
bool vv_input_ends_with_line_end(const VvInput *input);
/* Whether a header has a name for that column of `table`. It needs no binding. */
bool vv_input_names(const VvInput *input, const VvTable *table, const VvColumn *column);

/* Matches the headers to the table's columns, adds the new ones and settles the table. The first
 * delivery of a table also sets the order, numbers and undeclared types of its columns. A missing,
 * doubled or reserved name is VARVE_REFUSED. */
VvOk vv_input_bind(VvInput *input, const VvBinding *binding, VarveError *error);
/* After binding: how the cells become the relation's columns. */
VvLayout *vv_input_layout(const VvInput *input);
/* After binding an extract: reads the rows of another, with the same columns, in its place. */
VvOk vv_input_refill(VvInput *input, const VvExtract *extract, VarveError *error);
/* Whether any of the files has this column. */
bool vv_input_has_column(const VvInput *input, const VvColumn *column);

/* SQL that can follow FROM and take an alias. */
const char *vv_input_relation(const VvInput *input);
/* Tells, once, what the reading has skipped and what looks odd. False if the last reading met what
 * refuses any delivery (an unclosed quote, a row too broken to show its key, a file that changed
 * meanwhile). That error then replaces the statement's own. */
VvOk vv_input_check(VvInput *input, VarveError *error);
/* Sets the hint of a refusal for bad rows: to mend them, then `remedy`, then the settings that
 * might accept them. Returns false. */
bool vv_input_hint_at_bad_rows(const VvInput *input, const char *remedy, VarveError *error);

#endif
