/* The bytes of a delivery's files: listed, opened, unpacked, brought to UTF-8 and digested, but not
 * yet understood. So a file that was loaded before is known even where today's flags could not read
 * it.
 *
 * Standard input, pipes, remote files, and whatever is unpacked or converted go to a temporary file
 * first. */
#ifndef VV_SOURCE_FILES_FILES_H
#define VV_SOURCE_FILES_FILES_H

#include <time.h>

#include "base/monitor.h"
#include "base/options.h"
#include "base/remote/remote.h"
#include "base/slice.h"
#include "base/system/system.h"
#include "base/time/time.h"
#include "model/table/table.h"

enum { VV_MAX_RECORD_BYTES = 64 * 1024 * 1024 };

/* Bytes that can be read at any offset and from any thread. */
typedef struct {
    char *name;  /* for messages */
    char *label; /* for _source; NULL for a query's result */
    /* Name, value, name, ...: what the folders such as year=2024 above it say. May be NULL. */
    GStrv columns;
    bool is_unchosen_member; /* one of several in an archive, and no pattern has picked it */
    int descriptor;
    int64_t size;
    struct timespec modified;
    bool is_query_result; /* a spool; see source/database/database.h */
    /* NULL, or the stream from which its format fills it, and what that then makes its digest. */
    struct ArrowArrayStream *frame;
    VvDigestText frame_digest;
    bool is_skimmed;    /* these very bytes have been digested */
    bool is_utf8;       /* they are known to be valid, and without a NUL */
    VvMonitor *monitor; /* outlives the source */
} VvSource;

/* For a regular file that is open already. The descriptor stays the caller's. */
VvSource *vv_source_of(int descriptor, const char *name, VvMonitor *monitor, VarveError *error);
void vv_source_close(VvSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvSource, vv_source_close)
/* For one in a temporary file. */
VvOk vv_source_append(VvSource *spool, VvSlice bytes, VarveError *error);
/* Whether the name ends in .EXTENSION, in any case and before that of a compression. */
bool vv_source_has_extension(const VvSource *source, const char *extension);
/* Reads exactly `length` bytes, which lie within `size`. */
VvOk vv_source_read(const VvSource *source, int64_t offset, char *buffer, size_t length,
                    VarveError *error);
/* The line, from 1, that holds the byte at `offset`. It reads all that lies before it. */
int64_t vv_source_line_at(const VvSource *source, int64_t offset);
/* VARVE_REFUSED if the file was written to since it was opened. */
VvOk vv_source_check_unchanged(const VvSource *source, VarveError *error);
/* Whether it is that refusal, which says nothing against the file itself. */
bool vv_error_is_of_changing_file(const VarveError *error);

/* Opens a file in $TMPDIR that has no name. -1, with errno set, if it cannot. */
int vv_temporary_file(void);

enum { VV_PROBED_BYTES = 4096 };

/* Reads the start of the source into `room`, which holds VV_PROBED_BYTES. */
VvOk vv_read_first_bytes(const VvSource *source, char *room, VvSlice *first_bytes,
                         VarveError *error);
/* True for a known binary kind, and for a NUL in the first line. A later NUL is left for the
 * format to report with its line. */
bool vv_is_binary(VvSlice first_bytes);
/* VARVE_REFUSED, naming the kind of file where it is known. Returns false. */
bool vv_refuse_binary(const VvSource *source, VvSlice first_bytes, VarveError *error);
/* VARVE_REFUSED for XML and HTML. */
VvOk vv_check_not_markup(const VvSource *source, VvSlice first_bytes, VarveError *error);

typedef struct {
    char *path; /* "-" is standard input; it is shown in messages, and so never holds a secret */
    /* How many of the folders above it belong to it: none if it was named itself, else the folder
     * that was named and those below that. */
    guint folders;
    char *name;      /* as its source spells it, without the model's folder; valid UTF-8 */
    int64_t size;    /* or -1 */
    VvTime modified; /* or VV_NO_TIME */
    /* Size, exact mtime and ETag as one text: equal stamps mean "not changed". NULL if its place
     * tells neither mtime nor ETag. */
    char *stamp;
    bool is_pinned;    /* opening it is VARVE_REFUSED unless it is still as it was listed */
    VvRemote *remote;  /* where it lies; NULL on this machine. A remote file is always pinned. */
    VvDigestText etag; /* see VvFileInfo */
    struct ArrowArrayStream *frame; /* NULL, or what stands in the file's place; not owned */
} VvListedFile;

