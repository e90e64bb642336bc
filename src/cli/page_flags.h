/* The flags with which a command prints only a part of its rows. */
#ifndef VV_CLI_PAGE_FLAGS_H
#define VV_CLI_PAGE_FLAGS_H

/* clang-format off */
#define PAGE_FLAGS                                                                                 \
    {"search", "TEXT", "Only the rows with this text in some column, in any case.", NULL},         \
    {"sort", "COLUMN", "Sort by this column first. NULL comes last.", NULL},                       \
    {"descending", NULL, "Sort from high to low.", NULL},                                          \
    {"limit", "N", "At most this many rows.", NULL},                                               \
    {"offset", "N", "Leave out this many rows first.", NULL},                                      \
    {"count", NULL, "Print only the number of rows that --search finds, or of all.", NULL}
/* clang-format on */

#endif
