#include "read/read.h"

#include "base/text.h"
#include "read/part.h"
#include "read/scan.h"

struct VvInput {
    VvEngine *engine;
    GPtrArray *files, *parts;
    GHashTable *known_names;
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
    if (table == NULL) {
        return names;
    }
    add_names(names, table->key);
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        g_hash_table_add(names, vv_name_fold(column->name));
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

static VvOk open_parts(VvInput *input, VvOptions options, VarveError *error) {
    for (guint i = 0; i < input->files->len; i++) {
        const VvFile *file = input->files->pdata[i];
        if (file->problem != NULL) {
            *error = *file->problem;
            return false;
        }
        VvPart *part = vv_part_open(file->source, options, input->known_names, error);
        if (part == NULL) {
            return false;
        }
        g_ptr_array_add(input->parts, part);
        note_title_rows(part, vv_engine_monitor(input->engine));
    }
    return true;
}

VvInput *vv_input_open_files(VvEngine *engine, const VvTable *table, GPtrArray *files,
                             VvOptions options, VarveError *error) {
    g_autoptr(VvInput) input = g_new0(VvInput, 1);
    input->engine = engine;
    input->known_names = names_of(table);
    input->files = g_ptr_array_ref(files);
    input->parts = g_ptr_array_new_with_free_func((GDestroyNotify)vv_part_close);
    return open_parts(input, options, error) && vv_files_digest(files, &input->digest_text, error)
               ? g_steal_pointer(&input)
               : NULL;
}

VvInput *vv_input_open(VvEngine *engine, const char *const *paths, VvOptions options,
                       VarveError *error) {
    return vv_input_open_for(engine, NULL, paths, options, error);
}

VvInput *vv_input_open_for(VvEngine *engine, const VvTable *table, const char *const *paths,
                           VvOptions options, VarveError *error) {
    g_autoptr(GPtrArray) files = vv_files_open(paths, options, vv_engine_monitor(engine), error);
    return files != NULL ? vv_input_open_files(engine, table, files, options, error) : NULL;
}

VvInput *vv_input_open_extract(VvEngine *engine, const VvExtract *extract, VarveError *error) {
    g_autoptr(GPtrArray) files = vv_files_new();
    return vv_extract_add_to(extract, files, vv_engine_monitor(engine), error)
               ? vv_input_open_files(engine, NULL, files, NULL, error)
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
    g_hash_table_unref(input->known_names);
    g_free(input);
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
    return input->matches != NULL && lay_out(input, error);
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
           open_parts(input, NULL, error) && lay_out(input, error);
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
    for (guint i = 0; i < input->files->len; i++) {
        if (!vv_source_check_unchanged(((const VvFile *)input->files->pdata[i])->source, error)) {
            return false;
        }
    }
    return input->relation == NULL || vv_relation_check(input->relation, error);
}
