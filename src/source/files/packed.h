/* What unpacking shares: compression.c gives a file's bytes decompressed, archive.c the members in
 * them, and unpack.c leads from the one to the other. */
#ifndef VV_SOURCE_FILES_PACKED_H
#define VV_SOURCE_FILES_PACKED_H

#include "source/files/source.h"

/* How much one file has unpacked to, through all its layers. */
typedef struct {
    const VvSource *file;
    int64_t packed; /* of its own bytes, those that were read for it */
    int64_t unpacked;
} VvYield;

/* VARVE_REFUSED if so many bytes are beyond the limit for so many packed ones. */
VvOk vv_yield_check(const VvYield *yield, VarveError *error);

/* Each is VARVE_REFUSED, and returns false. */
bool vv_refuse_damaged(const VvSource *source, const char *cause, VarveError *error);
bool vv_refuse_unsupported(const VvSource *source, const char *cause, VarveError *error);
struct archive;
/* The one of the two that fits libarchive's last error. */
bool vv_refuse_archive(const VvSource *source, struct archive *archive, VarveError *error);

/* The bytes of a source, out of gzip, zstd, bzip2 or xz if they start like that. */
typedef struct VvDecompressor VvDecompressor;

bool vv_is_compressed(VvSlice first_bytes);
VvDecompressor *vv_decompressor_new(const VvSource *source, VvYield *yield, VarveError *error);
void vv_decompressor_free(VvDecompressor *decompressor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvDecompressor, vv_decompressor_free)
/* The block that the next call of vv_decompressor_read gives. */
VvOk vv_decompressor_peek(VvDecompressor *decompressor, VvSlice *block, VarveError *error);
/* As vv_stream_read. The block is empty once the whole source is read and has proved sound. */
VvOk vv_decompressor_read(VvDecompressor *decompressor, VvSlice *block, VarveError *error);
/* All that is left, as a source with the name, label and columns of the compressed one. */
VvSource *vv_decompressor_spool(VvDecompressor *decompressor, VarveError *error);

bool vv_is_tar(VvSlice first_bytes);
/* False for a workbook or another document that is kept as a zip file. */
bool vv_is_zip_of_files(const VvSource *source, VvSlice first_bytes);

typedef struct {
    const VvSource *source;
    VvDecompressor *tar; /* gives the bytes of a tar archive; NULL if the source is a zip file */
    const char *pattern; /* or NULL */
    VvYield *yield;
} VvArchive;

/* Appends the members to `sources`, each in a temporary file that has no name. */
VvOk vv_archive_extract(const VvArchive *archive, GPtrArray *sources, VarveError *error);

#endif
