#include "read/input.h"

#include "base/text.h"
#include "read/encoding.h"
#include "read/headers.h"
#include "read/relation.h"
#include "read/skim.h"
#include "read/unpack.h"

struct VvInput {
    VvEngine *engine;
    GPtrArray *sources, *parts;
    GHashTable *known_names;
    VvDigest *digest;
    VvDigestText digest_text; /* of the sources that it was opened with */

    /* NULL until it is bound. */
    VvBinding binding; /* less its sets of columns */
    GPtrArray *matches;
    VvLayout *layout;
    VvRelation *relation;
};

const char *const *vv_input_flags(void) {
    static const char *const flags[] = {"encoding", "separator", "sheet",
                                        "quote",    "skip-rows", NULL};
    return flags;
}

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

static VvInput *new_input(VvEngine *engine, const VvTable *table) {
    VvInput *input = g_new0(VvInput, 1);
    input->engine = engine;
    input->known_names = names_of(table);
    input->digest = vv_digest_new();
    input->sources = g_ptr_array_new_with_free_func((GDestroyNotify)vv_source_close);
    input->parts = g_ptr_array_new_with_free_func((GDestroyNotify)vv_part_close);
    return input;
}

/* The digest is of the text in UTF-8. Most files are that already, and one pass does for them. */
static bool digest_as_utf8(VvInput *input, VvSource *source, VvOptions options, VarveError *error) {
    g_autoptr(VvDigest) before = vv_digest_copy(input->digest);
    if (!vv_source_unpack(source, source->monitor, error) ||
        !vv_source_skim(source, input->digest, error) ||
        !vv_source_decode(source, options, source->monitor, error)) {
        return false;
    }
    if (source->is_skimmed) {
        return true;
    }
    vv_digest_free(input->digest);
    input->digest = g_steal_pointer(&before);
    return vv_source_skim(source, input->digest, error);
}

/* Takes `source`, which is NULL if it could not be opened. */
static bool add_part(VvInput *input, VvSource *source, VvOptions options, VarveError *error) {
    VvMonitor *monitor = vv_engine_monitor(input->engine);
    if (source == NULL) {
        return false;
    }
    g_ptr_array_add(input->sources, source);
    source->monitor = monitor;
    gint64 started = g_get_monotonic_time();
    if (source->is_query_result ? !vv_source_skim(source, input->digest, error)
                                : !digest_as_utf8(input, source, options, error)) {
        return false;
    }
    VvPart *part = vv_part_open(source, options, input->known_names, error);
    if (part == NULL) {
        return false;
    }
    g_ptr_array_add(input->parts, part);
    note_title_rows(part, monitor);
    vv_trace(monitor, started, "opening the input", NULL);
    return true;
}

VvInput *vv_input_open(VvEngine *engine, const char *const *paths, VvOptions options,
                       VarveError *error) {
    return vv_input_open_for(engine, NULL, paths, options, error);
}

VvInput *vv_input_open_for(VvEngine *engine, const VvTable *table, const char *const *paths,
                           VvOptions options, VarveError *error) {
    if (paths == NULL || paths[0] == NULL) {
        vv_fail(error, VARVE_USAGE, "there is no file to read");
        vv_hint(error, "name a file, or - for standard input");
        return NULL;
    }
    g_autoptr(VvInput) input = new_input(engine, table);
    for (; *paths != NULL; paths++) {
        VvSource *source = vv_source_open(*paths, vv_engine_monitor(engine), error);
        if (!add_part(input, source, options, error)) {
            return NULL;
        }
    }
    input->digest_text = vv_digest_text(input->digest);
    return g_steal_pointer(&input);
}

VvInput *vv_input_open_extract(VvEngine *engine, const VvExtract *extract, VarveError *error) {
    g_autoptr(VvInput) input = new_input(engine, NULL);
    if (!add_part(input, vv_extract_source(extract, error), NULL, error)) {
        return NULL;
    }
    input->digest_text = vv_digest_text(input->digest);
    return g_steal_pointer(&input);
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
    g_ptr_array_unref(input->sources);
    g_hash_table_unref(input->known_names);
    vv_digest_free(input->digest);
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

static bool lay_out(VvInput *input, VarveError *error) {
    input->layout = vv_layout_new(input->parts, input->matches, &input->binding,
                                  vv_engine_monitor(input->engine), error);
    if (input->layout == NULL) {
        return false;
    }
    input->relation = vv_relation_new(input->engine, input->layout, error);
    return input->relation != NULL;
}

bool vv_input_bind(VvInput *input, const VvBinding *binding, VarveError *error) {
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

bool vv_input_refill(VvInput *input, const VvExtract *extract, VarveError *error) {
    g_clear_pointer(&input->relation, vv_relation_free);
    g_clear_pointer(&input->layout, vv_layout_free);
    g_ptr_array_set_size(input->parts, 0);
    g_ptr_array_set_size(input->sources, 0);
    return add_part(input, vv_extract_source(extract, error), NULL, error) && lay_out(input, error);
}

bool vv_input_has_column(const VvInput *input, const VvColumn *column) {
    return vv_matches_have(input->matches, column);
}

const char *vv_input_relation(const VvInput *input) {
    return vv_relation_sql(input->relation);
}

bool vv_input_check(VvInput *input, VarveError *error) {
    for (guint i = 0; i < input->sources->len; i++) {
        if (!vv_source_check_unchanged(input->sources->pdata[i], error)) {
            return false;
        }
    }
    return input->relation == NULL || vv_relation_check(input->relation, error);
}
