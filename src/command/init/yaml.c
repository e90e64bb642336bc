/* Writes the drafts as a varve.yml. By hand, because libyaml emits no comments. Users' text appears
 * only in quoted names, never in a comment. */
#include <inttypes.h>

#include "command/init/draft.h"
#include "model/settings/settings.h"

/* YAML looks no further than 1024 characters for the colon of a plain `key: value`. */
enum { LONGEST_SIMPLE_KEY = 1000 };
enum { MOST_PATTERNS_IN_LINE = 4 };

static void append_name(GString *yaml, const char *name) {
    if (g_regex_match_simple("^(?!(null|true|false|yes|no|on|off|y|n)$)[a-z_][a-z0-9_]*\\z", name,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
        g_string_append(yaml, name);
        return;
    }
    g_string_append_c(yaml, '"');
    for (const char *at = name; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        if (letter == '"' || letter == '\\') {
            g_string_append_printf(yaml, "\\%c", *at);
        } else if (letter == ' ' || (g_unichar_isprint(letter) && !g_unichar_isspace(letter))) {
            g_string_append_unichar(yaml, letter);
        } else {
            g_string_append_printf(yaml, letter > 0xFFFF ? "\\U%08X" : "\\u%04X", letter);
        }
    }
    g_string_append_c(yaml, '"');
}

static void append_column(GString *yaml, const VvColumn *column, const char *remark) {
    g_autoptr(GString) name = g_string_new("");
    append_name(name, column->name);
    g_string_append_printf(
        yaml, name->len > LONGEST_SIMPLE_KEY ? "      ? %s\n      : " : "      %s: ", name->str);
    g_string_append(yaml, "{type: ");
    append_name(yaml, vv_type_text(column->type).text);
    g_string_append_printf(yaml, "}%s%s\n", remark != NULL ? "  # " : "",
                           remark != NULL ? remark : "");
}

static void append_key(GString *yaml, const VvDraft *draft) {
    if (draft->key->len == 0) {
        g_string_append(yaml, "    # No key was found. Without one, all columns are the key, and a "
                              "changed row\n    # shows as one removed and one added.\n"
                              "    # key: [COLUMN]\n");
        return;
    }
    g_string_append(yaml,
                    "    # Filled and unique in each file. Make sure that it identifies a "
                    "row for good:\n    # after the first load, only `varve rebuild` changes it.\n"
                    "    key: [");
    for (guint i = 0; i < draft->key->len; i++) {
        g_string_append(yaml, i > 0 ? ", " : "");
        append_name(yaml, ((const VvColumn *)draft->key->pdata[i])->name);
    }
    g_string_append(yaml, "]\n");
}

static void append_read(GString *yaml, const VvSettings *settings) {
    g_autoptr(VvNode) read = vv_node_new(VV_NODE_MAP);
    vv_settings_write(vv_read_settings, (const void *)&settings->read, read);
    if (read->items->len == 0) {
        return;
    }
    g_autofree char *text = g_strchomp(vv_node_to_yaml(read));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_string_append(yaml, "    read:  # how its files are laid out\n");
    for (char **line = lines; *line != NULL; line++) {
        g_string_append_printf(yaml, "      %s\n", *line);
    }
}

static void append_table(GString *yaml, const VvDraft *draft) {
    g_string_append(yaml, "  ");
    append_name(yaml, draft->name);
    g_string_append_printf(yaml, ":  # from %" PRId64 " row%s in %zu file%s\n", draft->rows,
                           draft->rows == 1 ? "" : "s", draft->files, draft->files == 1 ? "" : "s");
    append_key(yaml, draft);
    if (draft->pattern != NULL) {
        g_string_append(yaml, "    source: {files: ");
        append_name(yaml, draft->pattern);
        g_string_append(yaml, ", at: name}  # `varve sync` loads the new ones\n");
    }
    g_string_append(yaml, "    mode: full  # a key that a file lacks was removed; with delta it "
                          "stays\n");
    if (draft->has_identical_rows) {
        g_string_append(yaml, "    duplicates: first  # some rows are identical, and count once\n");
    }
    if (draft->columns_vary) {
        g_string_append(yaml, "    missing_columns: empty  # some files lack columns; if one was "
                              "renamed, use aliases instead\n");
    }
    append_read(yaml, &draft->table->settings);
    g_string_append(yaml, "    columns:\n");
    for (guint i = 0; i < draft->table->columns->len; i++) {
        append_column(yaml, draft->table->columns->pdata[i], draft->remarks->pdata[i]);
    }
}

char *vv_init_yaml(const GPtrArray *drafts) {
    GString *yaml = g_string_new(
        "# Suggested by `varve init`. Read it through before the first load.\n"
        "# Add `on_change: ignore` to a column whose changes are not history, such as an export "
        "time.\ntables:\n");
    for (guint i = 0; i < drafts->len; i++) {
        g_string_append(yaml, i > 0 ? "\n" : "");
        append_table(yaml, drafts->pdata[i]);
    }
    return g_string_free(yaml, FALSE);
}

static void append_list(GString *yaml, const char *before, const GPtrArray *names,
                        const char *after) {
    g_string_append_printf(yaml, "%s[", before);
    for (guint i = 0; i < names->len; i++) {
        g_string_append(yaml, i > 0 ? ", " : "");
        append_name(yaml, names->pdata[i]);
    }
    g_string_append_printf(yaml, "]%s\n", after);
}

static void append_entry(GString *yaml, const char *before, const char *name, const char *after) {
    g_string_append(yaml, before);
    append_name(yaml, name);
    g_string_append(yaml, after);
}

static bool has_remark(const GPtrArray *remarks) {
    for (guint i = 0; i < remarks->len; i++) {
        if (remarks->pdata[i] != NULL) {
            return true;
        }
    }
    return false;
}

/* On one line, unless some have a remark. */
static void append_patterns(GString *yaml, const GPtrArray *patterns, const GPtrArray *remarks) {
    if (patterns->len <= MOST_PATTERNS_IN_LINE && !has_remark(remarks)) {
        append_list(yaml, "    tables: ", patterns, "  # \"!NAME\" leaves one out");
        return;
    }
    g_string_append(yaml, "    tables:\n");
    for (guint i = 0; i < patterns->len; i++) {
        const char *remark = remarks->pdata[i];
        append_entry(yaml, "      - ", patterns->pdata[i], remark != NULL ? "  # " : "");
        g_string_append_printf(yaml, "%s\n", remark != NULL ? remark : "");
    }
}

/* Nothing, if it needs no setting. */
static void append_brought(GString *yaml, const VvBroughtDraft *draft) {
    const VvTable *table = draft->table;
    if (table->aliases->len + table->columns->len == 0 && !draft->is_moved && !draft->has_no_key) {
        return;
    }
    append_entry(yaml, "  ", table->name, ":\n");
    if (table->aliases->len > 0) {
        append_list(yaml, "    aliases: ", table->aliases, "  # its own name is taken");
    }
    if (draft->is_moved) {
        append_entry(yaml, "    schema: ", table->schema,
                     "  # its name and that of another table's view collide\n");
    }
    if (table->key->len > 0) {
        append_list(yaml, "    key: ", table->key, "");
    }
    if (draft->has_no_key) {
        /* `first` would drop in silence the rows that differ only in a later column. */
        g_string_append(yaml, "    duplicates: reject  # identical rows count once; remove this if "
                              "you give a key\n    # key: [COLUMN]\n");
    }
    g_string_append(yaml, table->columns->len > 0 ? "    columns:\n" : "");
    for (guint i = 0; i < table->columns->len; i++) {
        const VvColumn *column = table->columns->pdata[i];
        append_entry(yaml, "      ", column->name, ": ");
        append_list(yaml, "{aliases: ", column->aliases, "}  # varve has a column of that name");
    }
}

char *vv_init_source_yaml(const VvSourceDraft *draft) {
    const VvDatabaseSource *source = draft->model->sources->pdata[0];
    GString *yaml =
        g_string_new("# Suggested by `varve init`. Each `varve sync` adds to the history "
                     "of these tables.\nsources:\n");
    append_entry(yaml, "  ", source->name, ":\n");
    append_entry(yaml, source->url != NULL ? "    url: " : "    odbc: ",
                 source->url != NULL ? source->url : source->odbc, "\n");
    append_patterns(yaml, source->tables, draft->remarks);
    g_string_append(yaml, "    every: 1 day  # how often `varve status` expects a sync\n");

    g_autoptr(GString) tables = g_string_new("");
    bool lacks_key = false;
    for (guint i = 0; i < draft->tables->len; i++) {
        const VvBroughtDraft *brought = draft->tables->pdata[i];
        append_brought(tables, brought);
        lacks_key = lacks_key || brought->has_no_key;
    }
    g_string_append(yaml, tables->len > 0 ? "\n" : "");
    if (lacks_key) {
        g_string_append(yaml, "# Without a key, a changed row shows as one removed and one added. "
                              "Fill in each `key`\n# that you can now: after the first sync, only "
                              "`varve rebuild` changes it.\n");
    }
    g_string_append_printf(yaml, "%s%s", tables->len > 0 ? "tables:\n" : "", tables->str);
    return g_string_free(yaml, FALSE);
}
