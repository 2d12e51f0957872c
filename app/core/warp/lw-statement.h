#pragma once

#include <glib.h>

/* What the statement on one line of C or C++ source is made of. Each of these takes some lines of a
 * file, which need not be whole statements, and counts @line from the first of them, which is 0. */

/* Longer text gives nothing. */
#define LW_STATEMENT_MAX_BYTES 16384

/* The variables, members and elements on @line, and then those on the last line before it that has
 * any: a new array of strings, each once. Only the debugger can tell which of them are variables.
 */
GPtrArray *lw_statement_list_operands (const char *text, guint line);
/* The name that such an operand starts with. */
char *lw_operand_dup_root (const char *operand);
/* The condition of the if, while, for or switch on @line. NULL unless there is exactly one. */
char *lw_statement_dup_condition (const char *text, guint line);
