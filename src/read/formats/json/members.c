/* Takes one JSON record apart, and leaves every value as it was written. */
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

static inline void skip_spaces(Cursor *cursor) {
    while (peek(cursor) <= ' ' &&
           (take(cursor, ' ') || take(cursor, '\n') || take(cursor, '\r') || take(cursor, '\t'))) {
    }
}

static inline bool take_mark(Cursor *cursor, char mark) {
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

/* Passes what a string holds as it is, eight bytes at a time. A subtraction sets the top bit of the
 * first byte that is below its operand. */
static inline void pass_plain_text(Cursor *cursor) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (uint64_t word = 0; cursor->end - cursor->next >= (ptrdiff_t)sizeof word;
         cursor->next += sizeof word) {
        memcpy(&word, cursor->next, sizeof word);
        word = GUINT64_FROM_LE(word);
        const uint64_t stops =
            (((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | (word - ones * ' ')) &
            ~word & ones * 0x80;
        if (stops != 0) {
            cursor->next += __builtin_ctzll(stops) / 8;
            return;
        }
    }
}

static inline bool take_string(Cursor *cursor) {
    if (!take(cursor, '"')) {
        return false;
    }
    for (;;) {
        pass_plain_text(cursor);
        const unsigned char byte = peek(cursor);
        if (byte < ' ') {
            return false;
        }
        cursor->next++;
        if (byte == '"' || (byte == '\\' && !take_escape(cursor))) {
            return byte == '"';
        }
    }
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
    } while (depth > 0 && depth <= VV_JSON_DEEPEST_CELL);
    return depth == 0;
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
    const char *invalid =
        record->source->is_utf8
            ? cursor.end
            : cursor.next + vv_utf8_valid_length(cursor.next, record->text.length);
    if (invalid < cursor.end) {
        vv_json_refuse_at(record, invalid, "the text is not UTF-8 at", error);
        return vv_hint(error, "save the JSON as UTF-8");
    }
    if (!take_mark(&cursor, '{')) {
        return vv_json_refuse_at(record, cursor.next, "expected a JSON object, but found", error);
    }
    for (bool has_more = peek(&cursor) != '}'; has_more; has_more = take_mark(&cursor, ',')) {
        VvJsonMember member = {0};
        if (!take_member(record, &cursor, &member, error) ||
            !visit(context, record, &member, error)) {
            return false;
        }
    }
    return (take_mark(&cursor, '}') && cursor.next == cursor.end) ||
           vv_json_refuse_at(record, cursor.next, "expected a comma or }, but found", error);
}

static inline bool take_lead(Cursor *cursor, VvSlice lead) {
    const bool is_there = (size_t)(cursor->end - cursor->next) >= lead.length &&
                          memcmp(cursor->next, lead.text, lead.length) == 0;
    cursor->next += is_there ? lead.length : 0;
    return is_there;
}

/* Only a cursor that no call can reach stays in registers. */
__attribute__((flatten)) bool vv_json_match_members(VvSlice record, const VvSlice *leads,
                                                    size_t count, VvJsonMember *members) {
    Cursor cursor = {record.text, record.text + record.length};
    for (size_t i = 0; i < count; i++) {
        if (!take_lead(&cursor, leads[i])) {
            return false;
        }
        const char *value = cursor.next;
        if (!take_value(&cursor, &members[i].kind)) {
            return false;
        }
        members[i].value = (VvSlice){value, (size_t)(cursor.next - value)};
    }
    return take_lead(&cursor, leads[count]) && cursor.next == cursor.end;
}

/* Takes the name of a member, or gives an array's item its number from 0. */
static VvSlice take_label(Cursor *cursor, bool is_object, GStringChunk *arena, size_t index) {
    if (!is_object) {
        g_autofree char *number = g_strdup_printf("%zu", index);
        return (VvSlice){g_string_chunk_insert_const(arena, number), strlen(number)};
    }
    const char *start = cursor->next;
    const bool has_name = take_string(cursor);
    const VvSlice name = {start, (size_t)(cursor->next - start)};
    return has_name && take_mark(cursor, ':') ? vv_json_unquote(name, arena) : (VvSlice){0};
}

// NOLINTNEXTLINE(misc-no-recursion): a record nests 100 deep at most
bool vv_json_follow(const VvJsonMember *from, const char *rest, GStringChunk *arena,
                    VvJsonMember *found) {
    if (rest[0] == '\0' || from->kind != VV_JSON_NESTED) {
        *found = *from;
        return rest[0] == '\0' || from->kind == VV_JSON_NULL;
    }
    Cursor cursor = {from->value.text, from->value.text + from->value.length};
    const bool is_object = *cursor.next++ == '{';
    skip_spaces(&cursor);
    size_t index = 0;
    const size_t digits = strspn(rest + 1, "0123456789");
    const bool is_item =
        !is_object && digits > 0 && (rest[1 + digits] == '\0' || rest[1 + digits] == '.');
    const guint64 wanted = is_item ? g_ascii_strtoull(rest + 1, NULL, 10) : 0;
    do {
        const char *deeper =
            vv_path_after(rest + 1, take_label(&cursor, is_object, arena, index++));
        VvJsonMember inner = {.value.text = cursor.next};
        if (!take_value(&cursor, &inner.kind)) {
            index--;
            break;
        }
        inner.value.length = (size_t)(cursor.next - inner.value.text);
        if (deeper != NULL && vv_json_follow(&inner, deeper, arena, found)) {
            return true;
        }
    } while (take_mark(&cursor, ','));
    *found = (VvJsonMember){.value = {"null", strlen("null")}};
    return is_item && wanted >= index;
}

bool vv_json_reach(const VvJsonMember *from, const char *rest, const GPtrArray *unchanged,
                   GStringChunk *arena, VvJsonMember *found) {
    const VvSlice text = from->kind == VV_JSON_STRING && unchanged->len > 0
                             ? vv_json_unquote(from->value, arena)
                             : (VvSlice){0};
    const bool is_unchanged = text.text != NULL && vv_cell_is_among(text, unchanged);
    return vv_json_follow(from, is_unchanged ? "" : rest, arena, found);
}
