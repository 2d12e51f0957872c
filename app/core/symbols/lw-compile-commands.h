#pragma once

#include <gio/gio.h>
#include <json-glib/json-glib.h>

/* The compile_commands.json that clangd is given. It never sees a project's own: clang does not
 * take nvcc's flags, and some of its own flags load code. Only those pass that say what the
 * preprocessor sees. All of these block. */

#define LW_COMPILE_COMMANDS_NAME "compile_commands.json"
/* Of a project that has no such file. */
#define LW_COMPILE_COMMANDS_MAX_GUESSES 2000

gboolean lw_path_is_source (const char *path);
gboolean lw_path_is_header (const char *path);

/* The one above @program, which may be NULL, or else the newest in @root or its build folders. NULL
 * if there is none. */
char *lw_compile_commands_find (const char *root, const char *program);
/* A new array of the entries for clangd, from the @text of such a file. @folder is the one that
 * they are going to be written to. */
JsonArray *lw_compile_commands_translate (const char *text, const char *folder, GError **error);
JsonArray *lw_compile_commands_read (const char *path, const char *folder, GError **error);
/* The same for sources of which nothing is known but where the headers are. */
JsonArray *lw_compile_commands_guess (GPtrArray *paths, const char *root, const char *folder);
/* Writes them into @folder, with the files that they need. It adds an entry for the anchor. */
gboolean lw_compile_commands_write (JsonArray *entries, const char *folder, GError **error);
/* An empty source in @folder. Opening it makes clangd read the rest, and start on its index. */
char *lw_compile_commands_dup_anchor (const char *folder);
