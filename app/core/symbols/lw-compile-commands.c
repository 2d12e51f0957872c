#include "core/symbols/lw-compile-commands.h"

#include <glib/gi18n.h>
#include <glob.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file.h"
#include "core/base/lw-json.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/system/lw-toolkit.h"

#define MAX_INCLUDE_FOLDERS 100
#define MAX_OPTIONS_FILE_SIZE (1 << 20)

/* One compiler's command line, as it is put together for clang. */
typedef struct
{
  JsonArray *arguments;
  const char *directory;
  gboolean is_nvcc;
  gboolean is_cuda;
  gboolean is_in_options_file;
} Command;

/* The flags that pass, all of which take a value. NULL stands for one that does not, but whose name
 * or value looks like one that does. */
static const struct
{
  const char *name;
  const char *for_clang;
} flags[] = {
  { "-I", "-I" },
  { "--include-path", "-I" },
  { "-D", "-D" },
  { "--define-macro", "-D" },
  { "-U", "-U" },
  { "--undefine-macro", "-U" },
  { "-isystem", "-isystem" },
  { "--system-include", "-isystem" },
  { "-iquote", "-iquote" },
  { "-idirafter", "-idirafter" },
  { "-include-pch", NULL },
  { "-include", "-include" },
  { "--pre-include", "-include" },
  { "--sysroot", "--sysroot" },
  { "-stdlib", NULL },
  { "-std", "-std" },
  { "--std", "-std" },
  { "-x", "-x" },
  { "--options-file", "@" },
  { "-optf", "@" },
  { "@", "@" },
  { "-Xclang", NULL },
  { "-Xcompiler", NULL },
  { "--compiler-options", NULL },
  { "-Xcudafe", NULL },
  { "-Xptxas", NULL },
};

/* Clang's wrapper of CUDA's headers includes these, which a toolkit may not have. */
static const char *const stand_ins[] = { "texture_fetch_functions.h", "curand_mtgp32_kernel.h" };

gboolean
lw_path_is_source (const char *path)
{
  return lw_text_matches (path, "\\.(c|cc|cpp|cxx|c\\+\\+|C|cu)$");
}

gboolean
lw_path_is_header (const char *path)
{
  return lw_text_matches (
      path, "\\.(h|hh|hpp|hxx|h\\+\\+|cuh|inl|inc|ipp|tcc|tpp|txx|def)$|/include/(.*/)?[^./]+$");
}

/* A pipe would never end. */
static char *
read_file (const char *path, gint64 max_size, GError **error)
{
  g_autofree char *data = NULL;
  gsize size;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    lw_fail (error, LW_ERROR_FAILED, _ ("It is not a text file."));
  else if (lw_file_stamp_get (path).size > max_size)
    lw_fail (error, LW_ERROR_FAILED, _ ("It is larger than %d MiB."), (int) (max_size >> 20));
  else if (g_file_get_contents (path, &data, &size, error))
    return lw_bytes_decode (data, size, error);
  return NULL;
}

/* The newest that @pattern matches under @folder, or NULL. */
static char *
find_newest (const char *folder, const char *pattern)
{
  g_autoptr (GRegex) special = g_regex_new ("[][*?{},\\\\]", LW_REGEX_BYTES, 0, NULL);
  g_autofree char *escaped = g_regex_replace (special, folder, -1, 0, "\\\\\\0", 0, NULL);
  g_autofree char *whole = g_build_filename (escaped, pattern, NULL);
  g_autofree char *newest = NULL;
  gint64 latest = 0;
  glob_t found;

  if (glob (whole, GLOB_BRACE, NULL, &found) != 0)
    return NULL;
  for (gsize i = 0; i < found.gl_pathc; i++)
    if (lw_file_stamp_get (found.gl_pathv[i]).modified > latest)
      {
        latest = lw_file_stamp_get (found.gl_pathv[i]).modified;
        lw_text_set (&newest, found.gl_pathv[i]);
      }
  globfree (&found);
  return g_steal_pointer (&newest);
}

char *
lw_compile_commands_find (const char *root, const char *program)
{
  g_autofree char *folder = g_strdup (program != NULL ? program : "");

  for (char *slash; (slash = strrchr (folder, '/')) != NULL && slash > folder;)
    {
      g_autofree char *path = NULL;

      *slash = '\0';
      path = g_build_filename (folder, LW_COMPILE_COMMANDS_NAME, NULL);
      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&path);
    }
  return find_newest (root, "{,*/,build/*/,out/build/*/}" LW_COMPILE_COMMANDS_NAME);
}

static void
add (Command *command, const char *flag, const char *value)
{
  json_array_add_string_element (command->arguments, flag);
  if (value != NULL)
    json_array_add_string_element (command->arguments, value);
}

static void add_words (Command *command, char **words);

