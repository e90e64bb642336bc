/* How a delimited text file is written. */
#ifndef VV_READ_CSV_DIALECT_H
#define VV_READ_CSV_DIALECT_H

#include "base/options.h"

/* The separator of a single column, and the quote of a file without quoting. No text holds it. */
#define VV_CSV_NONE '\0'

typedef struct {
    char separator;
    char quote;
} VvCsvDialect;

/* Commas and double quotes, unless the options say otherwise. VARVE_USAGE for a bad option. */
bool vv_csv_dialect_choose(VvOptions options, VvCsvDialect *dialect, VarveError *error);
/* Whether a file may name this character as its separator. */
bool vv_csv_can_separate(char character);

#endif
