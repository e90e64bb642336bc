/* Knows binary files and markup by their first bytes, so that none is read as text. */
#include <string.h>

#include "source/files/source.h"

typedef struct {
    size_t offset;
    const char *bytes;
    size_t length;
    const char *kind, *hint;
} Signature;

#define BYTES(literal) literal, sizeof(literal) - 1
#define UNPACK "unpack it first; varve itself unpacks gzip, zstd, bzip2, xz, zip and tar"
#define UNNEST "unpack the outer layer first"
#define EXPORT "export the table as CSV"
#define RESAVE "save it as .xlsx or CSV"

static const Signature signatures[] = {
    {0, BYTES("PK\x03\x04"), "a zip archive", UNNEST},
    {0, BYTES("PK\x05\x06"), "an empty zip archive", EXPORT},
    {0, BYTES("\x1F\x8B"), "a gzip archive within another", UNNEST},
    {0, BYTES("\x28\xB5\x2F\xFD"), "a zstd archive within another", UNNEST},
    {4, BYTES("1AY&SY"), "a bzip2 archive within another", UNNEST},
    {0, BYTES("\3757zXZ"), "an xz archive within another", UNNEST},
    {0, BYTES("7z\xBC\xAF"), "a 7z archive", UNPACK},
    {0, BYTES("Rar!\x1A"), "a RAR archive", UNPACK},
    {0, BYTES("\x04\x22\x4D\x18"), "an LZ4 archive", UNPACK},
    {257, BYTES("ustar\0"), "a tar archive within another", UNNEST},
    {257, BYTES("ustar  \0"), "a tar archive within another", UNNEST},
    {0, BYTES("\xD0\xCF\x11\xE0"), "an old .xls workbook or an encrypted one", RESAVE},
    {0, BYTES("PAR1\x15"), "a Parquet file", EXPORT},
    {0, BYTES("Obj\x01"), "an Avro file", EXPORT},
    {0, BYTES("ARROW1\0"), "an Arrow file", EXPORT},
    {0, BYTES("SQLite format 3\0"), "an SQLite database", EXPORT},
    {0, BYTES("%PDF-"), "a PDF document", EXPORT},
    {0, BYTES("\x89PNG"), "a PNG image", EXPORT},
    {0, BYTES("\xFF\xD8\xFF"), "a JPEG image", EXPORT},
};

VvOk vv_read_first_bytes(const VvSource *source, char *room, VvSlice *first_bytes,
                         VarveError *error) {
    *first_bytes = (VvSlice){room, (size_t)MIN(source->size, VV_PROBED_BYTES)};
    return vv_source_read(source, 0, room, first_bytes->length, error);
}

static const Signature *find_signature(VvSlice first_bytes) {
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        const Signature *signature = &signatures[i];
        if (first_bytes.length >= signature->offset + signature->length &&
            memcmp(first_bytes.text + signature->offset, signature->bytes, signature->length) ==
                0) {
            return signature;
        }
    }
    return NULL;
}

bool vv_has_signature(VvSlice first_bytes) {
    return find_signature(first_bytes) != NULL;
}

bool vv_is_binary(VvSlice first_bytes) {
    const char *line_end = memchr(first_bytes.text, '\n', first_bytes.length);
    size_t length = line_end != NULL ? (size_t)(line_end - first_bytes.text) : first_bytes.length;
    return memchr(first_bytes.text, '\0', length) != NULL || vv_has_signature(first_bytes);
}

bool vv_refuse_binary(const VvSource *source, VvSlice first_bytes, VarveError *error) {
    const Signature *signature = find_signature(first_bytes);
    if (signature == NULL) {
        vv_fail(error, VARVE_REFUSED, "%s is a binary file in no format that varve reads",
                source->name);
        return vv_hint(error, EXPORT ", or pass --encoding if it is text");
    }
    vv_fail(error, VARVE_REFUSED, "%s is %s, which varve cannot read", source->name,
            signature->kind);
    return vv_hint(error, "%s", signature->hint);
}

VvOk vv_check_not_markup(const VvSource *source, VvSlice first_bytes, VarveError *error) {
    vv_take_text(&first_bytes, "\xEF\xBB\xBF");
    VvSlice start = vv_slice_strip(first_bytes);
    if (start.text == NULL) {
        return true;
    }
    if (vv_take_text(&start, "<html") || vv_take_text(&start, "<!DOCTYPE html")) {
        vv_fail(error, VARVE_REFUSED, "%s is an HTML page, which varve cannot read", source->name);
        return vv_hint(error, "look at it: a download may have met a sign-in or error page; if it "
                              "holds the table, " EXPORT);
    }
    if (vv_take_text(&start, "<?xml") || vv_take_text(&start, "<!DOCTYPE")) {
        vv_fail(error, VARVE_REFUSED, "%s is XML, which varve cannot read", source->name);
        return vv_hint(error, EXPORT " or JSON");
    }
    return true;
}