static void
add_options_file (Command *command, const char *name)
{
  g_autofree char *path = g_canonicalize_filename (name, command->directory);
  g_autofree char *text = NULL;
  g_auto (GStrv) words = NULL;

  if (command->is_in_options_file ||
      (text = read_file (path, MAX_OPTIONS_FILE_SIZE, NULL)) == NULL ||
      (words = lw_words_split (text, NULL)) == NULL)
    return;
  command->is_in_options_file = TRUE;
  add_words (command, words);
  command->is_in_options_file = FALSE;
}

/* Clang knew C++23 as “2b” until version 17, and still does. */
static void
add_standard (Command *command, const char *name)
{
  g_autoptr (GString) flag = g_string_new ("-std=");

  g_string_replace (g_string_append (flag, name), "++23", "++2b", 1);
  add (command, flag->str, NULL);
}

/* The driver would expand a value that starts with “@”, wherever it stands. */
static void
add_flag (Command *command, const char *flag, const char *value)
{
  g_auto (GStrv) values =
      g_strsplit (value, ",", command->is_nvcc && g_str_equal (flag, "-I") ? -1 : 1);

  if (g_str_equal (flag, "@"))
    add_options_file (command, value);
  else if (g_str_equal (flag, "-x"))
    command->is_cuda = g_str_has_prefix (value, "cu");
  else if (g_str_equal (flag, "-std"))
    add_standard (command, value);
  else
    for (guint i = 0; values[i] != NULL; i++)
      if (*values[i] != '@' && *values[i] != '-')
        add (command, flag, values[i]);
}

/* A value is the next word, or follows the flag with or without “=”. */
static void
add_words (Command *command, char **words)
{
  for (; *words != NULL; words++)
    for (guint i = 0; i < G_N_ELEMENTS (flags); i++)
      if (g_str_has_prefix (*words, flags[i].name))
        {
          const char *value = *words + strlen (flags[i].name);

          if (*value == '\0' && words[1] != NULL)
            value = *++words;
          if (flags[i].for_clang != NULL)
            add_flag (command, flags[i].for_clang, value + (*value == '='));
          break;
        }
}

/* The folder that has the “include” of this @nvcc, which may be NULL. Conda keeps it deeper. */
static char *
find_toolkit (const char *nvcc)
{
  g_autofree char *real = nvcc != NULL ? lw_file_canonicalize (nvcc) : NULL;
  g_autofree char *prefix = real != NULL ? g_canonicalize_filename ("../..", real) : NULL;
  g_autofree char *header = NULL;

  if (prefix == NULL || !g_utf8_validate (prefix, -1, NULL))
    return NULL;
  header = find_newest (prefix, "include/cuda_runtime.h");
  if (header == NULL)
    header = find_newest (prefix, "targets/*/include/cuda_runtime.h");
  return header != NULL ? g_canonicalize_filename ("../..", header) : NULL;
}

/* Clang 14 to 16 wrap the texture references that CUDA 12 dropped, unless that seems done. */
static void
add_cuda (Command *command, const char *toolkit, const char *folder)
{
  g_autofree char *include = g_build_filename (toolkit, "include", NULL);
  g_autofree char *cccl = g_build_filename (include, "cccl", NULL);
  g_autofree char *path = g_strconcat ("--cuda-path=", toolkit, NULL);

  add (command, "-idirafter", include);
  add (command, "-idirafter", cccl);
  if (!command->is_cuda)
    return;
  add (command, "-xcuda", path);
  add (command, "--cuda-host-only", "-nocudalib");
  add (command, "-Xclang", "-fcuda-allow-variadic-functions");
  add (command, "-D", "__CLANG_CUDA_TEXTURE_INTRINSICS_H__");
  add (command, "-idirafter", folder);
}

/* @words start with the compiler. @toolkit may be NULL. */
static void
add_entry (JsonArray *entries,
           const char *directory,
           const char *file,
           char **words,
           const char *toolkit,
           const char *folder)
{
  g_autofree char *joined = g_canonicalize_filename (file, directory);
  g_autofree char *path = lw_file_canonicalize (joined);
  Command command = { NULL, directory, g_str_has_suffix (words[0], "nvcc"),
                      g_str_has_suffix (file, ".cu") };
  g_autofree char *own_toolkit =
      command.is_nvcc && *words[0] == '/' ? find_toolkit (words[0]) : NULL;
  JsonObject *entry;

  if (!lw_path_is_source (file) || !g_utf8_validate (path, -1, NULL) ||
      !g_utf8_validate (directory, -1, NULL))
    return;

  command.arguments = json_array_new ();
  add (&command, g_str_has_suffix (file, ".c") ? "clang" : "clang++", "-w");
  add (&command, "-ferror-limit=0", g_str_has_suffix (file, ".c") ? NULL : "-std=gnu++17");
  add_words (&command, words + 1);
  if (own_toolkit != NULL || toolkit != NULL)
    add_cuda (&command, own_toolkit != NULL ? own_toolkit : toolkit, folder);
  add (&command, path, NULL);

  entry = json_object_new ();
  json_object_set_string_member (entry, "directory", directory);
  json_object_set_string_member (entry, "file", path);
  json_object_set_array_member (entry, "arguments", command.arguments);
  json_array_add_object_element (entries, entry);
}

