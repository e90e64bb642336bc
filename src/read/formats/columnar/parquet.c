/* Parquet, streamed as text. */
#include <inttypes.h>
#include <string.h>

#include "engine/embedded.h"
#include "read/formats/columnar/columnar.h"
#include "read/formats/columnar/records.h"

enum { MAGIC_BYTES = 4 };
/* The columns of read/parquet_schema. */
enum { NAME, CHILDREN, PRECISION, IS_ALWAYS_NULL, LOSES_NANOSECONDS, IS_INSTANT };

typedef struct {
    VvColumnarFile columnar;
    char *path;
    VvScope *scope;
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
    const VvSource *source = file->columnar.source;
    g_autofree char *line = vv_columnar_fault(source, error);
    if (line == NULL) {
        return false;
    }
    g_autoptr(GString) cause = g_string_new(line);
    g_string_replace(cause, file->path, source->name, 0);
    if (g_regex_match_simple("unsupported|not (yet )?(supported|implemented)|encrypted", line,
                             G_REGEX_CASELESS, 0)) {
        vv_fail(error, VARVE_REFUSED, "%s is Parquet of an unsupported kind: %s", source->name,
                cause->str);
        return vv_hint(
            error, "export it again without encryption, and with Snappy, zstd or no compression");
    }
    vv_fail(error, VARVE_REFUSED, "%s is damaged or not Parquet: %s", source->name, cause->str);
    return vv_hint(error, "fetch or export the file again");
}

static void close_file(void *data) {
    ParquetFile *file = data;
    vv_scope_free(file->scope);
    g_array_unref(file->columnar.kinds);
    g_free(file->path);
    g_free(file);
}

/* From the file's own tree, which is listed depth first. */
static VvOk read_roots(const VvColumnar *input) {
    const VvSql *sql = input->sql;
    g_autoptr(VarveRows) nodes = vv_sql_row(sql, SQL(read, parquet_schema)); /* on the root */
    VvRoot *root = NULL;
    for (int64_t descendants = 0; nodes != NULL && vv_rows_next(nodes, sql->error);
         descendants += vv_rows_int(nodes, CHILDREN)) {
        const char *name = varve_rows_text(nodes, NAME, NULL);
        if (!vv_columnar_check_digits(input, name, vv_rows_int(nodes, PRECISION))) {
            return false;
        }
        if (vv_rows_flag(nodes, LOSES_NANOSECONDS)) {
            vv_columnar_warn_of_nanoseconds(input, name);
        }
        if (root == NULL || descendants == 0) {
            root = vv_roots_add(input->roots, name);
            root->is_always_null = vv_rows_flag(nodes, IS_ALWAYS_NULL);
            root->is_instant = vv_rows_flag(nodes, IS_INSTANT);
            continue;
        }
        descendants--;
        if (vv_rows_flag(nodes, IS_INSTANT)) {
            g_ptr_array_add(root->instants, g_strdup(name));
        }
    }
    return nodes != NULL && vv_rows_ok(nodes) &&
           vv_check_column_count(input->source, input->roots->len, sql->error);
}

