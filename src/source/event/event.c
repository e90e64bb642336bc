/* The text is a letter for the kind, the time as 16 hex digits, and if any value is unchanged a "u"
 * or "-" for each field. */
#include "source/event/event.h"

enum { TIME_DIGITS = 16, DIGIT_BITS = 4 };

void vv_event_write(const VvEvent *event, size_t fields, GString *text) {
    char head[1 + TIME_DIGITS] = {(char)('A' + event->kind)};
    uint64_t bits = (uint64_t)event->at;
    for (int i = TIME_DIGITS; i > 0; i--, bits >>= DIGIT_BITS) {
        head[i] = "0123456789abcdef"[bits & 0xFU];
    }
    g_string_append_len(text, head, sizeof head);
    for (size_t i = 0; event->is_unchanged != NULL && i < fields; i++) {
        g_string_append_c(text, event->is_unchanged[i] ? 'u' : '-');
    }
}

VvEvent vv_event_take(VvSlice *text, size_t fields, bool *is_unchanged) {
    uint64_t bits = 0;
    for (int i = 1; i <= TIME_DIGITS; i++) {
        bits = bits << DIGIT_BITS | (uint64_t)g_ascii_xdigit_value(text->text[i]);
    }
    VvEvent event = {.kind = (VvEventKind)(text->text[0] - 'A'), .at = (VvTime)bits};
    vv_skip(text, 1 + TIME_DIGITS);
    if (is_unchanged != NULL && text->length > 0) {
        for (size_t i = 0; i < fields; i++) {
            is_unchanged[i] = text->text[i] == 'u';
        }
        vv_skip(text, fields);
        event.is_unchanged = is_unchanged;
    }
    return event;
}
