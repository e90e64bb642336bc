#include "base/json.h"

#include <jansson.h>
#include <string.h>

enum { DEEPEST_NESTING = 100 };
/* A number that would need more than so many to be written out gets an exponent. */
enum { MOST_ZEROS = 20 };

const char vv_json_doubled_name[] = "is JSON with the same name twice in one object";

typedef struct {
    const char *next, *end;
    GString *out;
    bool unifies_numbers;
    int depth;
    const char *problem;
} Parser;

/* "name":value within the output. */
typedef struct {
    size_t start, name_length, length;
} Member;

static bool copy_value(Parser *parser);

static char peek(const Parser *parser) {
    if (parser->next < parser->end) {
        return *parser->next;
    }
    return '\0';
}

static bool copy_one_of(Parser *parser, const char *bytes) {
    if (peek(parser) == '\0' || strchr(bytes, peek(parser)) == NULL) {
        return false;
    }
    g_string_append_c(parser->out, *parser->next++);
    return true;
}

static void skip_spaces(Parser *parser) {
    while (peek(parser) != '\0' && strchr(" \t\r\n", peek(parser)) != NULL) {
        parser->next++;
    }
}

static bool copy_mark(Parser *parser, const char *mark) {
    skip_spaces(parser);
    return copy_one_of(parser, mark);
}

static bool copy_word(Parser *parser, const char *word) {
    size_t length = strlen(word);
    if ((size_t)(parser->end - parser->next) < length || memcmp(parser->next, word, length) != 0) {
        return false;
    }
    g_string_append(parser->out, word);
    parser->next += length;
    return true;
}

static bool copy_digits(Parser *parser) {
    const char *start = parser->next;
    while (copy_one_of(parser, "0123456789")) {
    }
    return parser->next > start;
}

static bool copy_number_as_written(Parser *parser) {
    copy_one_of(parser, "-");
    if (!copy_one_of(parser, "0") && !copy_digits(parser)) {
        return false;
    }
    if (copy_one_of(parser, ".") && !copy_digits(parser)) {
        return false;
    }
    if (!copy_one_of(parser, "eE")) {
        return true;
    }
    copy_one_of(parser, "+-");
    return copy_digits(parser);
}

/* The number is 0.DIGITS times ten to the power of `point`. */
static void append_number(GString *out, VvSlice digits, int64_t point) {
    const int64_t count = (int64_t)digits.length;
    const bool is_plain = point - count <= MOST_ZEROS && -point <= MOST_ZEROS;
    const int64_t whole = is_plain ? CLAMP(point, 0, count) : 1;
    g_string_append_len(out, whole > 0 ? digits.text : "0", MAX(whole, 1));
    g_string_append(out, whole < count ? "." : "");
    for (int64_t zeros = is_plain ? MAX(point - count, -point) : 0; zeros > 0; zeros--) {
        g_string_append_c(out, '0');
    }
    g_string_append_len(out, digits.text + whole, count - whole);
    if (!is_plain) {
        g_string_append_printf(out, "e%" G_GINT64_FORMAT, point - 1);
    }
}

/* Respells the number that `out` ends with. One with an absurd exponent stays as it is. */
static void unify_number(GString *out, size_t start) {
    const bool is_negative = out->str[start] == '-';
    g_autofree char *written = g_strdup(out->str + start + is_negative);
    char *mark = written + strcspn(written, "eE");
    gint64 point = 0;
    if (*mark != '\0' &&
        !g_ascii_string_to_signed(mark + 1, 10, -G_MAXINT32, G_MAXINT32, &point, NULL)) {
        return;
    }
    *mark = '\0';
    char *fraction = written + strcspn(written, ".");
    point += fraction - written;
    if (*fraction == '.') {
        memmove(fraction, fraction + 1, strlen(fraction));
    }
    const size_t leading = strspn(written, "0");
    VvSlice digits = {written + leading, strlen(written + leading)};
    while (digits.length > 0 && digits.text[digits.length - 1] == '0') {
        digits.length--;
    }
    g_string_truncate(out, start + (is_negative && digits.length > 0));
    append_number(out, digits, digits.length > 0 ? point - (int64_t)leading : 0);
}

