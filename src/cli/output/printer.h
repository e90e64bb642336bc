/* The formats that rows print in, and what they share. Each streams: memory does not grow with the
 * number of rows. */
#ifndef VV_CLI_OUTPUT_PRINTER_H
#define VV_CLI_OUTPUT_PRINTER_H

#include "cli/output/output.h"

typedef struct {
    VarveRows *rows;
    Destination *destination;
    const TableStyle *style; /* may be NULL */
    bool stops_on_signal;
    VarveError *error; /* starts clear */
} Printer;

/* Writes `text` as it is, except that a terminal gets its control characters spelled out. */
VvOk format_print_text(Destination *destination, const char *text, size_t length,
                       VarveError *error);

/* Steps to the next row. False at the end and on failure; printer_is_sound tells which. */
bool printer_next(Printer *printer);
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
