#include "base/system/system.h"

#include <inttypes.h>

#ifdef VARVE_WITH_XXH_DISPATCH
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

VvDigest *vv_digest_new(void) {
    VvDigest *digest = XXH3_createState();
    XXH3_128bits_reset(digest);
    return digest;
}

void vv_digest_free(VvDigest *digest) {
    XXH3_freeState(digest);
}

void vv_digest_add(VvDigest *digest, const void *bytes, size_t length) {
    XXH3_128bits_update(digest, bytes, length);
}

VvDigestText vv_digest_text(const VvDigest *digest) {
    XXH128_hash_t hash = XXH3_128bits_digest(digest);
    VvDigestText hex;
    g_snprintf(hex.text, sizeof hex.text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return hex;
}
