/* What goes into a fingerprint. */

#define XXH_INLINE_ALL
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "read/sieve/pass.h"

/* Whatever such a cell holds, the row is as good and its version the same. */
static bool has_no_say(const VvSlot *slot, const VvTable *table) {
    return slot->is_plain_text && !slot->is_required &&
           vv_table_on_change(table, slot->column) == VV_ON_IGNORE;
}

/* A cell has a say if any slot that reads it has: it may be stored, and also steer the load. */
static bool *find_left_out(const VvLayout *layout, const VvPartLayout *part, const VvTable *table) {
    const VvHeader *header = &part->part->header;
    g_autofree bool *is_left_out = g_new(bool, header->fields->len);
    memset(is_left_out, true, header->fields->len);
    for (size_t i = 0; i < layout->slot_count; i++) {
        if (part->fields[i] >= 0 && !has_no_say(&layout->slots[i], table)) {
            is_left_out[part->fields[i]] = false;
        }
    }
    return memchr(is_left_out, true, header->width) != NULL ? g_steal_pointer(&is_left_out) : NULL;
}

static void describe_text(GString *terms, const char *text) {
    g_string_append_printf(terms, "%zd:%s ", text != NULL ? (ssize_t)strlen(text) : -1,
                           text != NULL ? text : "");
}

static void describe_slot(GString *terms, const VvSlot *slot, const VvTable *table, int field) {
    describe_text(terms, slot->name);
    describe_text(terms, vv_type_text(slot->converter.type).text);
    describe_text(terms, slot->column != NULL ? slot->column->format : NULL);
    g_string_append_printf(
        terms, "%d %d %d %d %d ", field, slot->kind, slot->is_key, slot->is_required,
        slot->column != NULL ? (int)vv_table_on_change(table, slot->column) : -1);
    g_string_append_printf(terms, "%d %d %d %zu ", slot->trims, slot->converter.cuts_finer_times,
                           slot->converter.unifies_numbers, slot->null_count);
    for (size_t i = 0; i < slot->null_count; i++) {
        describe_text(terms, slot->nulls[i].text);
    }
}

static void describe_file(GString *terms, const VvPart *part) {
    const VvCsvFile *file = part->file;
    const VvCsvDialect *dialect = &file->body.dialect;
    g_string_append_printf(terms, "%d %d %d %d %zu %zu ", dialect->separator, dialect->quote,
                           dialect->escape, dialect->trims, file->width, file->padding);
    for (guint i = 0; dialect->widths != NULL && i < dialect->widths->len; i++) {
        g_string_append_printf(terms, "%zu,", g_array_index(dialect->widths, size_t, i));
    }
    for (size_t i = part->header.width; i < part->header.fields->len; i++) {
        describe_text(terms, vv_part_field(part, i)->constant.text);
    }
}

/* New rules for a zone can move a time that was written without an offset. */
static void describe_zone(GString *terms, const char *zone) {
    describe_text(terms, zone);
    const char *folder = g_getenv("TZDIR") != NULL ? g_getenv("TZDIR") : "/usr/share/zoneinfo";
    g_autofree char *path = zone != NULL ? g_build_filename(folder, zone, NULL) : NULL;
    struct stat status;
    if (path != NULL && stat(path, &status) == 0) {
        g_string_append_printf(terms, "%" PRId64 " ", (int64_t)status.st_mtime);
    }
}

static void describe_settings(GString *terms, const VvLayout *layout) {
    const VvSettings *settings = layout->settings;
    describe_text(terms, VARVE_VERSION);
    describe_text(terms, layout->entity_text);
    describe_zone(terms, settings->time_zone);
    g_string_append_printf(terms, "%d %u ", settings->pads_short_rows,
                           settings->marker_values->len);
    for (guint i = 0; i < settings->marker_values->len; i++) {
        describe_text(terms, settings->marker_values->pdata[i]);
    }
}

VvFingerprinter *vv_fingerprinter_new(const VvLayout *layout, const VvPartLayout *part,
                                      const VvTable *table, uint64_t seed) {
    const VvCsvFile *file = part->part->file;
    g_autoptr(GString) terms = g_string_new("");
    describe_file(terms, part->part);
    g_string_append_printf(terms, "%zu ", layout->slot_count);
    for (size_t i = 0; i < layout->slot_count; i++) {
        describe_slot(terms, &layout->slots[i], table, part->fields[i]);
    }
    describe_settings(terms, layout);
    vv_inference_describe(layout->inference, terms);

    VvFingerprinter fingerprinter = {XXH3_64bits_withSeed(terms->str, terms->len, seed),
                                     file->width, find_left_out(layout, part, table)};
    return g_memdup2(&fingerprinter, sizeof fingerprinter);
}

void vv_fingerprinter_free(VvFingerprinter *fingerprinter) {
    g_free(fingerprinter->is_left_out);
    g_free(fingerprinter);
}

static inline VvFingerprint hash(const char *bytes, size_t length, uint64_t seed) {
    XXH128_hash_t whole = XXH3_128bits_withSeed(bytes, length, seed);
    return (VvFingerprint){{(uint32_t)whole.low64, (uint32_t)(whole.low64 >> 32),
                            MAX((uint32_t)whole.high64, VV_FINGERPRINT_UNKNOWN.words[2] + 1)}};
}

VvFingerprint vv_fingerprint_bytes(const VvFingerprinter *fingerprinter, VvSlice raw) {
    return hash(raw.text, raw.length, fingerprinter->seed);
}

/* Text holds no NUL, so one can end each cell. It also keeps these fingerprints apart from raw
 * ones. */
static VvFingerprint fingerprint_cells(const VvFingerprinter *fingerprinter, const VvRecord *record,
                                       GString *scratch) {
    if (scratch->len <= record->raw.length) {
        g_string_set_size(scratch, record->raw.length + 1);
    }
    char *next = scratch->str;
    for (size_t i = 0; i < fingerprinter->width; i++) {
        VvSlice cell = record->cells[i];
        if (!fingerprinter->is_left_out[i] && cell.text != NULL) {
            memcpy(next, cell.text, cell.length);
            next += cell.length;
        }
        *next++ = '\0';
    }
    return hash(scratch->str, (size_t)(next - scratch->str), fingerprinter->seed);
}

VvFingerprint vv_fingerprint_record(const VvFingerprinter *fingerprinter, const VvRecord *record,
                                    GString *scratch) {
    bool by_cells = fingerprinter->is_left_out != NULL && record->damage == NULL &&
                    record->count == fingerprinter->width;
    return by_cells ? fingerprint_cells(fingerprinter, record, scratch)
                    : vv_fingerprint_bytes(fingerprinter, record->raw);
}
