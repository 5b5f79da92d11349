/* The text of --help, made from a tool's own tables. */
#ifndef RG_IO_HELP_H
#define RG_IO_HELP_H

#include "io/cli.h"

void rg_help_print(const rg_tool *tool, FILE *out);

#endif
