#include "read/formats/columnar/records.h"

#include <inttypes.h>

#include "read/formats/json/json.h"

typedef struct {
    size_t width;
    const VvCellKind *kinds;
    bool is_frame;
    VvBlock own;
    const VvBlock *block; /* that one, or one that it was given */
    size_t next_span;
    /* By field, for the record. */
    const char **faults;
    VvSlice *as_json;
    bool *is_native;
    VvValue *values;
    GStringChunk *arena;
    GString *buffer;
} Batch;

/* A cell is one byte and its text. That is its length, or one of these. */
enum { LENGTH_FOLLOWS = 254, IS_NULL };

static char *put_cell(char *next, VvCell cell) {
    *next++ = (char)(cell.text != NULL ? MIN(cell.length, LENGTH_FOLLOWS) : IS_NULL);
    if (cell.length >= LENGTH_FOLLOWS) {
        next = mempcpy(next, &(uint32_t){(uint32_t)cell.length}, sizeof(uint32_t));
    }
    return cell.text != NULL ? mempcpy(next, cell.text, cell.length) : next;
}

static void take_cells(VvSlice record, size_t width, VvSlice *cells) {
    const char *next = record.text;
    for (size_t i = 0; i < width; i++) {
        const unsigned char first = (unsigned char)*next++;
        uint32_t length = first;
        if (first == LENGTH_FOLLOWS) {
            memcpy(&length, next, sizeof length);
            next += sizeof length;
        }
        cells[i] = first != IS_NULL ? (VvSlice){next, length} : (VvSlice){0};
        next += cells[i].length;
    }
}

VvOk vv_columnar_pack(const VvColumnarFile *file, const VvCell *cells, int64_t line, VvBlock *block,
                      VarveError *error) {
    const size_t width = file->kinds->len;
    size_t bytes = width;
    size_t long_cells = 0;
    for (size_t i = 0; i < width; i++) {
        bytes += cells[i].length;
        long_cells += cells[i].length >= LENGTH_FOLLOWS;
    }
    if (bytes - 1 > VV_MAX_RECORD_BYTES) {
        vv_fail(error, VARVE_REFUSED,
                "%s, line %" PRId64 ": the record is beyond the limit of 64 MiB",
                file->source->name, line);
        return vv_hint(error, "export the rows without their largest values");
    }
    bytes += long_cells * sizeof(uint32_t);
    char *next = vv_block_add(block, (VvRecordSpan){.length = (uint32_t)bytes, .line = line});
    for (size_t i = 0; i < width; i++) {
        next = put_cell(next, cells[i]);
    }
    return true;
}

void *vv_columnar_batch_new(void *file) {
    const GArray *kinds = ((const VvColumnarFile *)file)->kinds;
    Batch *batch = g_new0(Batch, 1);
    batch->width = kinds->len;
    batch->kinds = &g_array_index(kinds, VvCellKind, 0);
    batch->is_frame = ((const VvColumnarFile *)file)->source->frame != NULL;
    batch->faults = g_new0(const char *, batch->width);
    batch->as_json = g_new(VvSlice, batch->width);
    batch->is_native = g_new0(bool, batch->width);
    batch->values = g_new0(VvValue, batch->width);
    batch->arena = g_string_chunk_new(VV_COLUMNAR_BLOCK_BYTES / 4);
    batch->buffer = g_string_new("");
    return batch;
}

void vv_columnar_batch_free(void *data) {
    Batch *batch = data;
    vv_block_clear(&batch->own);
    g_free((void *)batch->faults);
    g_free(batch->as_json);
    g_free(batch->is_native);
    g_free(batch->values);
    g_string_chunk_free(batch->arena);
    g_string_free(batch->buffer, TRUE);
    g_free(batch);
}

VvBlock *vv_columnar_block(void *batch) {
    return &((Batch *)batch)->own;
}

void vv_columnar_give(void *data, const VvBlock *block) {
    Batch *batch = data;
    g_string_chunk_clear(batch->arena);
    batch->block = block;
    batch->next_span = 0;
}

static VvSlice keep(Batch *batch, VvSlice text) {
    return (VvSlice){g_string_chunk_insert_len(batch->arena, text.text, (gssize)text.length),
                     text.length};
}

