#include "read/read.h"

#include "base/text.h"
#include "read/part.h"
#include "read/scan.h"

struct VvInput {
    VvEngine *engine;
    GPtrArray *files, *parts;
    VvFileLayout *reading;
    VvTable *table; /* as it was given */
    GPtrArray *unchanged;
    VvExpected expected;
    VvDigestText digest_text; /* of the files that it was opened with */

    /* NULL until it is bound. */
    VvBinding binding; /* less its sets of columns */
    GPtrArray *matches;
    VvLayout *layout;
    VvRelation *relation;
};

static void add_names(GHashTable *names, const GPtrArray *more) {
    for (guint i = 0; i < more->len; i++) {
        g_hash_table_add(names, vv_name_fold(more->pdata[i]));
    }
}

static GHashTable *names_of(const VvTable *table) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_names(names, table->key);
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        g_hash_table_add(names, vv_name_fold(column->name));
        if (column->from != NULL) {
            g_hash_table_add(names, vv_name_fold(column->from));
        }
        add_names(names, column->aliases);
        add_names(names, column->contract_names);
    }
    return names;
}

static void note_title_rows(const VvPart *part, VvMonitor *monitor) {
    size_t count = part->header.title_rows;
    if (count > 0) {
        vv_notify(monitor, VARVE_NOTE, NULL,
                  "%s: skipped %zu title row%s above the header on line %" G_GINT64_FORMAT,
                  part->source->name, count, count == 1 ? "" : "s", part->header.line);
    }
}

/* An archive may well hold a read-me or another table too. Returns false. */
static bool hint_at_members(const VvInput *input, VarveError *error) {
    for (guint i = 0; error->status == VARVE_REFUSED && i < input->files->len; i++) {
        const VvFile *file = input->files->pdata[i];
        const GPtrArray *sources = file->sources;
        if (file->listed.folders > 0 && input->files->len > 1 &&
            !vv_table_is_shaped(input->table)) {
            return vv_hint(error,
                           "%s\nif some files of the folder are no part of the delivery, name the "
                           "others with a pattern",
                           error->hint);
        }
        if (sources->len > 0 && ((const VvSource *)sources->pdata[0])->is_unchosen_member) {
            return vv_hint(error,
                           "if some members of the archive are no part of the delivery, pick "
                           "the others with `member` (--member '*.csv')\n%s",
                           error->hint);
        }
    }
    return false;
}

static VvOk open_part(VvInput *input, VvFile *file, VvSource *source, VarveError *error) {
    VvPart *part = vv_part_open(source, &input->expected, error);
    if (part == NULL) {
        return false;
    }
    g_ptr_array_add(input->parts, part);
    if (source->frame != NULL) {
        file->bytes = file->text = source->frame_digest;
    }
    note_title_rows(part, vv_engine_monitor(input->engine));
    const char *path = part->header.rows_path;
    GPtrArray *known_rows = input->expected.known_rows;
    if (path != NULL && !g_ptr_array_find_with_equal_func(known_rows, path, g_str_equal, NULL)) {
        g_ptr_array_add(known_rows, g_strdup(path)); /* for the parts that follow */
    }
    return true;
}

static VvOk open_parts(VvInput *input, VarveError *error) {
    for (guint i = 0; i < input->files->len; i++) {
        VvFile *file = input->files->pdata[i];
        if (file->problem != NULL) {
            *error = *file->problem;
            return false;
        }
        for (guint j = 0; j < file->sources->len; j++) {
            if (!open_part(input, file, file->sources->pdata[j], error)) {
                return hint_at_members(input, error);
            }
        }
    }
    return true;
}

VvInput *vv_input_open_files(VvEngine *engine, GPtrArray *files, const VvForeknowledge *known,
                             VarveError *error) {
    g_autoptr(VvInput) input = g_new0(VvInput, 1);
    input->engine = engine;
    input->files = g_ptr_array_ref(files);
    input->parts = g_ptr_array_new_with_free_func((GDestroyNotify)vv_part_close);
    input->reading = vv_file_layout_new(known->read, error);
    input->table = vv_table_copy(known->table);
    input->unchanged =
        known->unchanged != NULL ? vv_strings_copy(known->unchanged) : vv_strings_new();
    input->expected = (VvExpected){
        .unchanged = input->unchanged,
        .reading = input->reading,
        .table = input->table,
        .known_names = names_of(input->table),
        .known_rows =
            known->known_rows != NULL ? vv_strings_copy(known->known_rows) : vv_strings_new(),
        .dating_column = known->dating_column,
        .rows_load = known->rows_load,
    };
    return input->reading != NULL && open_parts(input, error) &&
                   vv_files_digest(files, &input->digest_text, error)
               ? g_steal_pointer(&input)
               : NULL;
}

