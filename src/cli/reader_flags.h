/* The flags that say how to read a file, for the Flag list of each command that reads one. They
 * match vv_input_flags. */
#ifndef VV_CLI_READER_FLAGS_H
#define VV_CLI_READER_FLAGS_H

/* clang-format off */
#define READER_FLAGS \
    {"encoding", "NAME", "The encoding of a text file, as iconv names it. Default: detected.", \
     NULL}, \
    {"sheet", "NAME", "The sheet of a workbook, by name or number.", NULL}, \
    {"separator", "CHARACTER", \
     "The character between fields, `tab`, or `none` for one column. Default: detected.", NULL}, \
    {"quote", "CHARACTER", "The character around quoted fields, or `none`. Default: \".", NULL}, \
    {"skip-rows", "N", "The number of lines above the header. Default: titles are detected.", NULL}
/* clang-format on */

#endif
