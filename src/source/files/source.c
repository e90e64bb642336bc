#include "source/files/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system/system.h"

enum { COPY_BYTES = 256 * 1024, REFILL_BELOW_BYTES = 64, INTERRUPT_CHECK_MILLISECONDS = 100 };

#define MORE_FILES_HINT "all parts of a delivery are open at once: allow more with `ulimit -n`"

static bool fail_to_read(const VvSource *source, int cause, VarveError *error) {
    vv_fail(error, VARVE_FAILURE, "cannot read %s: %s", source->name, g_strerror(cause));
    return cause == EMFILE && vv_hint(error, MORE_FILES_HINT);
}

static bool fail_to_spool(const VvSource *source, VarveError *error) {
    const int cause = errno;
    vv_fail(error, VARVE_FAILURE, "cannot copy %s to %s: %s", source->name, g_get_tmp_dir(),
            g_strerror(cause));
    return vv_hint(error, cause == EMFILE
                              ? MORE_FILES_HINT
                              : "set TMPDIR to a writable folder with room for the whole input");
}

#define CHANGED "changed while it was being read"

bool vv_error_is_of_changing_file(const VarveError *error) {
    return error->status == VARVE_REFUSED && g_str_has_suffix(error->message, CHANGED);
}

static bool fail_as_changed(const VvSource *source, VarveError *error) {
    vv_fail(error, VARVE_REFUSED, "%s " CHANGED, source->name);
    return vv_hint(error, "load it again once it is complete");
}

static VvOk copy_stream(int stream, const VvSource *source, VarveError *error) {
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    while (vv_may_continue(source->monitor, error)) {
        struct pollfd waiting = {.fd = stream, .events = POLLIN};
        if (poll(&waiting, 1, INTERRUPT_CHECK_MILLISECONDS) <= 0) {
            continue;
        }
        ssize_t length = read(stream, buffer, COPY_BYTES);
        if (length == 0) {
            return true;
        }
        if (length < 0 && errno != EINTR && errno != EAGAIN) {
            return fail_to_read(source, errno, error);
        }
        if (length > 0 && !vv_write_all(source->descriptor, buffer, (size_t)length)) {
            return fail_to_spool(source, error);
        }
    }
    return false;
}

int vv_temporary_file(void) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "varve-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor >= 0 && unlink(path) != 0) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

static VvOk create_spool(VvSource *source, VarveError *error) {
    source->descriptor = vv_temporary_file();
    return source->descriptor >= 0 || fail_to_spool(source, error);
}

static VvOk spool(int stream, VvSource *source, VarveError *error) {
    return create_spool(source, error) && copy_stream(stream, source, error);
}

static VvOk open_path(const char *path, VvSource *source, VarveError *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_to_read(source, errno, error);
    }
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        source->descriptor = descriptor;
        return true;
    }
    bool is_copied = spool(descriptor, source, error);
    close(descriptor);
    return is_copied;
}

static VvOk measure(VvSource *source, VarveError *error) {
    struct stat status;
    if (fstat(source->descriptor, &status) != 0) {
        return fail_to_read(source, errno, error);
    }
    source->size = status.st_size;
    source->modified = status.st_mtim;
    return true;
}

static VvSource *new_source(const char *name, VvMonitor *monitor) {
    VvSource source = {.name = g_strdup(name), .descriptor = -1, .monitor = monitor};
    return g_memdup2(&source, sizeof source);
}

static VvOk check_pin(const VvListedFile *file, const VvSource *source, VarveError *error) {
    const VvFileInfo info = vv_info_of_file(source->size, source->modified);
    g_autofree char *stamp = vv_stamp(&info);
    return !file->is_pinned || g_strcmp0(stamp, file->stamp) == 0 || fail_as_changed(source, error);
}

static VvOk open_local(const VvListedFile *file, VvSource *source, VarveError *error) {
    return (g_str_equal(file->path, "-") ? spool(STDIN_FILENO, source, error)
                                         : open_path(file->path, source, error)) &&
           measure(source, error) && check_pin(file, source, error);
}

static VvOk download(const VvListedFile *file, VvSource *source, VarveError *error) {
    const VvFileInfo listed = {
        .kind = VV_PLAIN_FILE, .size = file->size, .modified = file->modified, .etag = file->etag};
    bool is_as_listed = false;
    return create_spool(source, error) &&
           vv_remote_download(file->remote, file->path, &listed, source->descriptor, &is_as_listed,
                              error) &&
           (is_as_listed || fail_as_changed(source, error)) && measure(source, error);
}

VvSource *vv_source_open(const VvListedFile *file, VvMonitor *monitor, VarveError *error) {
    g_autoptr(VvSource) source =
        new_source(g_str_equal(file->path, "-") ? "standard input" : file->path, monitor);
    return (file->remote != NULL ? download : open_local)(file, source, error)
               ? g_steal_pointer(&source)
               : NULL;
}

