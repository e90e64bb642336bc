/* The engine's threads write a frame's rows into its source, each block as soon as it is full. So
 * the blocks lie in any order, and a list has them in that of their lines. */
#define XXH_INLINE_ALL
#include <inttypes.h>
#include <xxhash.h>

#include "engine/arrow/arrow.h"
#include "engine/embedded.h"
#include "read/formats/columnar/columnar.h"
#include "read/formats/columnar/records.h"

/* A block in the source: its bytes, then the length of each record. */
typedef struct {
    int64_t offset, first_line;
    size_t bytes, records;
} Extent;

typedef struct {
    VvColumnarFile columnar;
    GArray *extents;
} Frame;

/* Keeping the stream */

typedef struct {
    Frame *frame;
    VvSource *source;
    GMutex lock;
    GPtrArray *idle_blocks;
    XXH128_hash_t sum; /* of the hashes of the records, each with its line */
    VarveError failure;
} Keeping;

static void add_to_sum(XXH128_hash_t *sum, XXH128_hash_t hash) {
    sum->low64 += hash.low64;
    sum->high64 += hash.high64;
}

static VvOk write_block(Keeping *keeping, VvBlock *block, VarveError *error) {
    XXH128_hash_t sum = {0};
    g_autofree uint32_t *lengths = g_new(uint32_t, block->span_count);
    for (size_t i = 0; i < block->span_count; i++) {
        const VvSlice bytes = vv_span_bytes(block, &block->spans[i]);
        lengths[i] = block->spans[i].length;
        const uint64_t line = (uint64_t)block->spans[i].line;
        const XXH128_hash_t record = XXH3_128bits(bytes.text, bytes.length);
        add_to_sum(&sum, XXH3_128bits_withSeed(&record, sizeof record, line));
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&keeping->lock);
    add_to_sum(&keeping->sum, sum);
    const Extent extent = {keeping->source->size, block->spans[0].line, block->length,
                           block->span_count};
    g_array_append_val(keeping->frame->extents, extent);
    return vv_source_append(keeping->source, (VvSlice){block->bytes, block->length}, error) &&
           vv_source_append(keeping->source,
                            (VvSlice){(const char *)lengths, extent.records * sizeof *lengths},
                            error);
}

static VvOk write_chunk(Keeping *keeping, const VvVisitedChunk *chunk, VvBlock *block,
                        VarveError *error) {
    VvCell cells[VV_MAX_COLUMNS];
    for (size_t row = 0; row < chunk->rows;) {
        vv_block_reset(block, 0);
        for (; row < chunk->rows && block->length < VV_COLUMNAR_BLOCK_BYTES; row++) {
            vv_visited_row(chunk, row, cells);
            if (!vv_columnar_pack(&keeping->frame->columnar, cells, chunk->first + (int64_t)row + 1,
                                  block, error)) {
                return false;
            }
        }
        if (!write_block(keeping, block, error)) {
            return false;
        }
    }
    return true;
}

static void free_block(void *block) {
    vv_block_clear(block);
    g_free(block);
}

static bool visit_chunk(void *context, const VvVisitedChunk *chunk) {
    Keeping *keeping = context;
    GPtrArray *idle = keeping->idle_blocks;
    g_mutex_lock(&keeping->lock);
    VvBlock *block = idle->len > 0 ? g_ptr_array_steal_index(idle, 0) : g_new0(VvBlock, 1);
    g_mutex_unlock(&keeping->lock);
    VarveError error;
    const bool is_written = write_chunk(keeping, chunk, block, &error);
    g_mutex_lock(&keeping->lock);
    g_ptr_array_add(idle, block);
    if (!is_written) {
        keeping->failure = error;
    }
    g_mutex_unlock(&keeping->lock);
    return is_written;
}

static int compare_extents(const void *a, const void *b) {
    const int64_t difference = ((const Extent *)a)->first_line - ((const Extent *)b)->first_line;
    return (difference > 0) - (difference < 0);
}

