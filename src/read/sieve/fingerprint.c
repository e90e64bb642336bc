/* What goes into a fingerprint. */

#define XXH_INLINE_ALL
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "read/sieve/fingerprint.h"

/* A row that refers to an erased key is kept out. */
static bool is_reference(const VvTable *table, const VvColumn *column) {
    for (guint i = 0; i < table->references->len; i++) {
        const GPtrArray *names = ((const VvReference *)table->references->pdata[i])->columns;
        for (guint j = 0; j < names->len; j++) {
            if (vv_table_column(table, names->pdata[j]) == column) {
                return true;
            }
        }
    }
    return false;
}

/* Whatever such a cell holds, the row is as good and its version the same. */
static bool has_no_say(const VvSlot *slot, const VvTable *table) {
    return slot->is_plain_text && !slot->is_required && !slot->is_key &&
           vv_table_on_change(table, slot->column) == VV_ON_IGNORE &&
           !is_reference(table, slot->column);
}

/* In the slots' order. A cell has a say if any slot that reads it has: it may be stored, and also
 * steer the load. */
static GArray *find_heeded(const VvLayout *layout, const VvPartLayout *part, const VvTable *table) {
    const size_t width = part->part->header.width;
    g_autoptr(GArray) heeded = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree bool *is_heeded = g_new0(bool, width + 1);
    for (size_t i = 0; i < layout->slot_count; i++) {
        const int field = part->fields[i];
        if ((size_t)field < width && !is_heeded[field] && !has_no_say(&layout->slots[i], table)) {
            is_heeded[field] = true;
            g_array_append_val(heeded, field);
        }
    }
    return heeded->len < width ? g_steal_pointer(&heeded) : NULL;
}

static void describe_slot(GString *terms, const VvSlot *slot, const VvTable *table) {
    vv_describe_text(terms, slot->name);
    vv_describe_text(terms, vv_type_text(slot->converter.type).text);
    vv_describe_text(terms, slot->column != NULL ? slot->column->format : NULL);
    g_string_append_printf(terms, "%d %d %d %d ", slot->kind, slot->is_key, slot->is_required,
                           slot->column != NULL ? (int)vv_table_on_change(table, slot->column)
                                                : -1);
    g_string_append_printf(terms, "%d %d %d %zu ", slot->trims, slot->converter.cuts_finer_times,
                           slot->converter.unifies_numbers, slot->null_count);
    for (size_t i = 0; i < slot->null_count; i++) {
        vv_describe_text(terms, slot->nulls[i].text);
    }
}

static void describe_part(GString *terms, const VvLayout *layout, const VvPartLayout *laid_out) {
    const VvPart *part = laid_out->part;
    part->format->as_bytes->describe(part->file, laid_out->fields, layout->slot_count, terms);
    g_string_append_printf(terms, "%d ", laid_out->shortfall != NULL);
    for (size_t i = 0; i < layout->slot_count; i++) {
        if (laid_out->fields[i] >= 0) {
            const VvField *field = vv_part_field(part, (size_t)laid_out->fields[i]);
            g_string_append_printf(terms, "%zu %d ", i, vv_field_is_native(field));
            vv_describe_text(terms, field->constant.text);
        }
    }
}

/* New rules for a zone can move a time that was written without an offset. */
static void describe_zone(GString *terms, const char *zone) {
    vv_describe_text(terms, zone);
    const char *folder = g_getenv("TZDIR") != NULL ? g_getenv("TZDIR") : "/usr/share/zoneinfo";
    g_autofree char *path = zone != NULL ? g_build_filename(folder, zone, NULL) : NULL;
    struct stat status;
    if (path != NULL && stat(path, &status) == 0) {
        g_string_append_printf(terms, "%" PRId64 " ", (int64_t)status.st_mtime);
    }
}

static void describe_settings(GString *terms, const VvLayout *layout) {
    const VvSettings *settings = layout->settings;
    vv_describe_text(terms, VARVE_VERSION);
    vv_describe_text(terms, layout->entity_text);
    describe_zone(terms, settings->time_zone);
    g_string_append_printf(terms, "%d %u ", settings->pads_short_rows,
                           settings->marker_values->len);
    for (guint i = 0; i < settings->marker_values->len; i++) {
        vv_describe_text(terms, settings->marker_values->pdata[i]);
    }
}

static int find_time_slot(const VvLayout *layout) {
    for (size_t i = 0; i < layout->slot_count; i++) {
        if (layout->slots[i].kind == VV_SLOT_STEERING &&
            g_str_equal(layout->slots[i].name, "_row_time")) {
            return (int)i;
        }
    }
    return -1;
}

