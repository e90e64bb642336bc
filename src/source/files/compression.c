/* Compressed input, known by its first bytes whatever its name.
 *
 * bzip2 and xz come through libarchive, but gzip through ISA-L, which is three times as fast as
 * zlib, and zstd through its own library. libarchive accepts a gzip member with a wrong checksum
 * and drops a later one that is cut within its header. For zstd it cannot be given a longer window.
 */
#include <archive.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "source/files/packed.h"

enum { READ_BYTES = 64 * 1024 };

struct VvDecompressor {
    const VvSource *source;
    VvYield *yield;
    VvStream stream;
    VvSlice peeked; /* its text is NULL if there is none */
    bool is_between_members;
    struct inflate_state *gzip;
    struct isal_gzip_header gzip_header;
    bool has_gzip_header; /* of the member at hand */
    ZSTD_DCtx *zstd;
    struct archive *archive;
    bool is_empty; /* which libarchive tells at the start */
};

static VvOk copy_step(void *state, VvFlow *flow, G_GNUC_UNUSED VarveError *error) {
    ((VvDecompressor *)state)->is_between_members = true;
    flow->taken = flow->given = MIN(flow->in_length, flow->out_room);
    memcpy(flow->out, flow->in, flow->given);
    return true;
}

static void start_gzip_member(VvDecompressor *decompressor) {
    isal_inflate_init(decompressor->gzip);
    isal_gzip_header_init(&decompressor->gzip_header);
    decompressor->has_gzip_header = false;
}

/* Returns ISA-L's status, which is negative for damage. */
static int inflate_member(VvDecompressor *decompressor) {
    struct inflate_state *gzip = decompressor->gzip;
    if (!decompressor->has_gzip_header) {
        const int status = isal_read_gzip_header(gzip, &decompressor->gzip_header);
        if (status != ISAL_DECOMP_OK) {
            return status;
        }
        decompressor->has_gzip_header = true;
        gzip->crc_flag = ISAL_GZIP_NO_HDR_VER;
    }
    return isal_inflate(gzip);
}

static VvOk inflate_step(void *state, VvFlow *flow, VarveError *error) {
    VvDecompressor *decompressor = state;
    if (decompressor->is_between_members && (flow->in_length == 0 || flow->in[0] == '\0')) {
        flow->taken = MIN(flow->in_length, 1); /* NULs may pad an archive to whole blocks */
        return true;
    }
    struct inflate_state *gzip = decompressor->gzip;
    gzip->next_in = (uint8_t *)flow->in;
    gzip->avail_in = (uint32_t)flow->in_length;
    gzip->next_out = (uint8_t *)flow->out;
    gzip->avail_out = (uint32_t)flow->out_room;
    const int status = inflate_member(decompressor);
    if (status < 0) {
        return vv_refuse_damaged(decompressor->source,
                                 status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong"
                                 : decompressor->has_gzip_header   ? "its data cannot be unpacked"
                                                                   : "a part of it is not gzip",
                                 error);
    }
    flow->taken = flow->in_length - gzip->avail_in;
    flow->given = flow->out_room - gzip->avail_out;
    decompressor->is_between_members = gzip->block_state == ISAL_BLOCK_FINISH;
    if (decompressor->is_between_members) {
        start_gzip_member(decompressor);
    }
    return true;
}

static bool refuse_zstd(const VvSource *source, size_t status, VarveError *error) {
    switch (ZSTD_getErrorCode(status)) {
    case ZSTD_error_dictionary_wrong:
        return vv_refuse_unsupported(source, "it needs a dictionary", error);
    case ZSTD_error_frameParameter_windowTooLarge:
        return vv_refuse_unsupported(source, ZSTD_getErrorName(status), error);
    default:
        return vv_refuse_damaged(source, ZSTD_getErrorName(status), error);
    }
}

static VvOk zstd_step(void *state, VvFlow *flow, VarveError *error) {
    VvDecompressor *decompressor = state;
    if (decompressor->is_between_members && flow->in_length == 0) {
        return true;
    }
    ZSTD_inBuffer in = {flow->in, flow->in_length, 0};
    ZSTD_outBuffer out = {flow->out, flow->out_room, 0};
    size_t status = ZSTD_decompressStream(decompressor->zstd, &out, &in);
    if (ZSTD_isError(status)) {
        return refuse_zstd(decompressor->source, status, error);
    }
    flow->taken = in.pos;
    flow->given = out.pos;
    decompressor->is_between_members = status == 0;
    return true;
}

/* libarchive reads the source by itself, and stops in silence at bytes that start no member. */
static VvOk libarchive_step(void *state, VvFlow *flow, VarveError *error) {
    VvDecompressor *decompressor = state;
    const la_ssize_t given = decompressor->is_empty ? 0
                                                    : archive_read_data(decompressor->archive,
                                                                        flow->out, flow->out_room);
    if (given < 0) {
        return vv_refuse_archive(decompressor->source, decompressor->archive, error);
    }
    flow->given = (size_t)given;
    decompressor->is_between_members =
        archive_filter_bytes(decompressor->archive, -1) == decompressor->source->size;
    return true;
}

static bool fail_to_start(const VvDecompressor *decompressor, VarveError *error) {
    return vv_fail(error, VARVE_FAILURE, "no memory to unpack %s", decompressor->source->name);
}

static VvOk start_gzip(VvDecompressor *decompressor, G_GNUC_UNUSED VarveError *error) {
    decompressor->gzip = g_new0(struct inflate_state, 1);
    start_gzip_member(decompressor);
    return true;
}