/* Takes `list`, which is NULL after a failure. */
static VvInput *open_listed(VvEngine *engine, GPtrArray *list, const VvForeknowledge *known,
                            VarveError *error) {
    g_autoptr(GPtrArray) listed = list;
    g_autoptr(GPtrArray) files =
        listed != NULL ? vv_files_open(listed, known->read, vv_engine_monitor(engine), error)
                       : NULL;
    return files != NULL ? vv_input_open_files(engine, files, known, error) : NULL;
}

VvInput *vv_input_open(VvEngine *engine, const char *const *paths, const VvForeknowledge *known,
                       VarveError *error) {
    return open_listed(engine, vv_files_list(paths, vv_engine_monitor(engine), error), known,
                       error);
}

VvInput *vv_input_open_frame(VvEngine *engine, struct ArrowArrayStream *frame,
                             const VvForeknowledge *known, VarveError *error) {
    return open_listed(engine, vv_files_list_frame(frame), known, error);
}

VvInput *vv_input_open_extract(VvEngine *engine, const VvExtract *extract,
                               const VvForeknowledge *known, VarveError *error) {
    g_autoptr(GPtrArray) files = vv_files_new();
    return vv_extract_add_to(extract, files, vv_engine_monitor(engine), error)
               ? vv_input_open_files(engine, files, known, error)
               : NULL;
}

static void unbind(VvInput *input) {
    g_clear_pointer(&input->relation, vv_relation_free);
    g_clear_pointer(&input->layout, vv_layout_free);
    g_clear_pointer(&input->matches, g_ptr_array_unref);
}

void vv_input_close(VvInput *input) {
    if (input == NULL) {
        return;
    }
    unbind(input);
    g_ptr_array_unref(input->parts);
    g_ptr_array_unref(input->files);
    g_hash_table_unref(input->expected.known_names);
    g_ptr_array_unref(input->expected.known_rows);
    g_ptr_array_unref(input->unchanged);
    vv_table_free(input->table);
    g_clear_pointer(&input->reading, vv_file_layout_free);
    g_free(input);
}

size_t vv_input_part_count(const VvInput *input) {
    return input->parts->len;
}

const VvPart *vv_input_part(const VvInput *input, size_t part) {
    return input->parts->pdata[part];
}

const char *vv_input_digest(const VvInput *input) {
    return input->digest_text.text;
}

bool vv_input_ends_with_line_end(const VvInput *input) {
    for (guint i = 0; i < input->parts->len; i++) {
        if (((const VvPart *)input->parts->pdata[i])->header.lacks_line_end) {
            return false;
        }
    }
    return true;
}

static VvOk lay_out(VvInput *input, VarveError *error) {
    input->layout = vv_layout_new(input->parts, input->matches, &input->binding,
                                  vv_engine_monitor(input->engine), error);
    if (input->layout == NULL) {
        return false;
    }
    input->relation = vv_relation_new(input->engine, &vv_delivery_rows, input->layout, error);
    return input->relation != NULL;
}

VvOk vv_input_bind(VvInput *input, const VvBinding *binding, VarveError *error) {
    unbind(input);
    input->matches =
        vv_headers_match(input->parts, binding, vv_engine_monitor(input->engine), error);
    input->binding = *binding;
    input->binding.unexpected = input->binding.later = NULL;
    input->binding.context = NULL;
    return (input->matches != NULL || hint_at_members(input, error)) && lay_out(input, error);
}

VvLayout *vv_input_layout(const VvInput *input) {
    return input->layout;
}

VvOk vv_input_refill(VvInput *input, const VvExtract *extract, VarveError *error) {
    g_clear_pointer(&input->relation, vv_relation_free);
    g_clear_pointer(&input->layout, vv_layout_free);
    g_ptr_array_set_size(input->parts, 0);
    g_ptr_array_set_size(input->files, 0);
    return vv_extract_add_to(extract, input->files, vv_engine_monitor(input->engine), error) &&
           open_parts(input, error) && lay_out(input, error);
}

bool vv_input_names(const VvInput *input, const VvTable *table, const VvColumn *column) {
    for (guint i = 0; i < input->parts->len; i++) {
        const VvPart *part = input->parts->pdata[i];
        for (guint j = 0; j < part->header.fields->len; j++) {
            if (vv_table_column(table, vv_part_field(part, j)->name) == column) {
                return true;
            }
        }
    }
    return false;
}

bool vv_input_has_column(const VvInput *input, const VvColumn *column) {
    return vv_matches_have(input->matches, column);
}

const char *vv_input_relation(const VvInput *input) {
    return vv_relation_sql(input->relation);
}

VvOk vv_input_check(VvInput *input, VarveError *error) {
    for (guint i = 0; i < input->parts->len; i++) {
        const VvPart *part = input->parts->pdata[i];
        if (!vv_source_check_unchanged(part->source, error)) {
            return false;
        }
        vv_oddities_report(part);
    }
    return input->relation == NULL || vv_relation_check(input->relation, error);
}

bool vv_input_hint_at_bad_rows(const VvInput *input, const char *remedy, VarveError *error) {
    g_autofree char *hint = vv_layout_advise(input->layout, remedy);
    return vv_hint(error, "%s", hint);
}
