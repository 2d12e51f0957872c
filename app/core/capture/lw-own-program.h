#pragma once

#include <glib.h>

/* The words that start Lanewise, here and on a node that has it in the same place. */
GStrv lw_own_program_dup_command (void);
/* Copies the program to @folder, with its libraries and their loader. The copy needs nothing else
 * of a node. It blocks. */
gboolean lw_own_program_copy (const char *folder, GError **error);
GStrv lw_own_program_dup_copy_command (const char *folder);
