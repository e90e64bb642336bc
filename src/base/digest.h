/* XXH3-128 of a stream of bytes, with the widest instructions that the processor has. */
#ifndef VV_BASE_DIGEST_H
#define VV_BASE_DIGEST_H

#include <glib.h>

typedef struct XXH3_state_s VvDigest;

typedef struct {
    char text[33]; /* hex */
} VvDigestText;

VvDigest *vv_digest_new(void);
VvDigest *vv_digest_copy(const VvDigest *digest);
void vv_digest_free(VvDigest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvDigest, vv_digest_free)

void vv_digest_add(VvDigest *digest, const void *bytes, size_t length);
/* Of the bytes so far. */
VvDigestText vv_digest_text(const VvDigest *digest);

#endif
