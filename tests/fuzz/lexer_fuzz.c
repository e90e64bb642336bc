/* The input as SQL: in every syntax its tokens must cover it, and those built on them must hold. */
#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "fuzz.h"

static void check_tokens(const char *text, VvSyntax syntax) {
    const char *end = text + strlen(text);
    for (const char *at = text; at < end;) {
        const VvToken token = vv_sql_token(at, syntax);
        REQUIRE(token.start == at && token.length > 0 && vv_token_end(token) <= end);
        at = vv_token_end(token);
        REQUIRE(token.kind != VV_TOKEN_UNCLOSED || at == end);
        g_autofree char *alone = g_strndup(token.start, token.length);
        const VvToken again = vv_sql_token(alone, syntax);
        REQUIRE(again.kind == token.kind && again.length == token.length);
        g_free(vv_token_name(token));
    }
    REQUIRE(vv_sql_token(end, syntax).kind == VV_TOKEN_END);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup(size > 0 ? (const char *)data : "", size);
    for (int syntax = VV_SYNTAX_STANDARD; syntax <= VV_SYNTAX_EXTENDED; syntax++) {
        check_tokens(text, (VvSyntax)syntax);
    }
    g_autofree char *bracketed = g_strdup_printf("(%s\n)", text);
    REQUIRE(vv_sql_flaw(text) != NULL || vv_sql_flaw(bracketed) == NULL);
    varve_rows_free(vv_sql_references(text));
    g_ptr_array_unref(vv_definition_lines(text));
    return 0;
}
