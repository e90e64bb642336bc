#include "read/xlsx/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(VarveError *error) {
    vv_fail(error, VARVE_FAILURE, "cannot unpack a workbook into %s: %s", g_get_tmp_dir(),
            g_strerror(errno));
    return vv_hint(error, "set TMPDIR to a writable folder with room for the sheet");
}

static VvOk create(VvSpool *spool, VarveError *error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "varve-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0) {
        return fail(error);
    }
    spool->file = unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (spool->file == NULL) {
        fail(error);
        close(descriptor);
    }
    return spool->file != NULL;
}

VvOk vv_spool_append(VvSpool *spool, const void *bytes, size_t length, VarveError *error) {
    if (spool->file == NULL && !create(spool, error)) {
        return false;
    }
    spool->length += length;
    return fwrite(bytes, 1, length, spool->file) == length || fail(error);
}

VvOk vv_spool_map(VvSpool *spool, VarveError *error) {
    if (spool->length == 0) {
        return true;
    }
    if (fflush(spool->file) != 0) {
        return fail(error);
    }
    void *bytes = mmap(NULL, spool->length, PROT_READ, MAP_SHARED, fileno(spool->file), 0);
    if (bytes == MAP_FAILED) {
        return fail(error);
    }
    spool->bytes = bytes;
    fclose(g_steal_pointer(&spool->file));
    return true;
}

void vv_spool_clear(VvSpool *spool) {
    if (spool->bytes != NULL) {
        munmap(spool->bytes, spool->length);
    }
    if (spool->file != NULL) {
        fclose(spool->file);
    }
    *spool = (VvSpool){0};
}
