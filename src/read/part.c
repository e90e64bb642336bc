#include "read/part.h"

#include "read/formats/csv/csv.h"
#include "read/formats/json/json.h"
#include "read/formats/parquet/parquet.h"
#include "read/formats/spool/spool.h"
#include "read/formats/xlsx/xlsx.h"

/* In the order of probing. The last one takes whatever is left. */
static const VvFormat *const formats[] = {
    &vv_spool_format, &vv_xlsx_format, &vv_parquet_format, &vv_json_format, &vv_csv_format,
};

static const VvFormat *choose_format(const VvSource *source, VarveError *error) {
    char room[VV_PROBED_BYTES];
    VvSlice first_bytes;
    if (!vv_read_first_bytes(source, room, &first_bytes, error)) {
        return NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (formats[i]->probe(source, first_bytes)) {
            return formats[i];
        }
    }
    vv_refuse_binary(source, first_bytes, error);
    return NULL;
}

static void clear_field(void *field) {
    g_free(((VvField *)field)->name);
}

VvPart *vv_part_open(const VvSource *source, VvOptions options, GHashTable *known_names,
                     VarveError *error) {
    if (source->size == 0) {
        vv_fail(error, VARVE_REFUSED, "%s is empty: it has not even a header", source->name);
        vv_hint(error, "check the export; an extract without rows still needs its header line");
        return NULL;
    }
    const VvFormat *format = choose_format(source, error);
    if (format == NULL) {
        return NULL;
    }
    VvPart *part = g_new0(VvPart, 1);
    part->source = source;
    part->format = format;
    part->header.known_names = known_names;
    part->header.fields = g_array_new(FALSE, TRUE, sizeof(VvField));
    g_array_set_clear_func(part->header.fields, clear_field);
    part->file = format->open(source, options, &part->header, error);
    if (part->file == NULL || !vv_check_column_count(source, part->header.fields->len, error)) {
        vv_part_close(part);
        return NULL;
    }
    return part;
}

void vv_part_close(VvPart *part) {
    if (part->file != NULL) {
        part->format->close(part->file);
    }
    g_array_unref(part->header.fields);
    g_free(part);
}
