#include "read/formats/blocks.h"

#include <stdatomic.h>
#include <string.h>

#include "base/system/system.h"

enum { FIRST_SPAN_CAPACITY = 256 };

void vv_block_reset(VvBlock *block, size_t capacity) {
    block->length = block->span_count = 0;
    if (block->capacity < capacity) {
        g_free(block->bytes);
        block->bytes = g_malloc(capacity + VV_BLOCK_PADDING);
        block->capacity = capacity;
    }
}

void vv_block_grow_spans(VvBlock *block) {
    block->span_capacity = MAX(2 * block->span_capacity, FIRST_SPAN_CAPACITY);
    block->spans = g_renew(VvRecordSpan, block->spans, block->span_capacity);
}

char *vv_block_add(VvBlock *block, VvRecordSpan span) {
    span.start = (uint32_t)block->length;
    *vv_block_add_span(block) = span;
    block->length += span.length + 1;
    if (block->capacity < block->length) {
        block->capacity = MAX(block->length, 2 * block->capacity);
        block->bytes = g_realloc(block->bytes, block->capacity + VV_BLOCK_PADDING);
    }
    block->bytes[block->length - 1] = '\n';
    memset(block->bytes + block->length, 0, VV_BLOCK_PADDING);
    return block->bytes + span.start;
}

void vv_block_clear(VvBlock *block) {
    g_free(block->bytes);
    g_free(block->spans);
    *block = (VvBlock){0};
}

void vv_describe_text(GString *terms, const char *text) {
    g_string_append_printf(terms, "%zd:%s ", text != NULL ? (ssize_t)strlen(text) : -1,
                           text != NULL ? text : "");
}

typedef struct {
    VvBlock block;
    void *desk;
} Workplace;

struct VvBlockFunnel {
    const VvBlockReader *reader;
    GAsyncQueue *idle; /* Workplace */
    GMutex lock;
    atomic_bool has_stopped;
};

VvBlockFunnel *vv_funnel_new(const VvBlockReader *reader) {
    VvBlockFunnel *funnel = g_new0(VvBlockFunnel, 1);
    funnel->reader = reader;
    funnel->idle = g_async_queue_new();
    g_mutex_init(&funnel->lock);
    return funnel;
}

void vv_funnel_free(VvBlockFunnel *funnel) {
    for (Workplace *each; (each = g_async_queue_try_pop(funnel->idle)) != NULL; g_free(each)) {
        vv_block_clear(&each->block);
        funnel->reader->free_desk(each->desk);
    }
    g_async_queue_unref(funnel->idle);
    g_mutex_clear(&funnel->lock);
    g_free(funnel);
}

static bool hand_over(VvBlockFunnel *funnel, Workplace *own, VvBlockPlace place) {
    const VvBlockReader *reader = funnel->reader;
    if (!reader->look(reader->context, own->desk, &own->block)) {
        return false;
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&funnel->lock);
    return reader->take(reader->context, own->desk, &own->block, place);
}

bool vv_funnel_pour(VvBlockFunnel *funnel, VvBlockFiller fill, void *context) {
    Workplace *own = g_async_queue_try_pop(funnel->idle);
    if (own == NULL) {
        own = g_new0(Workplace, 1);
        own->desk = funnel->reader->new_desk(funnel->reader->context);
    }
    vv_block_reset(&own->block, 0);
    VvBlockPlace place = {0};
    if (funnel->has_stopped || !fill(context, &own->block, &place) ||
        (own->block.span_count > 0 && !hand_over(funnel, own, place))) {
        funnel->has_stopped = true;
    }
    const bool goes_on = !funnel->has_stopped && own->block.span_count > 0;
    g_async_queue_push(funnel->idle, own);
    return goes_on;
}

typedef struct {
    VvBlockFunnel *funnel;
    VvBlockFiller fill;
    void *context;
    GMutex lock;
    int64_t records;
    bool has_failed;
} Turns;

static bool fill_in_turn(void *context, VvBlock *block, VvBlockPlace *place) {
    Turns *turns = context;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turns->lock);
    turns->has_failed = turns->has_failed || !turns->fill(turns->context, block, place);
    place->records_before = turns->records;
    turns->records += (int64_t)block->span_count;
    return !turns->has_failed;
}

static void pour_all(void *context, G_GNUC_UNUSED size_t item, G_GNUC_UNUSED size_t slot) {
    Turns *turns = context;
    while (vv_funnel_pour(turns->funnel, fill_in_turn, turns)) {
    }
}

static bool goes_on(void *context, G_GNUC_UNUSED size_t item, G_GNUC_UNUSED size_t slot) {
    return !((const Turns *)context)->funnel->has_stopped;
}

bool vv_read_blocks_in_turn(const VvBlockReader *reader, VvBlockFiller fill, void *context) {
    g_autoptr(VvBlockFunnel) funnel = vv_funnel_new(reader);
    Turns turns = {.funnel = funnel, .fill = fill, .context = context};
    g_mutex_init(&turns.lock);
    const size_t slots = vv_relay_slots(SIZE_MAX);
    const bool is_whole = vv_relay_run(&(VvRelay){slots, slots, pour_all, goes_on, &turns});
    g_mutex_clear(&turns.lock);
    return is_whole;
}
