/* The man page and the shells' completions, written at build time from the commands' definitions.
 */
#ifndef VV_MANUAL_MANUAL_H
#define VV_MANUAL_MANUAL_H

#include "cli/command.h"

void write_man(GString *out);
void write_bash(GString *out);
void write_zsh(GString *out);
void write_fish(GString *out);

#endif
