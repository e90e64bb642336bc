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
G_STATIC_ASSERT((int)VV_BLOCK_PADDING >= (int)VV_MASK_BYTES);

/* A position at the start of a line. Copy it to read from there again. */
typedef struct {
    const VvSource *source;
    VvCsvDialect dialect;
    size_t block_bytes; /* a block is larger only if its first record is */
    int64_t offset, line;
    int64_t stop;          /* if not 0, lines that start here or later are left alone */
    bool keeps_block_size; /* and so gives no records if the first is larger */
} VvCsvSplitter;

/* Refills `block` with up to `most` records. It is left without any at the end of the file. */
VvOk vv_csv_split(VvCsvSplitter *splitter, VvBlock *block, size_t most, VarveError *error);
/* VARVE_REFUSED, with the line, unless the block is UTF-8 text. */
VvOk vv_csv_block_check_text(const VvBlock *block, const VvSource *source, VarveError *error);

/* stretches.c. Splits all that follows `from` on all cores, as VvByteFormat.read_blocks does. The
 * reader's `look` may take spans out of a block. */
bool vv_csv_split_all(const VvCsvSplitter *from, const VvBlockReader *reader);
/* VARVE_SIEVE=BYTES, or 0: tests have files of any size sieved, in stretches of that length. */
size_t vv_forced_stretch(void);

/* Fills `record`, with at most `room` cells. An empty cell is NULL, quoted or not. Cells point into
 * the block, or, where quotes were doubled or escaped, into the same stretch of `spare`, which is
 * as long as the block. */
void vv_csv_read_fields(const VvBlock *block, const VvRecordSpan *span, const VvCsvDialect *dialect,
                        char *spare, size_t room, VvRecord *record);
/* The same for a record whose `raw` is set, in columns of fixed widths. */
void vv_csv_read_fixed(const GArray *widths, size_t room, VvRecord *record);
/* Takes empty cells off the end of `record` while it has more than `kept`. Returns how many. */
size_t vv_csv_drop_empty_cells(VvRecord *record, const VvCsvDialect *dialect, size_t kept);

#endif
