/* Why a packed file is refused: for its size, for damage, or for a way of packing. */
#include <archive.h>

#include "source/files/packed.h"

/* Tables pack to between a third and a hundredth of their size, and a run of zeros to a
 * thousandth. Below the floor, a file takes a second or two whatever it is. */
enum { MOST_TIMES_PACKED = 500, FLOOR_BYTES = 512 * 1024 * 1024 };

VvOk vv_yield_check(const VvYield *yield, VarveError *error) {
    if (yield->unpacked <= FLOOR_BYTES || yield->unpacked / MOST_TIMES_PACKED <= yield->packed) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED,
            "%s unpacks beyond the limit: to over 512 MiB, and 500 times its packed size",
            yield->file->name);
    return vv_hint(error, "if that is as it should be, unpack it and load what it holds");
}

bool vv_refuse_damaged(const VvSource *source, const char *cause, VarveError *error) {
    vv_fail(error, VARVE_REFUSED, "%s cannot be unpacked: %s", source->name, cause);
    return vv_hint(error, "fetch the file again, or unpack it and pipe it to varve");
}

bool vv_refuse_unsupported(const VvSource *source, const char *cause, VarveError *error) {
    vv_fail(error, VARVE_REFUSED, "%s is packed in an unsupported way: %s", source->name, cause);
    return vv_hint(error, "unpack it with the program that made it, and load what it holds");
}

bool vv_refuse_archive(const VvSource *source, struct archive *archive, VarveError *error) {
    const char *said = archive_error_string(archive);
    g_autofree char *cause = g_utf8_make_valid(said != NULL ? said : "it is damaged", -1);
    if (g_regex_match_simple("unsupported|encrypted|passphrase", cause, G_REGEX_CASELESS, 0)) {
        return vv_refuse_unsupported(source, cause, error);
    }
    /* What libarchive says of a zip file without its directory, and of a stream that stops. */
    const bool is_cut =
        g_regex_match_simple("unrecognized|truncated|no progress", cause, G_REGEX_CASELESS, 0);
    return vv_refuse_damaged(source, is_cut ? "it is cut short or damaged" : cause, error);
}
