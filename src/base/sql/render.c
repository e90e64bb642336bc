/* Renders straight from the text: templates are short, and most are used once in a process. */
#include "base/sql/sql.h"

#include <string.h>

#include "base/sql/scope.h"
#include "base/sql/statements.h"

enum { DEEPEST_PARTIAL = 32, LONGEST_NAME = 128 };

/* The scope given by the caller, or a list item inside `outer`. */
typedef struct Frame {
    const struct Frame *outer;
    const VvScope *scope;
    bool is_first, is_last;
} Frame;

typedef struct {
    const char *dialect;
    GString *output;
    GString *indent; /* of the partials now open */
    bool owes_indent;
    int depth;
    VarveError *error;
} Renderer;

typedef struct {
    const char *path; /* for messages */
    int line;
    const char *start, *end;
} Source;

typedef struct {
    char kind; /* one of # ^ / > !, or 0 for a value */
    char name[LONGEST_NAME];
    const char *open;
    const char *start, *end; /* the whole line, if the tag is alone on it */
    bool is_alone;
} Tag;

static VvOk render_span(Renderer *renderer, const Source *source, const char *from, const char *to,
                        const Frame *frame);

static VvOk find_source(Renderer *renderer, const char *name, Source *source) {
    const VvTemplate *template = vv_template_find(renderer->dialect, name);
    if (template == NULL) {
        vv_fail(renderer->error, VARVE_FAILURE, "%s has no statement %s", renderer->dialect, name);
        return false;
    }
    *source = (Source){template->path, template->line, template->start, template->end};
    return true;
}

static bool fail_at(Renderer *renderer, const Source *source, const Tag *tag, const char *problem) {
    int line = source->line;
    for (const char *next = source->start; next < tag->open; next++) {
        line += *next == '\n';
    }
    vv_fail(renderer->error, VARVE_FAILURE, "template %s, line %d: {{%s}} %s", source->path, line,
            tag->name, problem);
    return false;
}

static void widen_if_alone(const Source *source, Tag *tag) {
    const char *start = tag->start;
    const char *end = tag->end;
    while (start > source->start && start[-1] == ' ') {
        start--;
    }
    while (end < source->end && *end == ' ') {
        end++;
    }
    if ((start == source->start || start[-1] == '\n') && (end == source->end || *end == '\n')) {
        tag->is_alone = true;
        tag->start = start;
        tag->end = end + (end < source->end);
    }
}

static const char *find_pair(const char *from, const char *to, const char *pair) {
    return from < to ? memmem(from, (size_t)(to - from), pair, 2) : NULL;
}

static VvOk read_tag(Renderer *renderer, const Source *source, const char *open, Tag *tag) {
    *tag = (Tag){.open = open, .start = open};
    const char *name = open + 2;
    const char *close = find_pair(name, source->end, "}}");
    if (close == NULL) {
        return fail_at(renderer, source, tag, "lacks its closing braces");
    }
    tag->end = close + 2;
    if (strchr("#^/>!", *name) != NULL) {
        tag->kind = *name++;
        widen_if_alone(source, tag);
    }
    memcpy(tag->name, name, MIN((size_t)(close - name), sizeof tag->name - 1));
    g_strstrip(tag->name);
    return true;
}

static VvOk find_section_end(Renderer *renderer, const Source *source, const Tag *section,
                             Tag *closing) {
    int depth = 1;
    for (const char *open = find_pair(section->end, source->end, "{{"); open != NULL;
         open = find_pair(closing->end, source->end, "{{")) {
        if (!read_tag(renderer, source, open, closing)) {
            return false;
        }
        depth += (closing->kind == '#' || closing->kind == '^') - (closing->kind == '/');
        if (depth == 0) {
            return strcmp(closing->name, section->name) == 0 ||
                   fail_at(renderer, source, closing, "closes another section");
        }
    }
    return fail_at(renderer, source, section, "is never closed");
}

static const VvBound *find_value(const Frame *frame, const char *name) {
    static const VvBound on = {.sql = "TRUE", .is_flag = true, .is_on = true};
    static const VvBound off = {.sql = "FALSE", .is_flag = true};
    if (frame->outer != NULL && strcmp(name, "first") == 0) {
        return frame->is_first ? &on : &off;
    }
    if (frame->outer != NULL && strcmp(name, "last") == 0) {
        return frame->is_last ? &on : &off;
    }
    for (; frame->outer != NULL; frame = frame->outer) {
        const VvBound *value = vv_scope_find_own(frame->scope, name);
        if (value != NULL) {
            return value;
        }
    }
    return vv_scope_find(frame->scope, name);
}

/* Values go in whole: a line end inside one may belong to a literal, and must not be indented. */
static void put(Renderer *renderer, const char *text, size_t length) {
    if (renderer->owes_indent) {
        g_string_append(renderer->output, renderer->indent->str);
        renderer->owes_indent = false;
    }
    g_string_append_len(renderer->output, text, (gssize)length);
}

