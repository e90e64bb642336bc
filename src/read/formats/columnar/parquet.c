#include "read/formats/parquet/parquet.h"

#include <inttypes.h>
#include <string.h>

#include "engine/embedded.h"
#include "read/formats/json/json.h"
#include "read/formats/parquet/schema.h"
#include "read/formats/spool/spool.h"

enum { BATCH_BYTES = 256 * 1024, MAGIC_BYTES = 4 };

typedef struct {
    const VvSource *source;
    char *path;
    VvScope *scope;
    size_t width;
    GPtrArray *rests; /* as vv_parquet_read_schema has them */
    int64_t rows;
} ParquetFile;

/* Each pass has an engine of its own: one that is streaming can do nothing else, and a delivery of
 * many files should not keep an idle one for each. */
typedef struct {
    const ParquetFile *file;
    VvEngine *engine;
    VarveRows *rows;
    int64_t rows_taken;
    bool has_ended;
} ParquetPass;

typedef struct {
    size_t width;
    VvBlock own;
    const VvBlock *block; /* that one, or one that it was given */
    size_t next_span;
    const char **faults;
    const GPtrArray *rests;
    VvSlice *as_json;
    bool *is_native;
    GStringChunk *arena;
} ParquetBatch;

/* A file that is cut short still starts like Parquet, with a binary header after the magic. */
static bool probe(const VvSource *source, VvSlice first_bytes) {
    if (vv_source_has_extension(source, "parquet")) {
        return true;
    }
    return first_bytes.length > MAGIC_BYTES &&
           (vv_starts_with(first_bytes, "PAR1", MAGIC_BYTES) ||
            vv_starts_with(first_bytes, "PARE", MAGIC_BYTES)) &&
           g_ascii_iscntrl(first_bytes.text[MAGIC_BYTES]) &&
           !g_ascii_isspace(first_bytes.text[MAGIC_BYTES]);
}

/* Turns DuckDB's failure into a refusal of the file. Returns false. */
static bool blame_file(const ParquetFile *file, VarveError *error) {
    if (!vv_may_continue(file->source->monitor, error) || error->status != VARVE_FAILURE ||
        strstr(error->message, "Out of Memory") != NULL) {
        return false;
    }
    g_autofree char *line =
        g_utf8_make_valid(error->message, (gssize)strcspn(error->message, "\n"));
    const char *after_statement = g_str_has_prefix(line, "in read/") ? strstr(line, ": ") : NULL;
    g_autoptr(GString) cause = g_string_new(after_statement != NULL ? after_statement + 2 : line);
    g_string_replace(cause, file->path, file->source->name, 0);
    if (g_regex_match_simple("unsupported|not (yet )?(supported|implemented)|encrypted", line,
                             G_REGEX_CASELESS, 0)) {
        vv_fail(error, VARVE_REFUSED, "%s is Parquet of an unsupported kind: %s",
                file->source->name, cause->str);
        return vv_hint(
            error, "export it again without encryption, and with Snappy, zstd or no compression");
    }
    vv_fail(error, VARVE_REFUSED, "%s is damaged or not Parquet: %s", file->source->name,
            cause->str);
    return vv_hint(error, "fetch or export the file again");
}

static void close_file(void *data) {
    ParquetFile *file = data;
    vv_scope_free(file->scope);
    g_ptr_array_unref(file->rests);
    g_free(file->path);
    g_free(file);
}

static void *open_file(const VvSource *source, const VvExpected *expected, VvHeader *header,
                       VarveError *error) {
    g_autoptr(VvEngine) engine = vv_embedded_open_scratch(source->monitor, error);
    if (engine == NULL) {
        return NULL;
    }
    ParquetFile *file = g_new0(ParquetFile, 1);
    file->source = source;
    /* DuckDB would take the file's own name for a glob or a URL, and a spooled file has none. */
    file->path = g_strdup_printf("/dev/fd/%d", source->descriptor);
    file->scope = vv_scope_new(NULL);
    file->rests = g_ptr_array_new();
    vv_scope_text(file->scope, "path", file->path);
    VvSql sql = {engine, file->scope, error};
    if (!vv_parquet_read_schema(&sql, source, expected, header, file->rests) ||
        !vv_sql_int(&sql, SQL(read, parquet_count), &file->rows)) {
        blame_file(file, error);
        close_file(file);
        return NULL;
    }
    header->line = 1;
    header->has_empty_text = true;
    file->width = header->fields->len;
    return file;
}

