/* A record's print: 96 bits of a seeded hash of its bytes and of all that gives them their meaning.
 * Two records with one print become the same row, apart from columns with `on_change: ignore`. So a
 * new header, dialect, type or spelling needs no special care: it changes every print. */
#ifndef VV_READ_SIEVE_PRINT_H
#define VV_READ_SIEVE_PRINT_H

#include "read/layout.h"

typedef struct {
    uint32_t words[3];
} VvPrint;

/* No record has either. The first is all zeros. */
#define VV_PRINT_OF_NO_ROW ((VvPrint){{0, 0, 0}})
#define VV_PRINT_UNKNOWN ((VvPrint){{0, 0, 1}})

static inline bool vv_print_has_row(VvPrint print) {
    return print.words[2] != 0;
}

static inline bool vv_print_is_known(VvPrint print) {
    return print.words[2] > 1;
}

typedef struct VvPrinter {
    uint64_t seed;
    size_t width;
    bool *is_left_out; /* by field; NULL if none is, and then printing needs no cells */
} VvPrinter;

/* For one CSV file of the layout, before any of its rows are judged. */
VvPrinter *vv_printer_new(const VvLayout *layout, const VvPartLayout *part, const VvTable *table,
                          uint64_t seed);
void vv_printer_free(VvPrinter *printer);

VvPrint vv_print_bytes(const VvPrinter *printer, VvSlice raw);
/* The record must be valid text. `scratch` belongs to the calling thread. */
VvPrint vv_print_record(const VvPrinter *printer, const VvRecord *record, GString *scratch);

#endif