static void *open_file(const VvSource *source, const VvExpected *expected, VvHeader *header,
                       VarveError *error) {
    g_autoptr(VvEngine) engine = vv_embedded_open_scratch(source->monitor, error);
    if (engine == NULL) {
        return NULL;
    }
    ParquetFile *file = g_new0(ParquetFile, 1);
    file->columnar = (VvColumnarFile){source, g_array_new(FALSE, FALSE, sizeof(VvCellKind))};
    /* DuckDB would take the file's own name for a glob or a URL, and a spooled file has none. */
    file->path = g_strdup_printf("/dev/fd/%d", source->descriptor);
    file->scope = vv_scope_new(NULL);
    vv_scope_text(file->scope, "path", file->path);
    g_autoptr(GPtrArray) roots = vv_roots_new();
    const VvSql sql = {engine, file->scope, error};
    const VvColumnar input = {&sql, source, expected, roots, .kinds = file->columnar.kinds};
    if (!vv_sql_define(&sql, "relation", SQL(read, parquet_relation)) || !read_roots(&input) ||
        !vv_columnar_read_schema(&input, header) ||
        !vv_sql_int(&sql, SQL(read, parquet_count), &file->rows)) {
        blame_file(file, error);
        close_file(file);
        return NULL;
    }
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

static VvOk start_rows(ParquetPass *pass, VarveError *error) {
    pass->engine = vv_embedded_open_scratch(pass->file->columnar.source->monitor, error);
    if (pass->engine == NULL) {
        return false;
    }
    VvSql sql = {pass->engine, pass->file->scope, error};
    pass->rows = vv_sql_stream(&sql, SQL(read, rows));
    return pass->rows != NULL || blame_file(pass->file, error);
}

static VvOk copy_row(const ParquetPass *pass, VvBlock *block, VarveError *error) {
    VvCell cells[VV_MAX_COLUMNS];
    for (size_t i = 0; i < varve_rows_width(pass->rows); i++) {
        cells[i].text = varve_rows_text(pass->rows, i, &cells[i].length);
    }
    return vv_columnar_pack(&pass->file->columnar, cells, pass->rows_taken, block, error);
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
    return (int64_t)(share * (double)file->columnar.source->size);
}

static VvOk take(void *pass_data, void *batch_data, VvBatchSize *size, VarveError *error) {
    ParquetPass *pass = pass_data;
    VvBlock *block = vv_columnar_block(batch_data);
    if (pass->engine == NULL && !start_rows(pass, error)) {
        return false;
    }
    vv_block_reset(block, 0);
    while (!pass->has_ended && block->length < VV_COLUMNAR_BLOCK_BYTES) {
        pass->has_ended = !vv_rows_next(pass->rows, error);
        pass->rows_taken += !pass->has_ended;
        if (!(pass->has_ended ? check_end(pass, error) : copy_row(pass, block, error))) {
            return false;
        }
    }
    vv_columnar_give(batch_data, block);
    *size = (VvBatchSize){block->span_count, bytes_done(pass->file, pass->rows_taken)};
    return true;
}

/* A stream of rows is read on one core. So the engine's own threads bring theirs to a funnel. */
typedef struct {
    const ParquetFile *file;
    VvBlockFunnel *funnel;
} Visit;

typedef struct {
    const ParquetFile *file;
    const VvVisitedChunk *chunk;
} Filling;

static bool pack_chunk(void *context, VvBlock *block, VvBlockPlace *place) {
    const Filling *filling = context;
    const VvVisitedChunk *chunk = filling->chunk;
    VvCell cells[VV_MAX_COLUMNS];
    VarveError for_the_reading_to_find;
    for (size_t row = 0; row < chunk->rows; row++) {
        vv_visited_row(chunk, row, cells);
        if (block->length > VV_MAX_RECORD_BYTES ||
            !vv_columnar_pack(&filling->file->columnar, cells, chunk->first + (int64_t)row + 1,
                              block, &for_the_reading_to_find)) {
            return false;
        }
    }
    *place = (VvBlockPlace){0, chunk->first, bytes_done(filling->file, chunk->first)};
    return true;
}

static bool visit_chunk(void *context, const VvVisitedChunk *chunk) {
    const Visit *visit = context;
    return vv_funnel_pour(visit->funnel, pack_chunk, &(Filling){visit->file, chunk});
}

static bool read_blocks(void *data, const VvBlockReader *reader) {
    const ParquetFile *file = data;
    g_autoptr(VvBlockFunnel) funnel = vv_funnel_new(reader);
    VvVisitor visitor = {visit_chunk, &(Visit){file, funnel}};
    VarveError for_the_reading_to_find = {0};
    g_autoptr(VvEngine) engine =
        vv_embedded_open_scratch(file->columnar.source->monitor, &for_the_reading_to_find);
    int64_t rows = 0;
    return engine != NULL && vv_embedded_define_visit(engine, &visitor) &&
           vv_sql_int(&(VvSql){engine, file->scope, &for_the_reading_to_find}, SQL(read, visit),
                      &rows) &&
           rows == file->rows;
}

const VvFormat vv_parquet_format = {
    .probe = probe,
    .open = open_file,
    .close = close_file,
    .pass_new = pass_new,
    .pass_free = pass_free,
    .batch_new = vv_columnar_batch_new,
    .batch_free = vv_columnar_batch_free,
    .take = take,
    .next = vv_columnar_next,
    .as_bytes = &(const VvByteFormat){vv_columnar_describe, read_blocks, vv_columnar_give},
    .has_nested_values = true,
};
