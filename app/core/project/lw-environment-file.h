#pragma once

#include <glib.h>

/* Reads a .env file into NAME=VALUE strings, and a NAME for each that it unsets. @notes gets a
 * sentence for each $NAME in a value, and for each line that is passed over. */
GStrv lw_environment_file_parse (const char *data, gsize size, GPtrArray *notes, GError **error);
