/* Cuts a CSV file into blocks of whole records, and then a record into its cells.
 *
 * LF, CRLF and CR each end a line, and lines without any value are no records. A quote opens a
 * quoted field only as the field's first byte, or with `trims` its first after spaces. A quote that
 * never closes, text after the closing quote of a field that spans lines, and a record beyond
 * VV_MAX_RECORD_BYTES are VARVE_REFUSED: after those, nobody can tell where records begin. */
#ifndef VV_READ_FORMATS_CSV_SPLITTER_H
#define VV_READ_FORMATS_CSV_SPLITTER_H

#include "read/formats/csv/masks.h"
#include "read/formats/formats.h"

/* Each character may be VV_NO_CHARACTER. */
typedef struct {
    char separator;
    char quote;
    char escape; /* within quotes, it makes plain text of a quote, separator, line end or escape */
    bool trims;  /* spaces may stand around a quoted field */
    const GArray
        *widths; /* NULL unless the columns have fixed widths, and so no separator or quote */
} VvCsvDialect;

/* Whether `trims` passes over this byte. */
static inline bool vv_csv_is_space(const VvCsvDialect *dialect, char byte) {
    return dialect->trims && (byte == ' ' || byte == '\t') && byte != dialect->separator;
}

enum { VV_CSV_BLOCK_BYTES = 1024 * 1024 };

/* A record within its block, less its line end. */
typedef struct {
    uint32_t start, length;
    int64_t line;
    bool has_quoted_field;
    bool spans_lines;
    bool follows_blank; /* within its block */
} VvCsvSpan;

/* Ready when zeroed. */
typedef struct {
    char *bytes; /* padded for masks */
    size_t capacity;
    size_t length;      /* up to the first byte that belongs to the next block */
    int64_t first_line; /* of bytes[0] */
    VvCsvSpan *spans;
    size_t span_count, span_capacity;
} VvCsvBlock;

/* A position at the start of a line. Copy it to read from there again. */
typedef struct {
    const VvSource *source;
    VvCsvDialect dialect;
    size_t block_bytes; /* a block is larger only if its first record is */
    int64_t offset, line;
    int64_t stop;          /* if not 0, lines that start here or later are left alone */
    bool keeps_block_size; /* and so gives no records if the first is larger */
} VvCsvSplitter;

/* Whether the file stops in this record. */
static inline bool vv_csv_may_be_cut(const VvCsvBlock *block, const VvCsvSpan *span) {
    return span->start + span->length == block->length;
}

/* Refills `block` with up to `most` records. It is left without any at the end of the file. */
VvOk vv_csv_split(VvCsvSplitter *splitter, VvCsvBlock *block, size_t most, VarveError *error);
/* VARVE_REFUSED, with the line, unless the block is UTF-8 text. */
VvOk vv_csv_block_check_text(const VvCsvBlock *block, const VvSource *source, VarveError *error);
void vv_csv_block_clear(VvCsvBlock *block);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvCsvBlock, vv_csv_block_clear)

/* Fills `record`, with at most `room` cells. An empty cell is NULL, quoted or not. Cells point into
 * the block, or, where quotes were doubled or escaped, into the same stretch of `spare`, which is
 * as long as the block. */
void vv_csv_read_fields(const VvCsvBlock *block, const VvCsvSpan *span, const VvCsvDialect *dialect,
                        char *spare, size_t room, VvRecord *record);
/* The same for a record whose `raw` is set, in columns of fixed widths. */
void vv_csv_read_fixed(const GArray *widths, size_t room, VvRecord *record);
/* Takes empty cells off the end of `record` while it has more than `kept`. Returns how many. */
size_t vv_csv_drop_empty_cells(VvRecord *record, const VvCsvDialect *dialect, size_t kept);

#endif
