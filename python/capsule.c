/* The destructor of the capsules that __arrow_c_stream__ returns. It cannot be a ctypes callback:
 * a capsule may die while an exception is under way, which running Python code would lose. */
#include <stdlib.h>

#include "varve.h"

/* From Python's stable ABI, so that one wheel serves every version. */
void *PyCapsule_GetPointer(void *capsule,
                           const char *name); // NOLINT(readability-identifier-naming)

void varve_capsule_free(void *capsule) {
    struct ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, "arrow_array_stream");
    if (stream->release != NULL) {
        stream->release(stream);
    }
    free(stream);
}
