/* How a delimited text file is written. */
#ifndef VV_READ_CSV_DIALECT_H
#define VV_READ_CSV_DIALECT_H

#include "base/options.h"

typedef struct {
    char separator;
    char quote;
} VvCsvDialect;

/* Commas and double quotes, unless the options say otherwise. VARVE_USAGE for a bad option. */
bool vv_csv_dialect_choose(VvOptions options, VvCsvDialect *dialect, VarveError *error);

#endif
