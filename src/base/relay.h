/* Works on numbered items on all cores, and finishes them one at a time, in order. */
#ifndef VV_BASE_RELAY_H
#define VV_BASE_RELAY_H

#include <stdbool.h>
#include <stddef.h>

/* An item has its `slot` to itself from the start of `work` to the end of `finish`. */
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