VvFingerprinter *vv_fingerprinter_new(const VvLayout *layout, const VvPartLayout *part,
                                      const VvSieveTerms *given) {
    g_autoptr(GString) terms = g_string_new("");
    g_string_append_printf(terms, "%zu %" PRId64 " ", layout->slot_count, given->contract);
    vv_describe_text(terms, given->source);
    for (size_t i = 0; i < layout->slot_count; i++) {
        describe_slot(terms, &layout->slots[i], given->table);
    }
    describe_part(terms, layout, part);
    describe_settings(terms, layout);
    vv_inference_describe(layout->inference, terms);

    VvFingerprinter fingerprinter = {.seed =
                                         XXH3_64bits_withSeed(terms->str, terms->len, given->seed),
                                     .width = part->part->header.width,
                                     .heeded = find_heeded(layout, part, given->table),
                                     .time_slot = find_time_slot(layout),
                                     .stated_at = given->stated_at};
    G_STATIC_ASSERT(sizeof fingerprinter.secret == XXH3_SECRET_DEFAULT_SIZE);
    XXH3_generateSecret_fromSeed(fingerprinter.secret, fingerprinter.seed);
    return g_memdup2(&fingerprinter, sizeof fingerprinter);
}

void vv_fingerprinter_free(VvFingerprinter *fingerprinter) {
    g_clear_pointer(&fingerprinter->heeded, g_array_unref);
    g_free(fingerprinter);
}

static inline VvFingerprint hash(const VvFingerprinter *fingerprinter, VvSlice bytes) {
    XXH128_hash_t whole =
        XXH3_128bits_withSecretandSeed(bytes.text, bytes.length, fingerprinter->secret,
                                       sizeof fingerprinter->secret, fingerprinter->seed);
    return (VvFingerprint){{(uint32_t)whole.low64, (uint32_t)(whole.low64 >> 32),
                            MAX((uint32_t)whole.high64, VV_FINGERPRINT_UNKNOWN.words[2] + 1)}};
}

void vv_fingerprint_block(const VvFingerprinter *fingerprinter, const VvBlock *block,
                          VvFingerprint *fingerprints) {
    for (size_t i = 0; i < block->span_count; i++) {
        fingerprints[i] = hash(fingerprinter, vv_span_bytes(block, &block->spans[i]));
    }
}

/* Text holds no NUL, so one can end each cell, before a byte that tells its kind. */
static size_t append_cell(GString *scratch, size_t length, VvSlice cell, bool is_native) {
    const size_t end = length + cell.length + 2;
    if (scratch->len < end) {
        g_string_set_size(scratch, 2 * end);
    }
    if (cell.length > 0) {
        memcpy(scratch->str + length, cell.text, cell.length);
    }
    scratch->str[end - 2] = '\0';
    scratch->str[end - 1] = (char)((cell.text != NULL) + 2 * is_native);
    return end;
}

static VvFingerprint fingerprint_cells(const VvFingerprinter *fingerprinter, const VvRecord *record,
                                       GString *scratch) {
    size_t length = 0;
    for (guint i = 0; i < fingerprinter->heeded->len; i++) {
        const int field = g_array_index(fingerprinter->heeded, int, i);
        if (record->values != NULL) { /* whose bytes may hold anything */
            const size_t *bytes = &record->cells[field].length;
            length = append_cell(scratch, length, (VvSlice){(const char *)bytes, sizeof *bytes},
                                 !record->values[field].is_null);
        }
        length = append_cell(scratch, length, record->cells[field],
                             record->is_native != NULL && record->is_native[field]);
        if (record->as_json != NULL) {
            length = append_cell(scratch, length, record->as_json[field], false);
        }
    }
    VvFingerprint fingerprint = hash(fingerprinter, (VvSlice){scratch->str, length});
    fingerprint.words[0] = ~fingerprint.words[0]; /* apart from a record of these very bytes */
    return fingerprint;
}

static bool is_flawless(const VvRecord *record, size_t width) {
    for (size_t i = 0; record->faults != NULL && i < width; i++) {
        if (record->faults[i] != NULL) {
            return false;
        }
    }
    return record->damage == NULL && record->count == width;
}

VvFingerprint vv_fingerprint_record(const VvFingerprinter *fingerprinter, const VvRecord *record,
                                    GString *scratch) {
    return fingerprinter->heeded != NULL && is_flawless(record, fingerprinter->width)
               ? fingerprint_cells(fingerprinter, record, scratch)
               : hash(fingerprinter, record->bytes);
}

VvFingerprint vv_fingerprint_row(const VvFingerprinter *fingerprinter, const VvRecord *record,
                                 const VvValue *values, GString *scratch) {
    const int slot = fingerprinter->time_slot;
    return slot >= 0 && values[slot].integer >= fingerprinter->stated_at
               ? VV_FINGERPRINT_UNKNOWN
               : vv_fingerprint_record(fingerprinter, record, scratch);
}
