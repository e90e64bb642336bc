/* The files that a load took, as the log remembers them. */
#ifndef VV_HISTORY_LOG_PARTS_H
#define VV_HISTORY_LOG_PARTS_H

#include "history/log/log.h"
#include "read/file.h"

typedef struct {
    char *name;
    /* As in VvFile. Format 1 kept only `text`, and that only of a delivery with one file. */
    char *bytes, *text;
} VvLoggedPart;

/* The log's text for these VvFile items. */
char *vv_parts_encode(const GPtrArray *files);
/* An array of VvLoggedPart. In a load of format 1, --source hid the names: it then has one part
 * without a name. */
GPtrArray *vv_entry_parts(const VvLogEntry *entry);
/* Whether the file has the part's content, however either is encoded or packed. */
bool vv_part_is_file(const VvLoggedPart *part, const VvFile *file);
bool vv_part_has_name_of(const VvLoggedPart *part, const VvFile *file);

#endif