static VvDigestText digest(const Keeping *keeping, const VvHeader *header) {
    g_autoptr(GString) terms = g_string_new("");
    for (int i = 0; i < (int)header->fields->len; i++) {
        const VvField *field = &g_array_index(header->fields, VvField, i);
        vv_describe_text(terms, field->name);
        vv_describe_text(terms, vv_type_text(field->type).text);
        vv_columnar_describe(keeping->frame, &i, 1, terms);
    }
    g_autoptr(VvDigest) digest = vv_digest_new();
    vv_digest_add(digest, terms->str, terms->len);
    vv_digest_add(digest, &keeping->sum, sizeof keeping->sum);
    return vv_digest_text(digest);
}

/* Returns false. */
static bool blame_frame(const VvSource *source, VarveError *error) {
    g_autofree char *cause = vv_columnar_fault(source, error);
    if (cause != NULL) {
        vv_fail(error, VARVE_REFUSED, "%s cannot be decoded: %s", source->name, cause);
        vv_hint(error, "mend the value, or cast its column to another type");
    }
    return false;
}

/* Rows that went missing unnoticed would count as deleted. */
static VvOk visit_all(Keeping *keeping, const VvArrowScan *scan, const VvSql *sql) {
    VvVisitor visitor = {visit_chunk, keeping};
    int64_t visited = 0;
    int64_t given = 0;
    const bool has_run = (vv_embedded_define_visit(sql->engine, &visitor) ||
                          vv_fail(sql->error, VARVE_FAILURE, "DuckDB refuses varve's function")) &&
                         vv_sql_int(sql, SQL(read, visit), &visited);
    if (!vv_arrow_scan_finish(scan, &given, sql->error)) {
        return false;
    }
    if (keeping->failure.status != VARVE_OK) {
        *sql->error = keeping->failure;
        return false;
    }
    if (has_run && visited != given) {
        return vv_fail(sql->error, VARVE_FAILURE, "only %" PRId64 " rows of %s could be read",
                       visited, keeping->source->name);
    }
    return has_run || blame_frame(keeping->source, sql->error);
}

static VvOk keep_rows(Frame *frame, VvSource *source, const VvArrowScan *scan, const VvSql *sql,
                      const VvHeader *header) {
    g_autoptr(GPtrArray) idle_blocks = g_ptr_array_new_with_free_func(free_block);
    Keeping keeping = {.frame = frame, .source = source, .idle_blocks = idle_blocks};
    g_mutex_init(&keeping.lock);
    const bool is_kept = visit_all(&keeping, scan, sql);
    g_mutex_clear(&keeping.lock);
    g_array_sort(frame->extents, compare_extents);
    source->frame_digest = digest(&keeping, header);
    return is_kept;
}

/* Its columns */

static VvOk review_node(const VvColumnar *input, const struct ArrowSchema *node, const char *name) {
    if (g_str_has_prefix(node->format, "tsn:") && node->format[strlen("tsn:")] != '\0') {
        vv_columnar_warn_of_nanoseconds(input, name);
    }
    bool is_sound =
        !g_str_has_prefix(node->format, "d:") ||
        vv_columnar_check_digits(input, name, g_ascii_strtoll(node->format + 2, NULL, 10));
    for (int64_t i = 0; is_sound && i < node->n_children; i++) {
        is_sound = review_node(input, node->children[i], name);
    }
    return is_sound && (node->dictionary == NULL || review_node(input, node->dictionary, name));
}

static VvOk read_roots(const VvColumnar *input, const VvArrowScan *scan) {
    const struct ArrowSchema *schema = vv_arrow_scan_schema(scan);
    VarveError *error = input->sql->error;
    if (schema->n_children == 0) {
        vv_fail(error, VARVE_REFUSED, "%s has no columns", input->source->name);
        return vv_hint(error, "check what makes it; a frame without rows still needs its columns");
    }
    bool is_sound = vv_check_column_count(input->source, (size_t)schema->n_children, error);
    for (int64_t i = 0; is_sound && i < schema->n_children; i++) {
        const struct ArrowSchema *column = schema->children[i];
        g_autofree char *name = g_utf8_make_valid(column->name != NULL ? column->name : "", -1);
        vv_roots_add(input->roots, name)->is_always_null = vv_arrow_scan_is_always_null(scan, i);
        is_sound = review_node(input, column, name);
    }
    return is_sound;
}