/* The cells of the last record, with commas between them. */
static VvSlice spell_raw(void *data) {
    Batch *batch = data;
    g_autofree VvSlice *cells = g_new(VvSlice, batch->width);
    take_cells(vv_span_bytes(batch->block, &batch->block->spans[batch->next_span - 1]),
               batch->width, cells);
    g_autoptr(GString) raw = g_string_new("");
    for (size_t i = 0; i < batch->width; i++) {
        const VvPacking *packing = &batch->kinds[i].packing;
        const VvSlice text = cells[i].text != NULL && vv_is_packed(packing)
                                 ? vv_packed_text(packing, cells[i], batch->buffer)
                                 : cells[i];
        g_string_append_len(g_string_append(raw, i > 0 ? "," : ""), text.text, (gssize)text.length);
    }
    g_autofree char *valid = g_utf8_make_valid(raw->str, (gssize)raw->len);
    return keep(batch, (VvSlice){valid, strlen(valid)});
}

static void unpack(Batch *batch, size_t field, const struct VvConverter *converter, VvSlice *cell) {
    const VvPacking *packing = &batch->kinds[field].packing;
    if (converter == NULL || !vv_packed_value(packing, *cell, converter, &batch->values[field])) {
        batch->values[field].is_null = true;
        *cell = batch->as_json[field] = keep(batch, vv_packed_text(packing, *cell, batch->buffer));
    }
}

static void follow_within(Batch *batch, size_t field, VvSlice *cell) {
    const VvJsonCell found = vv_json_cell_at(*cell, batch->kinds[field].rest, batch->arena);
    *cell = found.text;
    batch->as_json[field] = found.as_json;
    batch->is_native[field] = found.is_number;
    batch->faults[field] = found.fault;
}

/* DuckDB has checked the text of a file, but not that of a frame. */
static const char *find_fault(const Batch *batch, VvSlice text) {
    if (memchr(text.text, '\0', text.length) != NULL) {
        return "has a NUL character, which text cannot hold";
    }
    return batch->is_frame && vv_utf8_valid_length(text.text, text.length) < text.length
               ? "is not valid UTF-8"
               : NULL;
}

VvOk vv_columnar_next(void *data, VvRecord *record, G_GNUC_UNUSED VarveError *error) {
    Batch *batch = data;
    const struct VvConverter *const *converters = record->converters;
    const VvRecordSpan *span = &batch->block->spans[batch->next_span++];
    *record = (VvRecord){.cells = record->cells,
                         .converters = converters,
                         .values = batch->is_frame ? batch->values : NULL,
                         .is_native = batch->is_native,
                         .as_json = batch->as_json,
                         .faults = batch->faults,
                         .count = batch->width,
                         .line = span->line,
                         .speller = {spell_raw, batch},
                         .bytes = vv_span_bytes(batch->block, span)};
    take_cells(record->bytes, batch->width, record->cells);
    for (size_t i = 0; i < batch->width; i++) {
        VvSlice *cell = &record->cells[i];
        batch->as_json[i] = *cell;
        batch->faults[i] = NULL;
        batch->values[i].is_null = true;
        if (cell->text == NULL) {
            continue;
        }
        if (vv_is_packed(&batch->kinds[i].packing)) {
            unpack(batch, i, converters != NULL ? converters[i] : NULL, cell);
        } else if ((batch->faults[i] = find_fault(batch, *cell)) == NULL &&
                   batch->kinds[i].rest != NULL) {
            follow_within(batch, i, cell);
        }
    }
    return true;
}

void vv_columnar_describe(const void *file, const int *fields, size_t count, GString *terms) {
    const GArray *kinds = ((const VvColumnarFile *)file)->kinds;
    g_string_append_printf(terms, "columnar %u ", kinds->len);
    for (size_t i = 0; i < count; i++) {
        const VvCellKind kind = (guint)fields[i] < kinds->len
                                    ? g_array_index(kinds, VvCellKind, fields[i])
                                    : (VvCellKind){0};
        g_string_append_printf(terms, "%d ", fields[i]);
        vv_describe_text(terms, kind.rest);
        if (vv_is_packed(&kind.packing)) {
            g_string_append_printf(terms, "%s %d %d ", vv_type_text(kind.packing.type).text,
                                   kind.packing.is_instant, kind.packing.counts_nanoseconds);
        }
    }
}
