/* The text of cells: rich text, escapes, and the table of strings that the sheets share. */
#ifndef VV_READ_FORMATS_XLSX_TEXTS_H
#define VV_READ_FORMATS_XLSX_TEXTS_H

#include <stdio.h>

#include "read/formats/xlsx/package.h"

/* Bytes that are appended to a nameless temporary file and then mapped, so that the system can
 * drop them from memory at any time. Ready when zeroed. */
typedef struct {
    FILE *file;
    size_t length;
    char *bytes; /* once mapped; NULL if there are none */
} VvMapped;

VvOk vv_mapped_append(VvMapped *mapped, const void *bytes, size_t length, VarveError *error);
/* Ends the appending. */
VvOk vv_mapped_map(VvMapped *mapped, VarveError *error);
void vv_mapped_clear(VvMapped *mapped);

/* Joins the runs inside an <si> or <is> element, less the phonetic guides. */
typedef struct {
    GString *text;
    size_t run_start;
    bool in_run, in_phonetic_guide;
} VvRichText;

void vv_rich_text_start(VvRichText *rich, const char *name);
void vv_rich_text_end(VvRichText *rich, const char *name);

/* Decodes _xHHHH_ from `start` on. What would not be valid text stays as it is written. */
void vv_xlsx_unescape(GString *text, size_t start);

/* Ready when zeroed. */
typedef struct {
    VvMapped texts;
    VvMapped ends; /* a size_t for each string */
} VvSharedStrings;

VvOk vv_shared_strings_read(VvSharedStrings *strings, VvPackage *package, const char *part,
                            VarveError *error);
/* False if there is no such string. */
bool vv_shared_string(const VvSharedStrings *strings, guint index, VvSlice *text);
void vv_shared_strings_clear(VvSharedStrings *strings);

#endif