static void close_frame(Frame *frame) {
    g_array_unref(frame->columnar.kinds);
    g_array_unref(frame->extents);
    g_free(frame);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frame, close_frame)

void *vv_frame_open(VvSource *source, const VvExpected *expected, VvHeader *header,
                    VarveError *error) {
    g_autoptr(VvArrowScan) scan = vv_arrow_scan_new(source->frame, source->monitor, error);
    g_autoptr(Frame) frame = g_new(Frame, 1);
    *frame = (Frame){{source, g_array_new(FALSE, FALSE, sizeof(VvCellKind))},
                     g_array_new(FALSE, FALSE, sizeof(Extent))};
    g_autoptr(GPtrArray) roots = vv_roots_new();
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_name(scope, "relation", VV_ARROW_VIEW);
    VvSql sql = {NULL, scope, error};
    const VvColumnar input = {&sql, source, expected, roots, .packs = true, frame->columnar.kinds};
    if (scan == NULL || !read_roots(&input, scan)) {
        return NULL;
    }
    sql.engine = vv_arrow_scan_open(scan, error);
    return sql.engine != NULL &&
                   (vv_columnar_read_schema(&input, header) || blame_frame(source, error)) &&
                   keep_rows(frame, source, scan, &sql, header)
               ? g_steal_pointer(&frame)
               : NULL;
}

/* Reading what was kept */

typedef struct {
    const Frame *frame;
    guint next_extent;
    int64_t bytes_done;
} Pass;

static void *pass_new(void *frame) {
    return g_memdup2(&(Pass){.frame = frame}, sizeof(Pass));
}

/* Leaves the block empty at the end. */
static VvOk read_block(Pass *pass, VvBlock *block, VarveError *error) {
    const Frame *frame = pass->frame;
    vv_block_reset(block, 0);
    if (pass->next_extent == frame->extents->len) {
        return true;
    }
    const Extent extent = g_array_index(frame->extents, Extent, pass->next_extent++);
    const size_t bytes = extent.bytes + extent.records * sizeof(uint32_t);
    vv_block_reset(block, bytes);
    if (!vv_source_read(frame->columnar.source, extent.offset, block->bytes, bytes, error)) {
        return false;
    }
    for (size_t i = 0; i < extent.records; i++) {
        VvRecordSpan span = {.start = (uint32_t)block->length,
                             .line = extent.first_line + (int64_t)i};
        memcpy(&span.length, block->bytes + extent.bytes + i * sizeof span.length,
               sizeof span.length);
        *vv_block_add_span(block) = span;
        block->length += span.length + 1;
    }
    pass->bytes_done += (int64_t)bytes;
    return true;
}

static VvOk take(void *pass, void *batch, VvBatchSize *size, VarveError *error) {
    VvBlock *block = vv_columnar_block(batch);
    const bool is_read = read_block(pass, block, error);
    vv_columnar_give(batch, block);
    *size = (VvBatchSize){block->span_count, ((const Pass *)pass)->bytes_done};
    return is_read;
}

static bool fill_block(void *data, VvBlock *block, VvBlockPlace *place) {
    Pass *pass = data;
    VarveError for_the_reading_to_find;
    const bool is_read =
        vv_may_continue(pass->frame->columnar.source->monitor, &for_the_reading_to_find) &&
        read_block(pass, block, &for_the_reading_to_find);
    place->bytes_done = pass->bytes_done;
    return is_read;
}

static bool read_blocks(void *frame, const VvBlockReader *reader) {
    return vv_read_blocks_in_turn(reader, fill_block, &(Pass){.frame = frame});
}

const VvFormat vv_frame_format = {
    .close = (GDestroyNotify)close_frame,
    .pass_new = pass_new,
    .pass_free = g_free,
    .batch_new = vv_columnar_batch_new,
    .batch_free = vv_columnar_batch_free,
    .take = take,
    .next = vv_columnar_next,
    .as_bytes = &(const VvByteFormat){vv_columnar_describe, read_blocks, vv_columnar_give},
    .has_nested_values = true,
};
