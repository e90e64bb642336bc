#include "base/rows.h"

#include <string.h>

typedef struct {
    char *name;
    VvType type;
} Column;

typedef struct {
    void *owner;
    GDestroyNotify release;
} Kept;

struct VarveRows {
    VvRowSource methods;
    void *source;
    GArray *columns; /* Column */
    GArray *cells;   /* VvCell, the current row */
    GArray *kept;    /* Kept */
    bool has_failed;
};

typedef struct {
    const VarveRows *rows;
    GArray *cells; /* VvCell, row after row */
    GStringChunk *texts;
    size_t count, position;
} Memory;

VarveRows *vv_rows_new(const VvRowSource *methods, void *source) {
    VarveRows *rows = g_new0(VarveRows, 1);
    rows->methods = *methods;
    rows->source = source;
    rows->columns = g_array_new(FALSE, TRUE, sizeof(Column));
    rows->cells = g_array_new(FALSE, TRUE, sizeof(VvCell));
    rows->kept = g_array_new(FALSE, TRUE, sizeof(Kept));
    return rows;
}

void vv_rows_add_column(VarveRows *rows, const char *name, VvType type) {
    Column column = {g_strdup(name), type};
    g_array_append_val(rows->columns, column);
    g_array_set_size(rows->cells, rows->columns->len);
}

void vv_rows_mark_json(VarveRows *rows, size_t column) {
    g_array_index(rows->columns, Column, column).type = (VvType){.kind = VARVE_JSON};
}

void vv_rows_keep(VarveRows *rows, void *owner, GDestroyNotify release) {
    Kept kept = {owner, release};
    g_array_append_val(rows->kept, kept);
}

void varve_rows_free(VarveRows *rows) {
    if (rows == NULL) {
        return;
    }
    if (rows->methods.free != NULL) {
        rows->methods.free(rows->source);
    }
    for (guint i = 0; i < rows->kept->len; i++) {
        Kept kept = g_array_index(rows->kept, Kept, i);
        kept.release(kept.owner);
    }
    for (guint i = 0; i < rows->columns->len; i++) {
        g_free(g_array_index(rows->columns, Column, i).name);
    }
    g_array_unref(rows->columns);
    g_array_unref(rows->cells);
    g_array_unref(rows->kept);
    g_free(rows);
}

size_t varve_rows_width(const VarveRows *rows) {
    return rows->columns->len;
}

const char *varve_rows_name(const VarveRows *rows, size_t column) {
    return column < rows->columns->len ? g_array_index(rows->columns, Column, column).name : NULL;
}

VvType vv_rows_full_type(const VarveRows *rows, size_t column) {
    return column < rows->columns->len ? g_array_index(rows->columns, Column, column).type
                                       : (VvType){.kind = VARVE_TEXT};
}

VarveType varve_rows_exact_type(const VarveRows *rows, size_t column) {
    return vv_rows_full_type(rows, column).kind;
}

VarveType varve_rows_type(const VarveRows *rows, size_t column) {
    const VarveType kind = varve_rows_exact_type(rows, column);
    return kind == VARVE_UUID ? VARVE_TEXT : kind;
}

bool varve_rows_next(VarveRows *rows, VarveError *error) {
    vv_error_clear(error);
    VvCell *cells = (VvCell *)(void *)rows->cells->data;
    if (rows->methods.next(rows->source, cells, error)) {
        return true;
    }
    rows->has_failed = rows->has_failed || error->status != VARVE_OK;
    for (guint i = 0; i < rows->cells->len; i++) {
        cells[i] = (VvCell){NULL, 0};
    }
    return false;
}

bool vv_rows_next(VarveRows *rows, VarveError *error) {
    return rows != NULL && varve_rows_next(rows, error);
}

bool vv_rows_ok(const VarveRows *rows) {
    return rows != NULL && !rows->has_failed;
}

bool vv_rows_have_chunks(const VarveRows *rows) {
    return rows->methods.next_chunk != NULL;
}

