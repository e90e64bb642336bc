/* How the first rows of a file look when they are read with one separator. */
#ifndef VV_READ_CSV_SAMPLE_H
#define VV_READ_CSV_SAMPLE_H

#include "read/csv/splitter.h"

typedef struct {
    GHashTable *known_names; /* as in VvHeader */
    bool finds_titles;
    bool is_separator_certain;
} VvCsvSampling;

typedef struct {
    char separator;
    size_t title_rows;
    int64_t header_line;
    size_t width;        /* the header's cells; 0 if it cannot be read */
    size_t known;        /* the known names among them */
    size_t misfits;      /* rows, from the header on, that are damaged or of another width */
    bool may_have_title; /* the header is one cell, yet the rows below it split evenly */
} VvCsvSample;

/* Never fails: the sample ends at a fault, which reading the file will report. */
VvCsvSample vv_csv_sample(const VvCsvSplitter *start, char separator,
                          const VvCsvSampling *sampling);

#endif
