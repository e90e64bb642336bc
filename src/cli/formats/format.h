/* The formats that rows print in. Each streams: memory does not grow with the number of rows. */
#ifndef VV_CLI_FORMATS_FORMAT_H
#define VV_CLI_FORMATS_FORMAT_H

#include "cli/destination.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_JSONL, FORMAT_PARQUET } Format;

/* By Format; NULL-terminated. */
extern const char *const format_names[];

/* How a command's rows are made easier to read in the table format. The other formats print every
 * column as it is. The lists are NULL or NULL-terminated. */
typedef struct {
    const char *const *hidden;
    const char *const *minor; /* left out when empty or zero in every row */
    bool shows_changes;       /* the rows come from varve_changes with "with-old" */
    bool needs_rows;          /* without any, not even the header is printed */
    const char *empty_note;   /* said on standard error instead; may be NULL */
} TableStyle;

typedef struct {
    VarveRows *rows;
    Destination *destination;
    const TableStyle *style; /* may be NULL */
    bool stops_on_signal;
    VarveError *error; /* starts clear */
} Printer;

bool format_print(Format format, Printer *printer);
/* Writes `text` as it is, except that a terminal gets its control characters spelled out. */
VvOk format_print_text(Destination *destination, const char *text, size_t length,
                       VarveError *error);

/* For the formats themselves. */

/* Steps to the next row. False at the end and on failure; printer_is_sound tells which. */
VvOk printer_next(Printer *printer);
bool printer_is_sound(const Printer *printer);
/* Writes `text` and empties it. */
VvOk printer_flush(Printer *printer, GString *text);
/* The same once enough has gathered to be worth a write. */
VvOk printer_flush_if_full(Printer *printer, GString *text);
bool type_is_number(VarveType type);

VvOk print_table(Printer *printer);
VvOk print_csv(Printer *printer);
VvOk print_json(Printer *printer);
VvOk print_jsonl(Printer *printer);
VvOk print_parquet(Printer *printer);

#endif
