/* Arrow's C streams. This header shows one to the embedded engine, and export.c makes them of rows,
 * for varve.h. */
#ifndef VV_ENGINE_ARROW_ARROW_H
#define VV_ENGINE_ARROW_ARROW_H

#include "engine/engine.h"

/* The view that a scan makes. It has the stream's columns under no names to rely on, and then
 * file_row_number, which counts from 0 as for a Parquet file. Only one statement can read it. */
#define VV_ARROW_VIEW "frame"

typedef struct VvArrowScan VvArrowScan;

/* The stream stays the caller's. VARVE_USAGE if it is not one of record batches. This and opening
 * are VARVE_REFUSED, with the column's name, for a type that cannot be read. */
VvArrowScan *vv_arrow_scan_new(struct ArrowArrayStream *stream, VvMonitor *monitor,
                               VarveError *error);
void vv_arrow_scan_free(VvArrowScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvArrowScan, vv_arrow_scan_free)

/* The stream's own. */
const struct ArrowSchema *vv_arrow_scan_schema(const VvArrowScan *scan);
bool vv_arrow_scan_is_always_null(const VvArrowScan *scan, int64_t column);
/* A scratch engine with that view, which the scan owns. */
VvEngine *vv_arrow_scan_open(VvArrowScan *scan, VarveError *error);
/* After the statement: how many rows the stream gave. False if the stream failed, whose error then
 * replaces the statement's own. */
VvOk vv_arrow_scan_finish(const VvArrowScan *scan, int64_t *rows, VarveError *error);

#endif
