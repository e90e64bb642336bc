/* What bulk work asks of the machine: whole writes, a fast digest, and all its cores. */
#ifndef VV_BASE_SYSTEM_SYSTEM_H
#define VV_BASE_SYSTEM_SYSTEM_H

#include <glib.h>
#include <stdbool.h>

/* False, with errno set, unless every byte was written. */
bool vv_write_all(int descriptor, const char *bytes, size_t length);

/* XXH3-128 of a stream of bytes, with the widest instructions that the processor has. */
typedef struct XXH3_state_s VvDigest;

typedef struct {
    char text[33]; /* hex */
} VvDigestText;

VvDigest *vv_digest_new(void);
void vv_digest_free(VvDigest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvDigest, vv_digest_free)

void vv_digest_add(VvDigest *digest, const void *bytes, size_t length);
/* Of the bytes so far. */
VvDigestText vv_digest_text(const VvDigest *digest);

/* Works on numbered items on all cores, and finishes them one at a time, in order.
 * An item has its `slot` to itself from the start of `work` to the end of `finish`. */
typedef struct {
    size_t items;
    size_t slots; /* from vv_relay_slots */
    void (*work)(void *context, size_t item, size_t slot);
    bool (*finish)(void *context, size_t item, size_t slot); /* false stops the relay */
    void *context;
} VvRelay;

/* How many items may be under way at once. */
size_t vv_relay_slots(size_t items);
/* True if every item was finished. */
bool vv_relay_run(const VvRelay *relay);

#endif
