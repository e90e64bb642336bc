/* Records as bytes: what a format offers so that they can be compared, and some of them kept,
 * before anything parses them. */
#ifndef VV_READ_FORMATS_BLOCKS_H
#define VV_READ_FORMATS_BLOCKS_H

#include "base/error.h"
#include "base/slice.h"

enum { VV_BLOCK_PADDING = 64 };

/* A record within its block, less the byte or two that end it. */
typedef struct {
    uint32_t start, length;
    int64_t line;
    /* These are of CSV. */
    bool has_quoted_field;
    bool spans_lines;
    bool follows_blank; /* within its block */
} VvRecordSpan;

/* Ready when zeroed. */
typedef struct {
    char *bytes; /* padded, so that a wide read may overhang */
    size_t capacity;
    size_t length;      /* up to the first byte that belongs to the next block */
    int64_t first_line; /* of bytes[0] */
    VvRecordSpan *spans;
    size_t span_count, span_capacity;
} VvBlock;

static inline VvSlice vv_span_bytes(const VvBlock *block, const VvRecordSpan *span) {
    return (VvSlice){block->bytes + span->start, span->length};
}

/* Whether the file stops in this record. */
static inline bool vv_span_may_be_cut(const VvBlock *block, const VvRecordSpan *span) {
    return span->start + span->length == block->length;
}

/* Empties it, and keeps its room for at least so many bytes. */
void vv_block_reset(VvBlock *block, size_t capacity);
void vv_block_grow_spans(VvBlock *block);

/* A span to fill in. */
static inline VvRecordSpan *vv_block_add_span(VvBlock *block) {
    if (block->span_count == block->span_capacity) {
        vv_block_grow_spans(block);
    }
    return &block->spans[block->span_count++];
}

/* Appends a record of the span's length, and a byte that ends it. Returns where its bytes go. */
char *vv_block_add(VvBlock *block, VvRecordSpan span);
void vv_block_clear(VvBlock *block);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VvBlock, vv_block_clear)

/* Where a block lies in its file. */
typedef struct {
    int64_t lines_before; /* to add to those of its spans */
    int64_t records_before;
    int64_t bytes_done; /* about, with this block */
} VvBlockPlace;

/* What to do with each block of a file. A desk is room for work on one block at a time. Either
 * step stops the pass by returning false. */
typedef struct {
    void *(*new_desk)(void *context);
    void (*free_desk)(void *desk);
    /* On any thread. It may see a block that proves to be none, and is then never taken. */
    bool (*look)(void *context, void *desk, VvBlock *block);
    /* On one thread at a time. Only text that is cut into lines comes in the file's order. */
    bool (*take)(void *context, void *desk, const VvBlock *block, VvBlockPlace place);
    void *context;
} VvBlockReader;

typedef struct {
    /* Appends all that gives a record's bytes their meaning as these fields, of which some may be
     * -1 or lie beyond its cells. */
    void (*describe)(const void *file, const int *fields, size_t count, GString *terms);
    /* Passes over the file on all cores. False if it was stopped or interrupted, or if the file is
     * one that a reading refuses. */
    bool (*read_blocks)(void *file, const VvBlockReader *reader);
    /* As `take`, with these records of the file. The block outlasts their reading. */
    void (*give)(void *batch, const VvBlock *block);
} VvByteFormat;

/* For `describe`. The text may be NULL. */
void vv_describe_text(GString *terms, const char *text);

/* Brings blocks to a reader from any number of threads. */
typedef struct VvBlockFunnel VvBlockFunnel;

VvBlockFunnel *vv_funnel_new(const VvBlockReader *reader);
void vv_funnel_free(VvBlockFunnel *funnel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvBlockFunnel, vv_funnel_free)
/* Fills an empty block, and says where it lies. False stops the pass. */
typedef bool (*VvBlockFiller)(void *context, VvBlock *block, VvBlockPlace *place);
/* False if the pass has stopped, or the block was left empty. */
bool vv_funnel_pour(VvBlockFunnel *funnel, VvBlockFiller fill, void *context);

/* A whole pass on all cores, for a file whose blocks can only be found one after the other. `fill`
 * need not count the records, and leaves the block empty at the end. */
bool vv_read_blocks_in_turn(const VvBlockReader *reader, VvBlockFiller fill, void *context);

#endif