VvSource *vv_source_of(int descriptor, const char *name, VvMonitor *monitor, VarveError *error) {
    g_autoptr(VvSource) source = new_source(name, monitor);
    source->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    bool is_open = source->descriptor >= 0 || fail_to_read(source, errno, error);
    return is_open && measure(source, error) ? g_steal_pointer(&source) : NULL;
}

void vv_source_close(VvSource *source) {
    if (source->descriptor >= 0) {
        close(source->descriptor);
    }
    g_free(source->name);
    g_free(source->label);
    g_strfreev(source->columns);
    g_free(source);
}

VvSource *vv_source_new_spool(const char *name, VvMonitor *monitor, VarveError *error) {
    g_autoptr(VvSource) source = new_source(name, monitor);
    return create_spool(source, error) && measure(source, error) ? g_steal_pointer(&source) : NULL;
}

VvOk vv_source_append(VvSource *spool, VvSlice bytes, VarveError *error) {
    return (vv_write_all(spool->descriptor, bytes.text, bytes.length) ||
            fail_to_spool(spool, error)) &&
           measure(spool, error);
}

static VvOk refill(VvStream *stream, VarveError *error) {
    VvFlow *flow = &stream->flow;
    const int64_t left = stream->source->size - stream->offset;
    if (flow->in_length >= REFILL_BELOW_BYTES || (int64_t)flow->in_length == left) {
        return true;
    }
    flow->in = stream->buffers;
    flow->in_length = (size_t)MIN(left, COPY_BYTES);
    return vv_source_read(stream->source, stream->offset, stream->buffers, flow->in_length, error);
}

VvOk vv_stream_read(VvStream *stream, VvSlice *block, VarveError *error) {
    if (stream->buffers == NULL) {
        stream->buffers = g_malloc((size_t)2 * COPY_BYTES);
    }
    VvFlow *flow = &stream->flow;
    flow->out = stream->buffers + COPY_BYTES;
    flow->out_room = COPY_BYTES;
    *block = (VvSlice){flow->out, 0};
    while (!stream->has_ended && flow->out_room > COPY_BYTES / 2) {
        flow->taken = flow->given = 0;
        if (!refill(stream, error) || !vv_may_continue(stream->source->monitor, error) ||
            !stream->step(stream->state, flow, error)) {
            return false;
        }
        flow->in = flow->taken > 0 ? flow->in + flow->taken : flow->in;
        flow->in_length -= flow->taken;
        stream->offset += (int64_t)flow->taken;
        flow->out += flow->given;
        flow->out_room -= flow->given;
        block->length += flow->given;
        stream->has_ended = flow->taken == 0 && flow->given == 0;
    }
    return !stream->has_ended || vv_source_check_unchanged(stream->source, error);
}

void vv_stream_clear(VvStream *stream) {
    g_clear_pointer(&stream->buffers, g_free);
}

VvOk vv_source_filter(VvSource *source, VvFilter step, void *state, VarveError *error) {
    const VvSource original = *source;
    g_auto(VvStream) stream = {.source = &original, .step = step, .state = state};
    source->is_skimmed = source->is_utf8 = false;
    bool is_done = create_spool(source, error);
    for (VvSlice block; is_done && !stream.has_ended;) {
        is_done = vv_stream_read(&stream, &block, error) && vv_source_append(source, block, error);
    }
    close(original.descriptor);
    return is_done;
}

bool vv_source_has_extension(const VvSource *source, const char *extension) {
    g_autofree char *name = g_ascii_strdown(source->name, -1);
    char *dot = strrchr(name, '.');
    if (dot != NULL && g_strv_contains(VV_WORDS(".gz", ".zst", ".bz2", ".xz"), dot)) {
        *dot = '\0';
        dot = strrchr(name, '.');
    }
    return dot != NULL && strcmp(dot + 1, extension) == 0;
}

VvOk vv_source_read(const VvSource *source, int64_t offset, char *buffer, size_t length,
                    VarveError *error) {
    for (size_t done = 0; done < length;) {
        ssize_t got =
            pread(source->descriptor, buffer + done, length - done, offset + (int64_t)done);
        if (got == 0) {
            return fail_as_changed(source, error);
        }
        if (got < 0 && errno != EINTR) {
            return fail_to_read(source, errno, error);
        }
        done += (size_t)MAX(got, 0);
    }
    return true;
}

VvOk vv_source_check_unchanged(const VvSource *source, VarveError *error) {
    VvSource now = *source;
    if (!measure(&now, error)) {
        return false;
    }
    bool is_same = now.size == source->size && now.modified.tv_sec == source->modified.tv_sec &&
                   now.modified.tv_nsec == source->modified.tv_nsec;
    return is_same || fail_as_changed(source, error);
}
