/* Compressed input, known by its first bytes whatever its name.
 *
 * This calls zlib and libzstd themselves. libarchive accepts a gzip member with a wrong checksum
 * and drops a later one that is cut within its header, and gzread ignores what follows a member.
 * For zstd, libarchive reports any fault near the start as an unrecognised format. */
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "source/files/source.h"

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };

typedef struct {
    const VvSource *source;
    z_stream gzip;
    ZSTD_DCtx *zstd;
    bool is_between_members;
} Unpacker;

static bool refuse_damaged(const Unpacker *unpacker, const char *cause, VarveError *error) {
    vv_fail(error, VARVE_REFUSED, "%s cannot be unpacked: %s", unpacker->source->name, cause);
    return vv_hint(error, "fetch the file again, or unpack it and pipe it to varve");
}

static VvOk inflate_step(void *state, VvFlow *flow, VarveError *error) {
    Unpacker *unpacker = state;
    if (unpacker->is_between_members && (flow->in_length == 0 || flow->in[0] == '\0')) {
        flow->taken = MIN(flow->in_length, 1); /* NULs may pad an archive to whole blocks */
        return true;
    }
    z_stream *stream = &unpacker->gzip;
    stream->next_in = (const Bytef *)flow->in;
    stream->avail_in = (uInt)flow->in_length;
    stream->next_out = (Bytef *)flow->out;
    stream->avail_out = (uInt)flow->out_room;
    int status = inflate(stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
        return refuse_damaged(unpacker, stream->msg != NULL ? stream->msg : zError(status), error);
    }
    flow->taken = flow->in_length - stream->avail_in;
    flow->given = flow->out_room - stream->avail_out;
    unpacker->is_between_members = status == Z_STREAM_END && inflateReset(stream) == Z_OK;
    return true;
}

static VvOk zstd_step(void *state, VvFlow *flow, VarveError *error) {
    Unpacker *unpacker = state;
    if (unpacker->is_between_members && flow->in_length == 0) {
        return true;
    }
    ZSTD_inBuffer in = {flow->in, flow->in_length, 0};
    ZSTD_outBuffer out = {flow->out, flow->out_room, 0};
    size_t status = ZSTD_decompressStream(unpacker->zstd, &out, &in);
    if (ZSTD_isError(status)) {
        return refuse_damaged(unpacker, ZSTD_getErrorName(status), error);
    }
    flow->taken = in.pos;
    flow->given = out.pos;
    unpacker->is_between_members = status == 0;
    return true;
}

static VvOk unpack(VvSource *source, VvFilter step, VarveError *error) {
    Unpacker unpacker = {.source = source, .zstd = ZSTD_createDCtx()};
    bool is_ready = inflateInit2(&unpacker.gzip, GZIP_WINDOW_BITS) == Z_OK && unpacker.zstd != NULL;
    bool is_done = is_ready ? vv_source_filter(source, step, &unpacker, error)
                            : vv_fail(error, VARVE_FAILURE, "no memory to unpack %s", source->name);
    inflateEnd(&unpacker.gzip);
    ZSTD_freeDCtx(unpacker.zstd);
    return is_done &&
           (unpacker.is_between_members || refuse_damaged(&unpacker, "it is cut short", error));
}

VvOk vv_source_unpack(VvSource *source, VarveError *error) {
    char room[VV_PROBED_BYTES];
    VvSlice first_bytes;
    if (!vv_read_first_bytes(source, room, &first_bytes, error)) {
        return false;
    }
    if (vv_starts_with(first_bytes, "\x1F\x8B", 2)) {
        return unpack(source, inflate_step, error);
    }
    /* Parallel compressors start with a skippable frame. */
    if (vv_starts_with(first_bytes, "\x28\xB5\x2F\xFD", 4) ||
        vv_starts_with(first_bytes, "\x50\x2A\x4D\x18", 4)) {
        return unpack(source, zstd_step, error);
    }
    return true;
}