static void *pass_new(void *file) {
    ParquetPass *pass = g_new0(ParquetPass, 1);
    pass->file = file;
    return pass;
}

static void pass_free(void *data) {
    ParquetPass *pass = data;
    g_clear_pointer(&pass->rows, varve_rows_free);
    vv_engine_close(pass->engine);
    g_free(pass);
}

static void *batch_new(void *file) {
    ParquetBatch *batch = g_new0(ParquetBatch, 1);
    batch->width = ((ParquetFile *)file)->width;
    batch->faults = g_new0(const char *, batch->width);
    batch->rests = ((ParquetFile *)file)->rests;
    batch->as_json = g_new(VvSlice, batch->width);
    batch->is_native = g_new0(bool, batch->width);
    batch->arena = g_string_chunk_new(BATCH_BYTES / 4);
    return batch;
}

static void batch_free(void *data) {
    ParquetBatch *batch = data;
    vv_block_clear(&batch->own);
    g_free((void *)batch->faults);
    g_free(batch->as_json);
    g_free(batch->is_native);
    g_string_chunk_free(batch->arena);
    g_free(batch);
}

static VvOk start_rows(ParquetPass *pass, VarveError *error) {
    pass->engine = vv_embedded_open_scratch(pass->file->source->monitor, error);
    if (pass->engine == NULL) {
        return false;
    }
    VvSql sql = {pass->engine, pass->file->scope, error};
    pass->rows = vv_sql_stream(&sql, SQL(read, parquet_rows));
    return pass->rows != NULL || blame_file(pass->file, error);
}

static VvOk copy_row(const ParquetPass *pass, VvBlock *block, VarveError *error) {
    VvCell cells[VV_MAX_COLUMNS];
    for (size_t i = 0; i < pass->file->width; i++) {
        cells[i].length = 0;
        cells[i].text = varve_rows_text(pass->rows, i, &cells[i].length);
    }
    if (vv_spool_pack(block, cells, pass->file->width, pass->rows_taken)) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s, line %" PRId64 ": the record is beyond the limit of 64 MiB",
            pass->file->source->name, pass->rows_taken);
    return vv_hint(error, "export the file without its largest values");
}

/* Rows that went missing unnoticed would count as deleted. */
static VvOk check_end(const ParquetPass *pass, VarveError *error) {
    if (!vv_rows_ok(pass->rows)) {
        return blame_file(pass->file, error);
    }
    if (pass->rows_taken == pass->file->rows) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE, "it announces %" PRId64 " rows and holds %" PRId64,
            pass->file->rows, pass->rows_taken);
    return blame_file(pass->file, error);
}

static int64_t bytes_done(const ParquetFile *file, int64_t rows) {
    const double share = (double)rows / (double)MAX(file->rows, rows + 1);
    return (int64_t)(share * (double)file->source->size);
}

static void give(void *data, const VvBlock *block) {
    ParquetBatch *batch = data;
    g_string_chunk_clear(batch->arena);
    batch->block = block;
    batch->next_span = 0;
}

static VvOk take(void *pass_data, void *batch_data, VvBatchSize *size, VarveError *error) {
    ParquetPass *pass = pass_data;
    VvBlock *block = &((ParquetBatch *)batch_data)->own;
    if (pass->engine == NULL && !start_rows(pass, error)) {
        return false;
    }
    vv_block_reset(block, 0);
    while (!pass->has_ended && block->length < BATCH_BYTES) {
        pass->has_ended = !vv_rows_next(pass->rows, error);
        pass->rows_taken += !pass->has_ended;
        if (!(pass->has_ended ? check_end(pass, error) : copy_row(pass, block, error))) {
            return false;
        }
    }
    give(batch_data, block);
    *size = (VvBatchSize){block->span_count, bytes_done(pass->file, pass->rows_taken)};
    return true;
}