/* A window takes only as much memory as there are bytes to fill it. */
static VvOk start_zstd(VvDecompressor *decompressor, VarveError *error) {
    const int longest = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    decompressor->zstd = ZSTD_createDCtx();
    return (decompressor->zstd != NULL && !ZSTD_isError(ZSTD_DCtx_setParameter(
                                              decompressor->zstd, ZSTD_d_windowLogMax, longest))) ||
           fail_to_start(decompressor, error);
}

static VvOk start_libarchive(VvDecompressor *decompressor, VarveError *error) {
    struct archive *archive = decompressor->archive = archive_read_new();
    const int descriptor = decompressor->source->descriptor;
    struct archive_entry *entry = NULL;
    if (archive == NULL || lseek(descriptor, 0, SEEK_SET) != 0) {
        return fail_to_start(decompressor, error);
    }
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    const int status = archive_read_open_fd(archive, descriptor, READ_BYTES) == ARCHIVE_OK
                           ? archive_read_next_header(archive, &entry)
                           : ARCHIVE_FATAL;
    decompressor->is_empty = status == ARCHIVE_EOF;
    return status == ARCHIVE_OK || decompressor->is_empty ||
           vv_refuse_archive(decompressor->source, archive, error);
}

typedef struct {
    size_t offset;
    const char *magic;
    VvOk (*start)(VvDecompressor *decompressor, VarveError *error);
    VvFilter step;
} Codec;

static const Codec *find_codec(VvSlice first_bytes) {
    static const Codec codecs[] = {
        {0, "\x1F\x8B", start_gzip, inflate_step},
        {0, "\x28\xB5\x2F\xFD", start_zstd, zstd_step},
        /* Parallel compressors start with a skippable frame. */
        {0, "\x50\x2A\x4D\x18", start_zstd, zstd_step},
        {4, "1AY&SY", start_libarchive, libarchive_step},
        {4, "\x17rE8P\x90", start_libarchive, libarchive_step}, /* an empty bzip2 stream */
        {0, "\3757zXZ", start_libarchive, libarchive_step},
    };
    for (const Codec *codec = codecs; codec < codecs + G_N_ELEMENTS(codecs); codec++) {
        const size_t length = strlen(codec->magic);
        if (first_bytes.length >= codec->offset + length &&
            memcmp(first_bytes.text + codec->offset, codec->magic, length) == 0) {
            return codec;
        }
    }
    return NULL;
}

bool vv_is_compressed(VvSlice first_bytes) {
    return find_codec(first_bytes) != NULL;
}

VvDecompressor *vv_decompressor_new(const VvSource *source, VvYield *yield, VarveError *error) {
    char room[VV_PROBED_BYTES];
    VvSlice first_bytes;
    if (!vv_read_first_bytes(source, room, &first_bytes, error)) {
        return NULL;
    }
    const Codec *codec = find_codec(first_bytes);
    g_autoptr(VvDecompressor) decompressor = g_new0(VvDecompressor, 1);
    decompressor->source = source;
    decompressor->yield = yield;
    decompressor->stream = (VvStream){
        .source = source, .step = codec != NULL ? codec->step : copy_step, .state = decompressor};
    return codec == NULL || codec->start(decompressor, error) ? g_steal_pointer(&decompressor)
                                                              : NULL;
}

void vv_decompressor_free(VvDecompressor *decompressor) {
    g_free(decompressor->gzip);
    ZSTD_freeDCtx(decompressor->zstd);
    archive_read_free(decompressor->archive);
    vv_stream_clear(&decompressor->stream);
    g_free(decompressor);
}

VvOk vv_decompressor_read(VvDecompressor *decompressor, VvSlice *block, VarveError *error) {
    if (decompressor->peeked.text != NULL) {
        *block = decompressor->peeked;
        decompressor->peeked.text = NULL;
        return true;
    }
    if (!vv_stream_read(&decompressor->stream, block, error)) {
        return false;
    }
    VvYield *yield = decompressor->yield;
    yield->unpacked += (int64_t)block->length;
    if (decompressor->source == yield->file) {
        yield->packed = decompressor->archive != NULL
                            ? archive_filter_bytes(decompressor->archive, -1)
                            : decompressor->stream.offset;
    }
    return vv_yield_check(yield, error) &&
           (!decompressor->stream.has_ended || decompressor->is_between_members ||
            vv_refuse_damaged(decompressor->source,
                              decompressor->archive != NULL ? "it is cut short or damaged"
                                                            : "it is cut short",
                              error));
}

VvOk vv_decompressor_peek(VvDecompressor *decompressor, VvSlice *block, VarveError *error) {
    const bool is_read = vv_decompressor_read(decompressor, block, error);
    decompressor->peeked = is_read ? *block : (VvSlice){0};
    return is_read;
}

VvSource *vv_decompressor_spool(VvDecompressor *decompressor, VarveError *error) {
    const VvSource *source = decompressor->source;
    g_autoptr(VvSource) spool = vv_source_new_spool(source->name, source->monitor, error);
    for (VvSlice block = {.length = 1}; spool != NULL && block.length > 0;) {
        if (!vv_decompressor_read(decompressor, &block, error) ||
            !vv_source_append(spool, block, error)) {
            return NULL;
        }
    }
    if (spool != NULL) {
        spool->label = g_strdup(source->label);
        spool->columns = g_strdupv(source->columns);
    }
    return g_steal_pointer(&spool);
}