static char *
find_default_toolkit (void)
{
  g_autofree char *nvcc = lw_toolkit_find ("nvcc");

  return find_toolkit (nvcc);
}

/* NULL if it has none. */
static GStrv
dup_words (JsonObject *entry)
{
  JsonArray *arguments = lw_member_get_array (entry, "arguments");
  const char *command = lw_member_get_string (entry, "command");
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  if (arguments == NULL)
    return command != NULL ? lw_words_split (command, NULL) : NULL;
  for (guint i = 0; i < lw_elements_count (arguments); i++)
    if (lw_json_node_get_string (json_array_get_element (arguments, i)) != NULL)
      g_strv_builder_add (words, json_array_get_string_element (arguments, i));
  return g_strv_builder_end (words);
}

JsonArray *
lw_compile_commands_translate (const char *text, const char *folder, GError **error)
{
  /* The parser that bounds the size and the depth takes only objects. */
  g_autofree char *wrapped = g_strconcat ("{\"entries\":", text, "\n}", NULL);
  g_autoptr (JsonObject) root = lw_json_parse (wrapped, strlen (wrapped), NULL, error);
  JsonArray *theirs = lw_member_get_array (root, "entries");
  g_autofree char *toolkit = find_default_toolkit ();
  JsonArray *ours;

  if (root != NULL && theirs == NULL)
    lw_fail (error, LW_ERROR_SYNTAX, _ ("It is not a list of commands."));
  if (theirs == NULL)
    return NULL;

  ours = json_array_new ();
  for (guint i = 0; i < lw_elements_count (theirs); i++)
    {
      JsonObject *entry = lw_json_node_get_object (json_array_get_element (theirs, i));
      const char *directory = lw_member_get_string (entry, "directory");
      const char *file = lw_member_get_string (entry, "file");
      g_auto (GStrv) words = dup_words (entry);

      if (directory != NULL && *directory == '/' && file != NULL && words != NULL && *words != NULL)
        add_entry (ours, directory, file, words, toolkit, folder);
    }
  return ours;
}

JsonArray *
lw_compile_commands_read (const char *path, const char *folder, GError **error)
{
  g_autofree char *text = read_file (path, LW_JSON_MAX_SIZE, error);

  return text != NULL ? lw_compile_commands_translate (text, folder, error) : NULL;
}

/* The root, each folder called “include” that leads to a header, and then those of the headers. */
static GStrv
guess_words (GPtrArray *paths, const char *root)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  g_strv_builder_add_many (words, "cc", "-I", root, NULL);
  for (guint i = 0; i < paths->len && g_hash_table_size (seen) < MAX_INCLUDE_FOLDERS; i++)
    {
      const char *path = paths->pdata[i];
      const char *include = g_strrstr (path, "/include/");
      char *folder;

      if (!lw_path_is_header (path) || !g_utf8_validate (path, -1, NULL))
        continue;
      folder = include != NULL ? g_strndup (path, (gsize) (include - path) + strlen ("/include"))
                               : g_path_get_dirname (path);
      if (g_hash_table_add (seen, folder))
        g_strv_builder_add_many (words, include != NULL ? "-I" : "-idirafter", folder, NULL);
    }
  return g_strv_builder_end (words);
}

JsonArray *
lw_compile_commands_guess (GPtrArray *paths, const char *root, const char *folder)
{
  g_autofree char *toolkit = find_default_toolkit ();
  g_auto (GStrv) words = guess_words (paths, root);
  JsonArray *entries = json_array_new ();

  for (guint i = 0; i < paths->len; i++)
    if (json_array_get_length (entries) < LW_COMPILE_COMMANDS_MAX_GUESSES)
      add_entry (entries, root, paths->pdata[i], words, toolkit, folder);
  return entries;
}

char *
lw_compile_commands_dup_anchor (const char *folder)
{
  return g_build_filename (folder, "anchor.c", NULL);
}

static gboolean
save (const char *folder, const char *name, const char *text, GError **error)
{
  g_autofree char *path = g_canonicalize_filename (name, folder);

  return lw_file_save (path, text, strlen (text), error);
}

gboolean
lw_compile_commands_write (JsonArray *entries, const char *folder, GError **error)
{
  g_autofree char *anchor = lw_compile_commands_dup_anchor (folder);
  g_autoptr (JsonNode) root = json_node_init_array (json_node_alloc (), entries);
  g_autofree char *text = NULL;

  add_entry (entries, folder, anchor, (char *[]){ (char *) "cc", NULL }, NULL, folder);
  text = json_to_string (root, FALSE);
  for (guint i = 0; i < G_N_ELEMENTS (stand_ins); i++)
    if (!save (folder, stand_ins[i], "", error))
      return FALSE;
  return save (folder, anchor, "", error) && save (folder, LW_COMPILE_COMMANDS_NAME, text, error);
}
