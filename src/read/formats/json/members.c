/* Takes one JSON record apart, and leaves every value as it was written. */
#include <jansson.h>
#include <string.h>

#include "base/text.h"
#include "read/formats/json/parser.h"

typedef struct {
    const char *next, *end;
} Cursor;

static char peek(const Cursor *cursor) {
    if (cursor->next == cursor->end) {
        return '\0';
    }
    return *cursor->next;
}

static bool take(Cursor *cursor, char wanted) {
    bool is_there = peek(cursor) == wanted;
    cursor->next += is_there;
    return is_there;
}

static void skip_spaces(Cursor *cursor) {
    while (take(cursor, ' ') || take(cursor, '\n') || take(cursor, '\r') || take(cursor, '\t')) {
    }
}

static bool take_mark(Cursor *cursor, char mark) {
    skip_spaces(cursor);
    bool is_there = take(cursor, mark);
    skip_spaces(cursor);
    return is_there;
}

static bool take_word(Cursor *cursor, const char *word) {
    size_t length = strlen(word);
    bool is_there =
        (size_t)(cursor->end - cursor->next) >= length && memcmp(cursor->next, word, length) == 0;
    cursor->next += is_there ? length : 0;
    return is_there;
}

static bool take_digits(Cursor *cursor) {
    const char *start = cursor->next;
    while (g_ascii_isdigit(peek(cursor))) {
        cursor->next++;
    }
    return cursor->next > start;
}

static bool take_number(Cursor *cursor) {
    take(cursor, '-');
    if (!(take(cursor, '0') || take_digits(cursor)) || g_ascii_isdigit(peek(cursor)) ||
        (take(cursor, '.') && !take_digits(cursor))) {
        return false;
    }
    if (!take(cursor, 'e') && !take(cursor, 'E')) {
        return true;
    }
    if (!take(cursor, '+')) {
        take(cursor, '-');
    }
    return take_digits(cursor);
}

static bool take_escape(Cursor *cursor) {
    if (!take(cursor, 'u')) {
        return peek(cursor) != '\0' && strchr("\"\\/bfnrt", *cursor->next++) != NULL;
    }
    for (int i = 0; i < 4; i++, cursor->next++) {
        if (!g_ascii_isxdigit(peek(cursor))) {
            return false;
        }
    }
    return true;
}

static bool take_string(Cursor *cursor) {
    if (!take(cursor, '"')) {
        return false;
    }
    for (unsigned char byte = peek(cursor); byte >= ' '; byte = peek(cursor)) {
        cursor->next++;
        if (byte == '"') {
            return true;
        }
        if (byte == '\\' && !take_escape(cursor)) {
            return false;
        }
    }
    return false;
}

static bool take_nested(Cursor *cursor) {
    int depth = 0;
    do {
        char byte = peek(cursor);
        if (byte == '\0' || (byte == '"' && !take_string(cursor))) {
            return false;
        }
        depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        cursor->next += byte != '"';
    } while (depth > 0);
    return true;
}

static bool take_value(Cursor *cursor, VvJsonKind *kind) {
    switch (peek(cursor)) {
    case '"':
        *kind = VV_JSON_STRING;
        return take_string(cursor);
    case '{':
    case '[':
        *kind = VV_JSON_NESTED;
        return take_nested(cursor);
    case 't':
    case 'f':
        *kind = VV_JSON_BOOLEAN;
        return take_word(cursor, "true") || take_word(cursor, "false");
    case 'n':
        *kind = VV_JSON_NULL;
        return take_word(cursor, "null");
    default:
        *kind = VV_JSON_NUMBER;
        return take_number(cursor);
    }
}

bool vv_json_refuse_at(const VvJsonRecord *record, const char *at, const char *problem,
                       VarveError *error) {
    int64_t line = record->line;
    for (const char *byte = record->text.text; byte < at; byte++) {
        line += *byte == '\n';
    }
    const char *stop = at;
    while (stop < record->text.text + record->text.length && *stop != '\n' && *stop != '\r') {
        stop++;
    }
    g_autofree char *shown = vv_excerpt(at, stop - at);
    g_autofree char *message = g_strdup_printf("%s %s", problem, shown);
    return vv_json_refuse(record->source, line, message, error);
}

static VvOk take_member(const VvJsonRecord *record, Cursor *cursor, VvJsonMember *member,
                        VarveError *error) {
    const char *name = cursor->next;
    if (!take_string(cursor)) {
        return vv_json_refuse_at(record, name, "expected a name in double quotes, but found",
                                 error);
    }
    member->name = (VvSlice){name, (size_t)(cursor->next - name)};
    if (!take_mark(cursor, ':')) {
        return vv_json_refuse_at(record, cursor->next, "expected a colon, but found", error);
    }
    const char *value = cursor->next;
    if (!take_value(cursor, &member->kind)) {
        return vv_json_refuse_at(record, value, "expected a JSON value, but found", error);
    }
    member->value = (VvSlice){value, (size_t)(cursor->next - value)};
    return true;
}

VvOk vv_json_visit_members(const VvJsonRecord *record, VvJsonVisitor visit, void *context,
                           VarveError *error) {
    Cursor cursor = {record->text.text, record->text.text + record->text.length};
    const char *invalid = cursor.next + vv_utf8_valid_length(cursor.next, record->text.length);
    if (invalid < cursor.end) {
        vv_json_refuse_at(record, invalid, "the text is not UTF-8 at", error);
        return vv_hint(error, "save the JSON as UTF-8");
    }
    take_mark(&cursor, '{');
    if (take(&cursor, '}')) {
        return true;
    }
    do {
        VvJsonMember member = {0};
        if (!take_member(record, &cursor, &member, error) ||
            !visit(context, record, &member, error)) {
            return false;
        }
    } while (take_mark(&cursor, ','));
    return take(&cursor, '}') ||
           vv_json_refuse_at(record, cursor.next, "expected a comma or }, but found", error);
}

VvSlice vv_json_unquote(VvSlice string, GStringChunk *arena) {
    if (memchr(string.text, '\\', string.length) == NULL) {
        return (VvSlice){string.text + 1, string.length - 2};
    }
    json_t *decoded = json_loadb(string.text, string.length, JSON_DECODE_ANY, NULL);
    if (decoded == NULL) {
        return (VvSlice){0};
    }
    size_t length = json_string_length(decoded);
    char *text = g_string_chunk_insert_len(arena, json_string_value(decoded), (gssize)length);
    json_decref(decoded);
    return (VvSlice){text, length};
}
