#include "core/source/lw-compiled-file.h"

#include <dwarf.h>
#include <string.h>

#include "core/base/lw-text-file.h"
#include "core/source/lw-line-table.h"
#include "core/system/lw-elf-file.h"

#define MIN_WORD_LENGTH 3

typedef struct
{
  char *name;
  int line; /* 0 if unknown */
} Function;

char *
lw_compiled_path_normalize (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, "/");

  return g_strdup (absolute + (*path != '/'));
}

char *
lw_compiled_path_join (const char *folder, const char *name)
{
  return *name == '/' ? g_strdup (name) : g_build_filename (folder, name, NULL);
}

void
lw_compiled_path_add_tails (const char *path, const char *folder, GPtrArray *paths)
{
  for (const char *tail = path; tail != NULL && *tail != '\0'; tail = strchr (tail + 1, '/'))
    g_ptr_array_add (paths, g_build_filename (folder, tail, NULL));
}

void
lw_compiled_file_free (gpointer data)
{
  LwCompiledFile *self = data;

  g_clear_pointer (&self->functions, g_array_unref);
  g_free (self->path);
  g_free (self->md5);
  g_free (self);
}

static gboolean
has_checksum (const char *path, const guint8 *md5)
{
  g_autoptr (GBytes) file = lw_file_map (path);
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  guint8 digest[LW_MD5_SIZE];

  if (file == NULL)
    return FALSE;
  g_checksum_update (checksum, g_bytes_get_data (file, NULL), (gssize) g_bytes_get_size (file));
  g_checksum_get_digest (checksum, digest, &(gsize){ sizeof digest });
  return memcmp (digest, md5, sizeof digest) == 0;
}

/* Clang records a checksum, nvcc a size and a time, and GCC nothing. */
LwLikeness
lw_compiled_file_compare (const LwCompiledFile *self, const char *local_path)
{
  LwFileStamp stamp = lw_file_stamp_get (local_path);

  if (self->md5 != NULL)
    return has_checksum (local_path, self->md5) ? LW_LIKENESS_SAME : LW_LIKENESS_OTHER_CHECKSUM;
  if (self->size == 0)
    return LW_LIKENESS_UNKNOWN;
  if ((guint64) stamp.size != self->size)
    return LW_LIKENESS_OTHER_SIZE;
  return (guint64) stamp.modified / 1000000000 == self->time ? LW_LIKENESS_SAME
                                                             : LW_LIKENESS_SAME_SIZE;
}

static int
add_function (Dwarf_Die *die, void *data)
{
  LwCompiledFile *self = data;
  const char *name = dwarf_diename (die);
  const char *file = dwarf_decl_file (die);
  g_autofree char *path = file != NULL ? lw_compiled_path_join (self->folder, file) : NULL;
  g_autofree char *normal = file != NULL ? lw_compiled_path_normalize (path) : NULL;
  Function function;

  if (name != NULL && g_strcmp0 (normal, self->path) == 0 &&
      !dwarf_hasattr_integrate (die, DW_AT_artificial) &&
      dwarf_decl_line (die, &function.line) == 0)
    {
      function.name = g_strdup (name);
      g_array_append_val (self->functions, function);
    }
  return DWARF_CB_OK;
}

static void
function_clear (gpointer data)
{
  g_free (((Function *) data)->name);
}

/* A module that was built with -lineinfo has only symbols. Its first file holds one of them. */
static void
read_symbols (LwCompiledFile *self, LwElfFile *image)
{
  gsize table = lw_elf_file_find_section (image, ".symtab");
  GElf_Sym symbol;

  for (int i = 0; lw_elf_file_get_symbol (image, table, i, &symbol); i++)
    if (GELF_ST_TYPE (symbol.st_info) == STT_FUNC)
      {
        Function function = { g_strdup (lw_elf_file_get_string (image, table, symbol.st_name)) };

        g_array_append_val (self->functions, function);
      }
}

static void
read_functions (LwCompiledFile *self)
{
  g_autoptr (LwElfFile) elf = lw_elf_file_open (self->object, NULL);
  g_autoptr (LwElfFile) image =
      elf != NULL && self->image != 0 ? lw_elf_file_open_section (elf, self->image) : NULL;
  g_autoptr (Dwarf) dwarf =
      elf != NULL ? lw_elf_file_begin_dwarf (image != NULL ? image : elf) : NULL;
  Dwarf_Die unit;

  if (self->unit != 0 && dwarf_offdie (dwarf, self->unit, &unit) != NULL)
    dwarf_getfuncs (&unit, add_function, self, 0);
  else if (image != NULL && self->is_first)
    read_symbols (self, image);
}

static gboolean
has_functions (LwCompiledFile *self)
{
  if (self->functions == NULL)
    {
      self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
      g_array_set_clear_func (self->functions, function_clear);
      if (lw_file_stamp_equal (self->stamp, lw_file_stamp_get (self->object)))
        read_functions (self);
    }
  return self->functions->len > 0;
}

/* A word before @end is the name. Or it starts the name, which a macro or a template has made
 * longer; or it is part of a mangled one. */
static gboolean
mentions (const char *text, const char *end, const char *name)
{
  for (gsize length; text < end; text += MAX (length, 1))
    {
      g_autofree char *counted = NULL;
      const char *part;

      length = strspn (text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
      if (length == 0)
        continue;
      if (strncmp (name, text, length) == 0 &&
          (length >= MIN_WORD_LENGTH || !g_ascii_isalnum (name[length])))
        return TRUE;
      counted = g_strdup_printf ("%zu%.*s", length, (int) length, text);
      part = strstr (name, counted);
      if (part != NULL && (length >= MIN_WORD_LENGTH || part == name + strlen ("_Z")))
        return TRUE;
    }
  return FALSE;
}

gboolean
lw_compiled_file_fits (LwCompiledFile *self, const char *local_path)
{
  g_autofree char *text = NULL;

  if (!has_functions (self))
    return TRUE;

  text = lw_text_file_read (local_path, &(LwTextFormat){ 0 }, NULL);
  for (guint i = 0; text != NULL && i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);
      const char *line = text;

      for (int number = 1; number < function->line && *line != '\0'; number++)
        line = lw_text_skip_line (line);
      if (*line == '@')
        line = lw_text_skip_line (line);
      if (mentions (line, line + (function->line > 0 ? strcspn (line, "\r\n") : strlen (line)),
                    function->name))
        return TRUE;
    }
  return FALSE;
}