static void follow_within(ParquetBatch *batch, size_t field, VvSlice *cell) {
    const VvJsonCell found = vv_json_cell_at(*cell, batch->rests->pdata[field], batch->arena);
    *cell = found.text;
    batch->as_json[field] = found.as_json;
    batch->is_native[field] = found.is_number;
    batch->faults[field] = found.fault;
}

static VvOk next(void *data, VvRecord *record, G_GNUC_UNUSED VarveError *error) {
    ParquetBatch *batch = data;
    vv_spool_unpack(batch->block, &batch->block->spans[batch->next_span++], batch->width, record);
    for (size_t i = 0; i < batch->width; i++) {
        const VvSlice cell = batch->as_json[i] = record->cells[i];
        const bool has_nul = cell.text != NULL && memchr(cell.text, '\0', cell.length) != NULL;
        batch->faults[i] = has_nul ? "has a NUL character, which text cannot hold" : NULL;
        if (batch->rests->pdata[i] != NULL && cell.text != NULL) {
            follow_within(batch, i, &record->cells[i]);
        }
    }
    record->is_native = batch->is_native;
    record->as_json = batch->as_json;
    record->faults = batch->faults;
    return true;
}

static void describe(const void *data, const int *fields, size_t count, GString *terms) {
    const ParquetFile *file = data;
    g_string_append_printf(terms, "parquet %zu ", file->width);
    for (size_t i = 0; i < count; i++) {
        const char *rest = (size_t)fields[i] < file->width ? file->rests->pdata[fields[i]] : NULL;
        g_string_append_printf(terms, "%d ", fields[i]);
        vv_describe_text(terms, rest);
    }
}

/* A stream of rows is read on one core. So the engine's own threads bring theirs to a funnel. */
typedef struct {
    const ParquetFile *file;
    VvBlockFunnel *funnel;
} Visit;

typedef struct {
    const ParquetFile *file;
    const VvTextChunk *chunk;
} Filling;

static bool pack_chunk(void *context, VvBlock *block, VvBlockPlace *place) {
    const Filling *filling = context;
    const VvTextChunk *chunk = filling->chunk;
    VvCell cells[VV_MAX_COLUMNS];
    for (size_t row = 0; row < chunk->rows; row++) {
        vv_text_chunk_row(chunk, row, cells);
        if (block->length > VV_MAX_RECORD_BYTES ||
            !vv_spool_pack(block, cells, filling->file->width, chunk->first + (int64_t)row + 1)) {
            return false;
        }
    }
    *place = (VvBlockPlace){0, chunk->first, bytes_done(filling->file, chunk->first)};
    return true;
}

static bool visit_chunk(void *context, const VvTextChunk *chunk) {
    const Visit *visit = context;
    return vv_funnel_pour(visit->funnel, pack_chunk, &(Filling){visit->file, chunk});
}

static bool read_blocks(void *data, const VvBlockReader *reader) {
    const ParquetFile *file = data;
    g_autoptr(VvBlockFunnel) funnel = vv_funnel_new(reader);
    VvTextVisitor visitor = {visit_chunk, &(Visit){file, funnel}};
    VarveError for_the_reading_to_find = {0};
    g_autoptr(VvEngine) engine =
        vv_embedded_open_scratch(file->source->monitor, &for_the_reading_to_find);
    int64_t rows = 0;
    return engine != NULL && vv_embedded_define_visit(engine, &visitor) &&
           vv_sql_int(&(VvSql){engine, file->scope, &for_the_reading_to_find},
                      SQL(read, parquet_visit), &rows) &&
           rows == file->rows;
}

const VvFormat vv_parquet_format = {
    .probe = probe,
    .open = open_file,
    .close = close_file,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .batch_new = batch_new,
    .batch_free = batch_free,
    .take = take,
    .next = next,
    .as_bytes = &(const VvByteFormat){describe, read_blocks, give},
    .has_nested_values = true,
};
