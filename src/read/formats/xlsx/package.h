/* A workbook's zip archive, and its XML parts as streams of events.
 *
 * libzip finds a part by its name in the central directory. libarchive would have to walk past the
 * other parts, and refuses archives for a long comment or for damage in a part that is
 * never read. */
#ifndef VV_READ_FORMATS_XLSX_PACKAGE_H
#define VV_READ_FORMATS_XLSX_PACKAGE_H

#include "read/formats/formats.h"

typedef struct VvPackage VvPackage;

/* VARVE_REFUSED for a damaged archive, or one that unpacks beyond 4 GiB. */
VvPackage *vv_package_open(const VvSource *source, VarveError *error);
void vv_package_close(VvPackage *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvPackage, vv_package_close)

const char *vv_package_name(const VvPackage *package);
bool vv_package_has(const VvPackage *package, const char *part);
/* Refuses the workbook as damaged, for this reason. Returns false. */
bool vv_package_damaged(const VvPackage *package, VarveError *error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Names come without their prefix and namespaces are ignored, so Strict and Transitional
 * workbooks read alike. A handler returns false to stop. `end` and `text` may be NULL. */
typedef struct {
    VvOk (*start)(void *state, const char *name, const char **attributes);
    VvOk (*end)(void *state, const char *name);
    VvOk (*text)(void *state, VvSlice text);
} VvXmlHandlers;

/* False if the part is missing or damaged, or if a handler stopped; `error` is then left to the
 * handler. */
VvOk vv_package_parse(VvPackage *package, const char *part, const VvXmlHandlers *handlers,
                      void *state, VarveError *error);
/* By its name without prefix; NULL if absent. */
const char *vv_xml_attribute(const char **attributes, const char *name);
/* False unless `text` is a whole number from 0 to 2^31 - 1. It may be NULL. */
bool vv_xml_count(const char *text, guint *count);

#endif
