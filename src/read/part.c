#include "read/part.h"

#include "base/text.h"
#include "read/formats/columnar/columnar.h"
#include "read/formats/csv/csv.h"
#include "read/formats/json/debezium/debezium.h"
#include "read/formats/json/json.h"
#include "read/formats/spool/spool.h"
#include "read/formats/xlsx/xlsx.h"

/* In the order of probing. The last one takes whatever is left. */
static const VvFormat *const formats[] = {
    &vv_spool_format, &vv_xlsx_format, &vv_parquet_format, &vv_json_format, &vv_csv_format,
};

static const VvFormat *probe_format(const VvSource *source, VarveError *error) {
    char room[VV_PROBED_BYTES];
    VvSlice first_bytes;
    if (!vv_read_first_bytes(source, room, &first_bytes, error) ||
        (!source->is_query_result && !vv_check_not_markup(source, first_bytes, error))) {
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

static const VvFormat *choose_format(const VvSource *source, const VvFileLayout *reading,
                                     VarveError *error) {
    if (source->frame != NULL) {
        return &vv_frame_format;
    }
    if (reading->has_envelope && !source->is_query_result) {
        return &vv_debezium_format;
    }
    if (source->size == 0 && reading->header_rows > 0) {
        vv_fail(error, VARVE_REFUSED, "%s is empty: it has not even a header", source->name);
        vv_hint(error, "check the export; an extract without rows still needs its header line");
        return NULL;
    }
    return probe_format(source, error);
}

static void clear_field(void *field) {
    g_free(((VvField *)field)->name);
}

static bool has_field(const VvPart *part, const VvTable *table, const char *name) {
    const VvColumn *column = vv_table_column(table, name);
    for (guint i = 0; i < part->header.fields->len; i++) {
        const char *own = vv_part_field(part, i)->name;
        if (column != NULL ? vv_column_answers_to(column, own) : vv_name_equal(own, name)) {
            return true;
        }
    }
    return false;
}

static bool refuse_two_sources(const VvPart *part, const VvColumn *column, VarveError *error) {
    g_autofree char *name = vv_excerpt(column->name, -1);
    g_autofree char *path = vv_excerpt(column->from, -1);
    vv_fail(error, VARVE_REFUSED, "%s has both %s and %s, from which that column comes",
            part->source->name, name, path);
    return vv_hint(error, "keep its own %s under another name, with a column that has `from: %s`",
                   name, name);
}

/* Where nested values were flattened, a column's `from` is its name in the header. Those with plain
 * names go first, since they may free a name for the others. */
static VvOk name_by_paths(VvPart *part, const VvTable *table, bool are_dotted, VarveError *error) {
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        const bool is_due = column->from != NULL &&
                            (strchr(column->from, '.') != NULL) == are_dotted &&
                            !vv_column_answers_to(column, column->from);
        for (guint j = 0; is_due && j < part->header.fields->len; j++) {
            VvField *field = &g_array_index(part->header.fields, VvField, j);
            if (!vv_name_equal(field->name, column->from)) {
                continue;
            }
            if (!has_field(part, table, column->name)) {
                g_free(field->name);
                field->name = g_strdup(column->name);
            } else if (are_dotted) {
                return refuse_two_sources(part, column, error);
            }
        }
    }
    return true;
}

static bool is_known(const VvExpected *expected, const char *name) {
    g_autofree char *folded = vv_name_fold(name);
    return g_hash_table_contains(expected->known_names, folded);
}

/* Some writers keep such a column in the file too, which then has the say. A folder that dates the
 * delivery would start a version of every key each time, so the table has to ask for that. It has
 * to for any folder of events, which tells only where they were put. */
static void add_folder_columns(VvPart *part, const VvExpected *expected) {
    for (char **pair = part->source->columns; pair != NULL && pair[0] != NULL; pair += 2) {
        const bool only_dates =
            (g_strcmp0(pair[0], expected->dating_column) == 0 || expected->reading->has_envelope) &&
            !is_known(expected, pair[0]);
        if (!only_dates && !has_field(part, expected->table, pair[0])) {
            vv_header_add(&part->header, (VvSlice){pair[0], strlen(pair[0])})->constant =
                (VvSlice){pair[1][0] != '\0' ? pair[1] : NULL, strlen(pair[1])};
        }
    }
}

static VvOk read_header(VvPart *part, VvSource *source, const VvExpected *expected,
                        VarveError *error) {
    part->file = source->frame != NULL ? vv_frame_open(source, expected, &part->header, error)
                                       : part->format->open(source, expected, &part->header, error);
    if (part->file == NULL) {
        return false;
    }
    part->header.width = part->header.fields->len;
    if (!part->format->has_nested_values && (!name_by_paths(part, expected->table, false, error) ||
                                             !name_by_paths(part, expected->table, true, error))) {
        return false;
    }
    if (part->header.width > 0) {
        add_folder_columns(part, expected);
    }
    return vv_check_column_count(part->source, part->header.fields->len, error);
}

VvPart *vv_part_open(VvSource *source, const VvExpected *expected, VarveError *error) {
    const VvFormat *format = choose_format(source, expected->reading, error);
    if (format == NULL) {
        return NULL;
    }
    VvPart *part = g_new0(VvPart, 1);
    part->source = source;
    part->reading = expected->reading;
    part->format = format;
    part->header.fields = g_array_new(FALSE, TRUE, sizeof(VvField));
    part->header.oddities = vv_oddities_new();
    g_array_set_clear_func(part->header.fields, clear_field);
    if (!read_header(part, source, expected, error)) {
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
    g_free(part->header.rows_path);
    g_free(part->header.oddities);
    g_free(part);
}
