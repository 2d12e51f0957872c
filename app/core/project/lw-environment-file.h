#pragma once

#include <glib.h>

/* Reads a .env file into NAME=VALUE strings. @notes gets a sentence for each $NAME in a value. */
GStrv lw_environment_file_parse (const char *data, gsize size, GPtrArray *notes, GError **error);
