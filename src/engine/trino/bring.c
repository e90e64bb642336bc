#include "engine/trino/bring.h"

#include <inttypes.h>

#include "engine/trino/address.h"
#include "engine/trino/stage.h"
#include "engine/trino/values.h"

/* Trino takes statements of up to 1,000,000 characters. */
enum { CHUNK_BYTES = 800000, FEW_ROWS = 2000 };

typedef struct {
    VvTrino *trino;
    VvEngine *embedded;
    VvScope *scope;
    int64_t read, stored; /* rows */
    VarveError *error;
} Delivery;

/* Rows on their way into statements, as JSON arrays of texts. */
typedef struct {
    VarveRows *rows;
    GString *chunk;
    GString *row; /* read, but in no chunk yet; empty at the end */
    int64_t count;
} Packer;

static VarveRows *fetch_embedded(const Delivery *delivery, VvStatement name) {
    g_autofree char *sql = vv_template_render("trino", name, delivery->scope, delivery->error);
    return sql != NULL ? vv_engine_fetch(delivery->embedded, sql, delivery->error) : NULL;
}

static void describe_columns(const Delivery *delivery, const VarveRows *rows) {
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        VvType type = vv_rows_full_type(rows, i);
        /* Hive's settings could round a timestamp, or shift it by a zone. They leave text alone. */
        VvType staged = type.kind == VARVE_TIMESTAMP ? (VvType){.kind = VARVE_TEXT} : type;
        g_autofree char *cell = g_strdup_printf("cell%zu", i + 1);
        VvScope *item = vv_scope_item(delivery->scope, "columns");
        vv_scope_name(item, "name", varve_rows_name(rows, i));
        vv_scope_name(item, "cell", cell);
        vv_scope_int(item, "number", (int64_t)i + 1);
        vv_scope_flag(item, "is_binary", type.kind == VARVE_BINARY);
        vv_scope_sql(item, "type", vv_dialect_type(&vv_trino_dialect, type).text);
        vv_scope_sql(item, "staged_type", vv_dialect_type(&vv_trino_dialect, staged).text);
        vv_scope_sql(item, "written_type", vv_engine_type(delivery->embedded, staged).text);
    }
}

static void append_cell(GString *row, const VarveRows *rows, size_t column) {
    size_t length = 0;
    const char *text = varve_rows_text(rows, column, &length);
    bool is_double = varve_rows_type(rows, column) == VARVE_DOUBLE;
    if (text == NULL) {
        g_string_append(row, "null");
    } else if (is_double && g_str_equal(text, "nan")) {
        g_string_append(row, "\"NaN\"");
    } else if (is_double && g_str_has_suffix(text, "inf")) {
        g_string_append(row, text[0] == '-' ? "\"-Infinity\"" : "\"Infinity\"");
    } else {
        vv_trino_append_quoted(row, text, length);
    }
}

static VvOk read_row(Packer *packer, VarveError *error) {
    GString *row = g_string_truncate(packer->row, 0);
    if (!varve_rows_next(packer->rows, error)) {
        return error->status == VARVE_OK;
    }
    for (size_t i = 0; i < varve_rows_width(packer->rows); i++) {
        g_string_append_c(row, i == 0 ? '[' : ',');
        append_cell(row, packer->rows, i);
    }
    g_string_append_c(row, ']');
    g_string_replace(row, "'", "\\u0027", 0); /* so that quoting does not lengthen it */
    packer->count++;
    return true;
}

/* Takes as many rows as fit, which may be none. */
static VvOk pack_chunk(Packer *packer, VarveError *error) {
    GString *chunk = g_string_assign(packer->chunk, "[");
    while (packer->row->len > 0 && chunk->len + packer->row->len < CHUNK_BYTES) {
        g_string_append(chunk, chunk->len > 1 ? "," : "");
        g_string_append(chunk, packer->row->str);
        if (!read_row(packer, error)) {
            return false;
        }
    }
    g_string_append_c(chunk, ']');
    return true;
}

static VvOk send_chunk(Delivery *delivery, const char *chunk) {
    int64_t stored = 0;
    vv_scope_text(delivery->scope, "rows", chunk);
    vv_scope_flag(delivery->scope, "is_first_chunk", delivery->stored == 0);
    bool is_sent = vv_trino_run_template(delivery->trino, SQL(engine, copy_inline), delivery->scope,
                                         &stored, delivery->error);
    delivery->stored += stored;
    return is_sent;
}