static void put_lines(Renderer *renderer, const char *from, const char *to) {
    while (from < to) {
        const char *line_end = memchr(from, '\n', (size_t)(to - from));
        const char *next = line_end == NULL ? to : line_end + 1;
        put(renderer, from, (size_t)(next - from));
        renderer->owes_indent = line_end != NULL;
        from = next;
    }
}

static VvOk render_value(Renderer *renderer, const Source *source, const Tag *tag,
                         const Frame *frame) {
    const VvBound *value = find_value(frame, tag->name);
    if (value == NULL || value->sql == NULL) {
        return fail_at(renderer, source, tag, value == NULL ? "is unknown" : "is not a value");
    }
    put(renderer, value->sql, strlen(value->sql));
    return true;
}

/* Moves the tag's end past the whole section. */
static VvOk render_section(Renderer *renderer, const Source *source, Tag *tag, const Frame *frame) {
    const VvBound *value = find_value(frame, tag->name);
    if (value == NULL || (!value->is_flag && value->items == NULL)) {
        return fail_at(renderer, source, tag,
                       value == NULL ? "is unknown" : "is neither a flag nor a list");
    }
    Tag closing = *tag;
    if (!find_section_end(renderer, source, tag, &closing)) {
        return false;
    }
    const char *body = tag->end;
    tag->end = closing.end;
    guint count = value->is_flag ? value->is_on : value->items->len;
    if (tag->kind == '^' || value->is_flag) {
        bool is_shown = (count > 0) == (tag->kind == '#');
        return !is_shown || render_span(renderer, source, body, closing.start, frame);
    }
    for (guint i = 0; i < count; i++) {
        Frame item = {frame, value->items->pdata[i], i == 0, i + 1 == count};
        if (!render_span(renderer, source, body, closing.start, &item)) {
            return false;
        }
    }
    return true;
}

static VvOk render_partial(Renderer *renderer, const Source *source, const Tag *tag,
                           const Frame *frame) {
    Source partial;
    if (renderer->depth == DEEPEST_PARTIAL) {
        return fail_at(renderer, source, tag, "includes itself");
    }
    if (!find_source(renderer, tag->name, &partial)) {
        return vv_error_prefix(renderer->error, "template %s", source->path);
    }
    GString *output = renderer->output;
    size_t start = output->len;
    size_t outer_indent = renderer->indent->len;
    if (tag->is_alone) {
        g_string_append_len(renderer->indent, tag->start, tag->open - tag->start);
        renderer->owes_indent = true;
    }
    renderer->depth++;
    bool done = render_span(renderer, &partial, partial.start, partial.end, frame);
    renderer->depth--;
    g_string_truncate(renderer->indent, outer_indent);
    if (output->len > start && output->str[output->len - 1] == '\n') {
        g_string_truncate(output, output->len - 1);
        renderer->owes_indent = false;
    }
    if (tag->is_alone && output->len > start && tag->end[-1] == '\n') {
        put_lines(renderer, tag->end - 1, tag->end);
    }
    return done;
}

static VvOk render_tag(Renderer *renderer, const Source *source, Tag *tag, const Frame *frame) {
    switch (tag->kind) {
    case '#':
    case '^':
        return render_section(renderer, source, tag, frame);
    case '>':
        return render_partial(renderer, source, tag, frame);
    case '/':
        return fail_at(renderer, source, tag, "closes no section");
    case '!':
        return true;
    default:
        return render_value(renderer, source, tag, frame);
    }
}

static VvOk render_span(Renderer *renderer, const Source *source, const char *from, const char *to,
                        const Frame *frame) {
    for (const char *open = find_pair(from, to, "{{"); open != NULL;
         open = find_pair(from, to, "{{")) {
        Tag tag;
        if (!read_tag(renderer, source, open, &tag)) {
            return false;
        }
        put_lines(renderer, from, tag.start);
        if (!render_tag(renderer, source, &tag, frame)) {
            return false;
        }
        from = tag.end;
    }
    put_lines(renderer, from, to);
    return true;
}

static char *render(Renderer *renderer, const Source *source, const VvScope *scope) {
    Frame frame = {.scope = scope};
    renderer->output = g_string_sized_new(1024);
    renderer->indent = g_string_new("");
    bool done = render_span(renderer, source, source->start, source->end, &frame);
    g_string_free(renderer->indent, TRUE);
    return g_string_free(renderer->output, !done);
}

const char *vv_statement_makes(const char *dialect, VvStatement statement) {
    const VvTemplate *template = vv_template_find(dialect, statement.name);
    return template != NULL ? template->makes : NULL;
}

char *vv_template_render(const char *dialect, VvStatement statement, const VvScope *scope,
                         VarveError *error) {
    Renderer renderer = {.dialect = dialect, .error = error};
    Source source;
    g_autoptr(VvScope) inputs = vv_scope_of_statement(&statement, scope);
    return find_source(&renderer, statement.name, &source) ? render(&renderer, &source, inputs)
                                                           : NULL;
}

char *vv_template_render_text(const char *dialect, const char *text, const VvScope *scope,
                              VarveError *error) {
    Renderer renderer = {.dialect = dialect, .error = error};
    Source source = {"text", 1, text, text + strlen(text)};
    return render(&renderer, &source, scope);
}
