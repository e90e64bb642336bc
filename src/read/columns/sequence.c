#include "read/columns/sequence.h"

typedef enum { UNKNOWN, NUMBERS, TIMES } Kind;

static bool may_be(VvType type, VvSlice cell) {
    const VvConverter converter = {.type = type, .cuts_finer_times = true};
    VvClue clue;
    return vv_convert_written(&converter, &(VvSpelling){0}, cell, NULL, &(VvValue){0}, &clue) ==
               NULL ||
           clue.is_ambiguous;
}

static Kind kind_of(const VvSlot *slot, VvSlice cell) {
    if (vv_slice_strip(cell).text == NULL) {
        return UNKNOWN;
    }
    if (may_be(slot->type, cell)) {
        return NUMBERS;
    }
    return may_be((VvType){.kind = VARVE_TIMESTAMP}, cell) ? TIMES : UNKNOWN;
}

/* Looks through one batch. A fault is left for the reading to report. */
static Kind find_first(const VvSlot *slot, const VvPart *part, size_t field) {
    if (field >= part->header.width) {
        return kind_of(slot, vv_part_field(part, field)->constant);
    }
    g_autofree VvSlice *cells = g_new0(VvSlice, part->header.width);
    void *pass = part->format->pass_new(part->file);
    void *batch = part->format->batch_new(part->file);
    VarveError ignored;
    VvBatchSize size = {0};
    Kind kind = UNKNOWN;
    bool is_sound = part->format->take(pass, batch, &size, &ignored);
    for (size_t i = 0; is_sound && kind == UNKNOWN && i < size.records; i++) {
        VvRecord record = {.cells = cells};
        is_sound = part->format->next(batch, &record, &ignored);
        if (is_sound && field < record.count) {
            kind = kind_of(slot, vv_slot_clean(slot, part, cells[field]));
        }
    }
    part->format->batch_free(batch);
    part->format->pass_free(pass);
    return kind;
}

bool vv_sequence_holds_times(const VvLayout *layout, const VvSlot *slot) {
    const VvColumn *column = slot->column;
    if (column == NULL || column->type.kind != VARVE_TEXT) {
        return column != NULL && vv_is_time(column->type.kind);
    }
    if (column->format != NULL) {
        return vv_format_suits(column->format, VARVE_TIMESTAMP);
    }
    Kind kind = UNKNOWN;
    for (size_t i = 0; kind == UNKNOWN && i < layout->part_count; i++) {
        const int field = layout->parts[i].fields[slot - layout->slots];
        kind = field >= 0 ? find_first(slot, layout->parts[i].part, (size_t)field) : UNKNOWN;
    }
    return kind == TIMES;
}