static bool copy_number(Parser *parser) {
    GString *out = parser->out;
    const size_t start = out->len;
    if (!copy_number_as_written(parser)) {
        return false;
    }
    /* Most are as short as they can be. */
    if (parser->unifies_numbers &&
        (out->str[out->len - 1] == '0' || strpbrk(out->str + start, "eE") != NULL ||
         out->len - start > MOST_ZEROS)) {
        unify_number(out, start);
    }
    return true;
}

static int append_dumped(const char *text, size_t length, void *out) {
    g_string_append_len(out, text, (gssize)length);
    return 0;
}

static bool respell_string(const char *text, size_t length, GString *out) {
    json_t *string = json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    bool is_valid =
        string != NULL && json_dump_callback(string, append_dumped, out, JSON_ENCODE_ANY) == 0;
    json_decref(string);
    return is_valid;
}

static bool copy_string(Parser *parser) {
    skip_spaces(parser);
    if (peek(parser) != '"') {
        return false;
    }
    const char *start = parser->next++;
    bool has_escapes = false;
    for (; peek(parser) != '"'; parser->next++) {
        if (peek(parser) == '\\') {
            has_escapes = true;
            parser->next++;
        }
        if ((unsigned char)peek(parser) < ' ') {
            return false;
        }
    }
    parser->next++;
    if (has_escapes) {
        return respell_string(start, (size_t)(parser->next - start), parser->out);
    }
    g_string_append_len(parser->out, start, parser->next - start);
    return true;
}

/* Compares without the quotes, so that a name sorts before those that it begins. */
static int compare_members(const void *left, const void *right, void *text) {
    const Member *a = left;
    const Member *b = right;
    int order = memcmp((char *)text + a->start, (char *)text + b->start,
                       MIN(a->name_length, b->name_length) - 1);
    return order != 0 ? order
                      : (a->name_length > b->name_length) - (a->name_length < b->name_length);
}

static bool sort_members(Parser *parser, GArray *members) {
    GString *out = parser->out;
    size_t start = g_array_index(members, Member, 0).start;
    g_array_sort_with_data(members, compare_members, out->str);
    g_autoptr(GString) sorted = g_string_sized_new(out->len - start);
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        if (i > 0 && compare_members(member - 1, member, out->str) == 0) {
            parser->problem = vv_json_doubled_name;
            return false;
        }
        g_string_append(sorted, i > 0 ? "," : "");
        g_string_append_len(sorted, out->str + member->start, (gssize)member->length);
    }
    memcpy(out->str + start, sorted->str, sorted->len);
    return true;
}

// NOLINTBEGIN(misc-no-recursion): DEEPEST_NESTING bounds it
static bool copy_members(Parser *parser) {
    if (copy_mark(parser, "}")) {
        return true;
    }
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));
    do {
        Member member = {.start = parser->out->len};
        if (!copy_string(parser)) {
            return false;
        }
        member.name_length = parser->out->len - member.start;
        if (!copy_mark(parser, ":") || !copy_value(parser)) {
            return false;
        }
        member.length = parser->out->len - member.start;
        g_array_append_val(members, member);
    } while (copy_mark(parser, ","));
    return sort_members(parser, members) && copy_mark(parser, "}");
}

static bool copy_items(Parser *parser) {
    if (copy_mark(parser, "]")) {
        return true;
    }
    do {
        if (!copy_value(parser)) {
            return false;
        }
    } while (copy_mark(parser, ","));
    return copy_mark(parser, "]");
}

static bool copy_value(Parser *parser) {
    skip_spaces(parser);
    char first = peek(parser);
    if (first == '"') {
        return copy_string(parser);
    }
    if (!copy_one_of(parser, "{[")) {
        return copy_word(parser, "true") || copy_word(parser, "false") ||
               copy_word(parser, "null") || copy_number(parser);
    }
    if (++parser->depth > DEEPEST_NESTING) {
        parser->problem = "is JSON nested more than 100 deep";
        return false;
    }
    bool is_valid = first == '{' ? copy_members(parser) : copy_items(parser);
    parser->depth--;
    return is_valid;
}
// NOLINTEND(misc-no-recursion)

const char *vv_json_canonical(VvSlice text, bool unifies_numbers, GString *canonical) {
    Parser parser = {.next = text.text,
                     .end = text.text + text.length,
                     .out = canonical,
                     .unifies_numbers = unifies_numbers,
                     .problem = "is not valid JSON"};
    if (!copy_value(&parser)) {
        return parser.problem;
    }
    skip_spaces(&parser);
    return parser.next == parser.end ? NULL : parser.problem;
}
