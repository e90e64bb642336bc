/* Usage: write_manual FOLDER */
#include "manual/manual.h"

static const struct {
    const char *name;
    void (*write)(GString *out);
} forms[] = {{"man", write_man}, {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 2 && i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GString) text = g_string_new("");
        g_autofree char *path = g_build_filename(argv[1], forms[i].name, NULL);
        g_autoptr(GError) error = NULL;
        forms[i].write(text);
        if (!g_file_set_contents(path, text->str, (gssize)text->len, &error)) {
            g_printerr("error: %s\n", error->message);
            return VARVE_FAILURE;
        }
    }
    return argc == 2 ? VARVE_OK : VARVE_USAGE;
}
