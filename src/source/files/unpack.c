/* Takes off a file's layers: a compression, then an archive, then its members' own compression. */
#include "source/files/packed.h"

static VvSource *same_file(const VvSource *source, VarveError *error) {
    VvSource *copy = vv_source_of(source->descriptor, source->name, source->monitor, error);
    if (copy != NULL) {
        copy->label = g_strdup(source->label);
        copy->columns = g_strdupv(source->columns);
    }
    return copy;
}

/* Takes `content`, which may be NULL after a failure. */
static VvOk add_content(VvSource *content, VvArchive zip, GPtrArray *sources, bool *is_archive,
                        VarveError *error) {
    g_autoptr(VvSource) source = content;
    char room[VV_PROBED_BYTES];
    VvSlice first_bytes;
    if (source == NULL || !vv_read_first_bytes(source, room, &first_bytes, error)) {
        return false;
    }
    *is_archive = vv_is_zip_of_files(source, first_bytes);
    if (!*is_archive) {
        g_ptr_array_add(sources, g_steal_pointer(&source));
        return true;
    }
    zip.source = source;
    return vv_archive_extract(&zip, sources, error);
}

VvOk vv_source_unpack(const VvSource *packed, const char *pattern, GPtrArray *sources,
                      bool *is_archive, VarveError *error) {
    VvYield yield = {.file = packed};
    VvArchive archive = {.source = packed, .pattern = pattern, .yield = &yield};
    char room[VV_PROBED_BYTES];
    VvSlice first_bytes;
    if (!vv_read_first_bytes(packed, room, &first_bytes, error)) {
        return false;
    }
    if (!vv_is_compressed(first_bytes) && !vv_is_tar(first_bytes)) {
        return add_content(same_file(packed, error), archive, sources, is_archive, error);
    }
    g_autoptr(VvDecompressor) bytes = vv_decompressor_new(packed, &yield, error);
    if (bytes == NULL || !vv_decompressor_peek(bytes, &first_bytes, error)) {
        return false;
    }
    if (!vv_is_tar(first_bytes)) {
        return add_content(vv_decompressor_spool(bytes, error), archive, sources, is_archive,
                           error);
    }
    *is_archive = true;
    archive.tar = bytes;
    return vv_archive_extract(&archive, sources, error);
}