static VvOk bring_inline(Delivery *delivery, const char *query) {
    VarveError *error = delivery->error;
    g_autoptr(VarveRows) rows = vv_engine_fetch(delivery->embedded, query, error);
    g_autoptr(GString) chunk = g_string_new("");
    g_autoptr(GString) row = g_string_new("");
    Packer packer = {rows, chunk, row, 0};
    if (rows == NULL || !read_row(&packer, error)) {
        return false;
    }
    describe_columns(delivery, rows);
    do {
        if (row->len >= CHUNK_BYTES - 1) {
            vv_fail(error, VARVE_FAILURE, "a row is too long to fit in a statement for Trino");
            return vv_hint(error, "give the URL a staging folder, with stage=FOLDER");
        }
        if (!pack_chunk(&packer, error) || !send_chunk(delivery, chunk->str)) {
            return false;
        }
    } while (row->len > 0);
    delivery->read = packer.count;
    return true;
}

static VvOk write_files(Delivery *delivery) {
    g_autoptr(VarveRows) shape = fetch_embedded(delivery, SQL(engine, embedded_columns));
    if (shape == NULL) {
        return false;
    }
    describe_columns(delivery, shape);
    g_clear_pointer(&shape, varve_rows_free);
    g_autofree char *sql =
        vv_template_render("trino", SQL(engine, embedded_write), delivery->scope, delivery->error);
    return sql != NULL && vv_engine_run(delivery->embedded, sql, &delivery->read, delivery->error);
}

/* The written rows as one chunk, which saves two statements. NULL if they do not fit. */
static char *as_one_chunk(const Delivery *delivery) {
    if (delivery->read == 0 || delivery->read > FEW_ROWS) {
        return delivery->read == 0 ? g_strdup("[]") : NULL;
    }
    g_autoptr(VarveRows) rows = fetch_embedded(delivery, SQL(engine, embedded_read));
    g_autoptr(GString) chunk = g_string_new("");
    g_autoptr(GString) row = g_string_new("");
    Packer packer = {rows, chunk, row, 0};
    bool fits = rows != NULL && read_row(&packer, delivery->error) &&
                pack_chunk(&packer, delivery->error) && row->len == 0;
    vv_error_clear(delivery->error);
    return fits ? g_strdup(chunk->str) : NULL;
}

static VvOk run(const Delivery *delivery, VvStatement name, int64_t *affected) {
    return vv_trino_run_template(delivery->trino, name, delivery->scope, affected, delivery->error);
}

static VvOk expose(const Delivery *delivery, VvTrinoStage *stage) {
    const char *failure = delivery->trino->failure;
    stage->is_exposed = true;
    if (run(delivery, SQL(engine, expose_staged), NULL) ||
        (g_str_has_suffix(failure, "NOT_FOUND") &&
         run(delivery, SQL(engine, create_stage_schema), NULL) &&
         run(delivery, SQL(engine, expose_staged), NULL))) {
        return true;
    }
    if (failure[0] != '\0') {
        stage->is_exposed = false;
        vv_hint(delivery->error, "`stage_catalog` must name a Hive catalog that allows external "
                                 "tables, and Trino's nodes must see the `stage` folder");
    }
    return false;
}

static VvOk bring_staged(Delivery *delivery) {
    g_autoptr(VvTrinoStage) stage = vv_trino_stage_claim(delivery->trino, delivery->error);
    if (stage == NULL) {
        return false;
    }
    vv_trino_stage_describe(stage, delivery->scope);
    if (!write_files(delivery)) {
        return false;
    }
    g_autofree char *chunk = as_one_chunk(delivery);
    if (chunk != NULL) {
        return send_chunk(delivery, chunk);
    }
    return expose(delivery, stage) && run(delivery, SQL(engine, copy_staged), &delivery->stored);
}

VvOk vv_trino_bring(VvTrino *trino, const char *table, VvEngine *embedded, const char *query,
                    int64_t *count, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "table", table);
    vv_scope_sql(scope, "query", query);
    Delivery delivery = {.trino = trino, .embedded = embedded, .scope = scope, .error = error};
    if (!(trino->address->stage != NULL ? bring_staged(&delivery)
                                        : bring_inline(&delivery, query))) {
        return false;
    }
    /* Rows that went missing on the way would be taken for deleted. */
    if (delivery.stored != delivery.read) {
        vv_fail(error, VARVE_FAILURE, "Trino received %" PRId64 " rows of the %" PRId64 " sent",
                delivery.stored, delivery.read);
        return vv_hint(error, "check that each of Trino's nodes sees the `stage` folder");
    }
    if (count != NULL) {
        *count = delivery.stored;
    }
    vv_error_clear(error);
    return true;
}