/* The VvListedFile items that `arguments`, which end with NULL, stand for. A folder is the files
 * in it and in its name=value folders. A path that does not exist may be a pattern, or an
 * address of remote files, and may hold ${NAME}. Nothing is downloaded yet. */
GPtrArray *vv_files_list(const char *const *arguments, VvMonitor *monitor, VarveError *error);
#define VV_FRAME_PATH "the frame"
/* The same for a frame, which can be opened once. */
GPtrArray *vv_files_list_frame(struct ArrowArrayStream *frame);
/* The files that source->files holds now, as pinned VvListedFile items in the order of their names.
 * A relative path starts at `folder`. With source->ready, only those whose marker lies beside them.
 * It gives no notices, and may find none. VARVE_FAILURE if the place itself cannot be read. */
GPtrArray *vv_files_in_source(const VvTableSource *source, const char *folder, VvMonitor *monitor,
                              VarveError *error);
/* Its `modified`. VARVE_FAILURE if it has none. */
VvOk vv_file_modified(const VvListedFile *file, VvTime *time, VarveError *error);
/* What the log calls it, as valid UTF-8: "stdin", "frame", its base name, or its path within the
 * folder that was named. The caller frees it. */
char *vv_file_label(const VvListedFile *file);
/* The folder in which that label starts. The caller frees it. */
char *vv_file_folder(const VvListedFile *file);
/* The argument for vv_files_list that names `path`, which is the file's own or that folder. It may
 * hold secrets. The caller frees it. */
char *vv_file_argument(const VvListedFile *file, const char *path);
/* Whether it was found in a folder as a part of one export: in a name=value folder, or under a name
 * that Spark and its like give. Its mtime says only when it was written. */
bool vv_file_is_part(const VvListedFile *file);
/* As vv_time_in_name_of_part, or without `part` as vv_time_in_name. If a machine named it or its
 * own name has no time, the outermost of its folders that has one gives it. */
bool vv_file_time_in_name(const VvListedFile *file, GTimeZone *zone, int *part, VvTime *time);

typedef struct {
    VvListedFile listed;
    char *label;
    /* VvSource: its content, or that of an archive's members in the order of their names. Each is
     * unpacked, and in UTF-8 unless it is binary or there is a problem. */
    GPtrArray *sources;
    VvDigestText bytes;  /* as they came: decompressed, unless it is an archive of members */
    VvDigestText text;   /* of the sources; for most files the same */
    VarveError *problem; /* or NULL; why the sources cannot be had */
} VvFile;

/* What _source calls the file, or with `part` one of its sources: by its label, or for
 * `record_source: full` by its name with all its folders. The caller frees it. */
char *vv_file_record_source(const VvFile *file, const VvSource *part, const VvTable *table);

/* An empty array that owns its VvFile items. */
GPtrArray *vv_files_new(void);
/* Appends the file. Of `options` it reads "encoding" and "member". */
VvOk vv_files_add(GPtrArray *files, const VvListedFile *listed, VvOptions options,
                  VvMonitor *monitor, VarveError *error);
/* The same for the file with that label in the folder of `sibling`, if there is one now. */
VvOk vv_files_add_beside(GPtrArray *files, const VvListedFile *sibling, const char *label,
                         VvOptions options, VvMonitor *monitor, VarveError *error);
/* The same for the result of a query, which needs no unpacking or decoding. Takes `source`. */
VvOk vv_files_add_result(GPtrArray *files, VvSource *source, VarveError *error);
/* All of the VvListedFile items, of which there must be one. */
GPtrArray *vv_files_open(const GPtrArray *listed, VvOptions options, VvMonitor *monitor,
                         VarveError *error);
/* The name of the folder column that spells the day of `day` for each source of the files, of which
 * there must be one. It lives as long as they do. Or NULL. */
const char *vv_files_dating_column(const GPtrArray *files, VvTime day);
/* Of the text of all of them, in order. */
VvOk vv_files_digest(const GPtrArray *files, VvDigestText *text, VarveError *error);

#endif