bool vv_rows_next_chunk(VarveRows *rows, VvChunk *chunk, VarveError *error) {
    vv_error_clear(error);
    const bool has_chunk = rows->methods.next_chunk(rows->source, chunk, error);
    rows->has_failed = rows->has_failed || error->status != VARVE_OK;
    return has_chunk;
}

void vv_rows_deny_chunks(VarveRows *rows) {
    rows->methods.next_chunk = NULL;
}

const char *varve_rows_text(const VarveRows *rows, size_t column, size_t *length) {
    VvCell cell = {NULL, 0};
    if (column < rows->cells->len) {
        cell = g_array_index(rows->cells, VvCell, column);
    }
    if (length != NULL) {
        *length = cell.length;
    }
    return cell.text;
}

int64_t vv_rows_int(const VarveRows *rows, size_t column) {
    const char *text = varve_rows_text(rows, column, NULL);
    return text == NULL ? 0 : g_ascii_strtoll(text, NULL, 10);
}

bool vv_rows_flag(const VarveRows *rows, size_t column) {
    return g_strcmp0(varve_rows_text(rows, column, NULL), "true") == 0;
}

VvTime vv_rows_time(const VarveRows *rows, size_t column) {
    size_t length = 0;
    const char *text = varve_rows_text(rows, column, &length);
    VvTime time = VV_NO_TIME;
    return text != NULL && vv_time_parse(text, length, NULL, &time) ? time : VV_NO_TIME;
}

static bool memory_next(void *source, VvCell *cells, VarveError *error G_GNUC_UNUSED) {
    Memory *memory = source;
    if (memory->position == memory->count) {
        return false;
    }
    size_t width = varve_rows_width(memory->rows);
    for (size_t i = 0; i < width; i++) {
        cells[i] = g_array_index(memory->cells, VvCell, memory->position * width + i);
    }
    memory->position++;
    return true;
}

static void memory_free(void *source) {
    Memory *memory = source;
    g_array_unref(memory->cells);
    g_string_chunk_free(memory->texts);
    g_free(memory);
}

static void memory_add(Memory *memory, const char *text, size_t length) {
    VvCell cell = {NULL, length};
    if (text != NULL) {
        cell.text = g_string_chunk_insert_len(memory->texts, text, (gssize)length);
    }
    g_array_append_val(memory->cells, cell);
}

VarveRows *vv_rows_in_memory(void) {
    static const VvRowSource methods = {.next = memory_next, .free = memory_free};
    Memory *memory = g_new0(Memory, 1);
    memory->cells = g_array_new(FALSE, FALSE, sizeof(VvCell));
    memory->texts = g_string_chunk_new(4096);
    VarveRows *rows = vv_rows_new(&methods, memory);
    memory->rows = rows;
    return rows;
}

void vv_rows_add(VarveRows *rows, const char *const *cells) {
    Memory *memory = rows->source;
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        memory_add(memory, cells[i], cells[i] == NULL ? 0 : strlen(cells[i]));
    }
    memory->count++;
}

static VarveRows *with_columns_of(const VarveRows *model) {
    VarveRows *rows = vv_rows_in_memory();
    for (size_t i = 0; i < varve_rows_width(model); i++) {
        vv_rows_add_column(rows, varve_rows_name(model, i), vv_rows_full_type(model, i));
    }
    return rows;
}

void vv_rows_copy_row(VarveRows **rows, const VarveRows *from) {
    *rows = *rows != NULL ? *rows : with_columns_of(from);
    Memory *memory = (*rows)->source;
    for (guint i = 0; i < from->cells->len; i++) {
        VvCell cell = g_array_index(from->cells, VvCell, i);
        memory_add(memory, cell.text, cell.length);
    }
    memory->count++;
}

VarveRows *vv_rows_detach(VarveRows *rows, VarveError *error) {
    g_autoptr(VarveRows) stream = rows;
    if (stream == NULL) {
        return NULL;
    }
    g_autoptr(VarveRows) copy = with_columns_of(stream);
    while (varve_rows_next(stream, error)) {
        vv_rows_copy_row(&copy, stream);
    }
    return vv_rows_ok(stream) ? g_steal_pointer(&copy) : NULL;
}
