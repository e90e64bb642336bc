/* The steps of opening a file, in their order, and what they share. */
#ifndef VV_SOURCE_FILES_SOURCE_H
#define VV_SOURCE_FILES_SOURCE_H

#include "source/files/files.h"

/* vv_remote_look and vv_remote_names, on this machine if `remote` is NULL. The names are sorted. */
VvOk vv_place_look(VvRemote *remote, const char *path, bool measures, VvFileInfo *info,
                   VarveError *error);
GPtrArray *vv_place_names(VvRemote *remote, const char *folder, const char *start,
                          VarveError *error);
static inline bool vv_is_folder(VvFileKind kind) {
    return kind == VV_FOLDER || kind == VV_LINKED_FOLDER;
}

VvListedFile vv_listed_of(VvRemote *remote, const char *path, guint folders,
                          const VvFileInfo *info);
VvListedFile vv_listed_copy(const VvListedFile *file);
void vv_listed_clear(VvListedFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvListedFile, vv_listed_clear)
/* An empty array that owns its VvListedFile items. */
GPtrArray *vv_listed_array_new(void);
/* A path as a file's `name`, its stamp, and what an open local file is like. */
char *vv_name_of_path(const char *path);
char *vv_stamp(const VvFileInfo *info);
VvFileInfo vv_info_of_file(int64_t size, struct timespec modified);

typedef struct {
    GPtrArray *files; /* VvListedFile */
    VvRemote *remote; /* or NULL */
    /* NULL for a table's source, where only regular files count, none need be there, and nothing is
     * noted. */
    VvMonitor *monitor;
    bool skips_measures; /* only paths are wanted */
    VarveError *error;
} VvListing;

/* Appends the files that a path stands for. Its first `plain` bytes are no pattern. */
VvOk vv_listing_add(const VvListing *listing, const char *path, size_t plain);

VvSource *vv_source_open(const VvListedFile *file, VvMonitor *monitor, VarveError *error);
/* Appends to `sources` what `packed` holds: the members of an archive, its decompressed bytes, or
 * else itself. `pattern` picks among members, and may be NULL. *is_archive is set even on failure.
 * VARVE_REFUSED if it is damaged, cut short, unsupported or beyond a limit. */
VvOk vv_source_unpack(const VvSource *packed, const char *pattern, GPtrArray *sources,
                      bool *is_archive, VarveError *error);
/* Adds the bytes to `digest`, and sets the source's `is_skimmed` and `is_utf8`. */
VvOk vv_source_skim(VvSource *source, VvDigest *digest, VarveError *error);
/* Replaces text in the option `encoding`, or else in the detected one, by its UTF-8 form. Binary
 * files and UTF-8 are left alone, and a byte order mark stays. VARVE_REFUSED, with the line, for
 * bytes that the encoding lacks and for a mix of UTF-8 and something else. */
VvOk vv_source_decode(VvSource *source, VvOptions options, VarveError *error);

/* An empty source in a temporary file, to be appended to. */
VvSource *vv_source_new_spool(const char *name, VvMonitor *monitor, VarveError *error);

/* One step of a filter: it reads from `in`, writes to `out`, and says how much of each. */
typedef struct {
    const char *in;
    size_t in_length; /* 0 once the source is exhausted */
    char *out;
    size_t out_room;
    size_t taken, given;
} VvFlow;
typedef VvOk (*VvFilter)(void *state, VvFlow *flow, VarveError *error);

/* What a filter makes of a source. What a step leaves is offered again with more behind it, and the
 * first step that moves nothing is the last. Set the first three members, and zero the others. */
typedef struct {
    const VvSource *source;
    VvFilter step;
    void *state;
    char *buffers;
    VvFlow flow;
    int64_t offset; /* up to which the filter has taken the source */
    bool has_ended;
} VvStream;

/* The block lasts until the next call. All but the last have 128 KiB or more. */
VvOk vv_stream_read(VvStream *stream, VvSlice *block, VarveError *error);
void vv_stream_clear(VvStream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvStream, vv_stream_clear)
/* Replaces the bytes by what the filter makes of them, in a temporary file. */
VvOk vv_source_filter(VvSource *source, VvFilter step, void *state, VarveError *error);

/* Whether they start a known kind of binary file. */
bool vv_has_signature(VvSlice first_bytes);

/* Whether a file or folder of this name is no data: a hidden one, a marker such as _SUCCESS, a
 * lock, a backup, or one of varve's own. */
bool vv_name_is_bookkeeping(const char *name);
/* VARVE_REFUSED if the name is that of a lake table's log, which `holder` has. */
VvOk vv_check_not_lake_log(const char *name, const char *holder, VarveError *error);
/* The same for a folder that has such a log, which a pattern need not match. */
VvOk vv_check_not_lake(VvRemote *remote, const char *folder, VarveError *error);
bool vv_folder_names_column(const char *name); /* as year=2024 does */
/* Appends to *columns, as in VvSource, what the name=value folders of a relative path say. */
void vv_add_folder_columns(GStrv *columns, const char *path);

#endif
