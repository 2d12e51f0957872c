/* The files of DWARF line tables, versions 2 to 5, little-endian. libdw has no call that gives a
 * file's MD5, by which sources are matched, and 0.188 decodes a table's whole program to list them.
 */

#include "core/source/lw-line-table.h"

#include <dwarf.h>
#include <string.h>

#include "core/cubin/lw-cursor.h"

typedef struct
{
  const LwLineSections *sections;
  LwCursor cursor;
  guint offset_size;
} Reader;

static void
check (Reader *self, gboolean holds)
{
  if (!holds)
    self->cursor = (LwCursor){ .has_failed = TRUE };
}

static const guint8 *
read_block (Reader *self, gsize size)
{
  const guint8 *block = self->cursor.next;

  lw_cursor_skip (&self->cursor, size);
  return block;
}

static const char *
read_string_in (Reader *self, LwSection section)
{
  guint64 offset = lw_cursor_read (&self->cursor, self->offset_size);

  check (self,
         offset < section.size && memchr (section.data + offset, 0, section.size - offset) != NULL);
  return self->cursor.has_failed ? "" : (const char *) section.data + offset;
}

typedef struct
{
  const char *text;
  guint64 number;
  const guint8 *block;
} Field;

static Field
read_field (Reader *self, guint64 form)
{
  switch (form)
    {
    case DW_FORM_string:
      return (Field){ .text = lw_cursor_read_string (&self->cursor) };
    case DW_FORM_line_strp:
      return (Field){ .text = read_string_in (self, self->sections->line_str) };
    case DW_FORM_strp:
      return (Field){ .text = read_string_in (self, self->sections->str) };
    case DW_FORM_udata:
      return (Field){ .number = lw_cursor_read_uleb128 (&self->cursor) };
    case DW_FORM_data1:
      return (Field){ .number = lw_cursor_read (&self->cursor, 1) };
    case DW_FORM_data2:
      return (Field){ .number = lw_cursor_read (&self->cursor, 2) };
    case DW_FORM_data4:
      return (Field){ .number = lw_cursor_read (&self->cursor, 4) };
    case DW_FORM_data8:
      return (Field){ .number = lw_cursor_read (&self->cursor, 8) };
    case DW_FORM_data16:
      return (Field){ .block = read_block (self, LW_MD5_SIZE) };
    default:
      check (self, FALSE);
      return (Field){ 0 };
    }
}

static const char *
get_folder (const GArray *folders, guint64 index)
{
  return folders != NULL && index < folders->len
             ? g_array_index (folders, LwLineTableFile, index).name
             : "";
}

/* Version 5 lists folders and files alike: the fields of an entry, and then the entries. */
static void
read_entries (Reader *self, const GArray *folders, GArray *entries)
{
  guint n_fields = (guint) lw_cursor_read (&self->cursor, 1);
  guint64 fields[G_MAXUINT8][2];

  for (guint i = 0; i < n_fields; i++)
    {
      fields[i][0] = lw_cursor_read_uleb128 (&self->cursor);
      fields[i][1] = lw_cursor_read_uleb128 (&self->cursor);
    }

  for (guint64 count = lw_cursor_read_uleb128 (&self->cursor);
       count > 0 && !self->cursor.has_failed; count--)
    {
      LwLineTableFile entry = { .folder = "" };

      for (guint i = 0; i < n_fields; i++)
        {
          Field field = read_field (self, fields[i][1]);

          if (fields[i][0] == DW_LNCT_path)
            entry.name = field.text;
          else if (fields[i][0] == DW_LNCT_directory_index)
            entry.folder = get_folder (folders, field.number);
          else if (fields[i][0] == DW_LNCT_timestamp)
            entry.time = field.number;
          else if (fields[i][0] == DW_LNCT_size)
            entry.size = field.number;
          else if (fields[i][0] == DW_LNCT_MD5)
            entry.md5 = field.block;
        }
      check (self, entry.name != NULL);
      if (!self->cursor.has_failed)
        g_array_append_val (entries, entry);
    }
}

/* Before version 5, an empty name ends each list, and folder 0 is the compiler's own. */
static void
read_old_entries (Reader *self, GArray *folders, GArray *files)
{
  LwLineTableFile entry = { .name = "" };

  do
    g_array_append_val (folders, entry);
  while (*(entry.name = lw_cursor_read_string (&self->cursor)) != '\0');

  while (*(entry.name = lw_cursor_read_string (&self->cursor)) != '\0')
    {
      entry.folder = get_folder (folders, lw_cursor_read_uleb128 (&self->cursor));
      entry.time = lw_cursor_read_uleb128 (&self->cursor);
      entry.size = lw_cursor_read_uleb128 (&self->cursor);
      g_array_append_val (files, entry);
    }
}

static void
read_header (Reader *self, GArray *files)
{
  g_autoptr (GArray) folders = g_array_new (FALSE, FALSE, sizeof (LwLineTableFile));
  guint64 version = lw_cursor_read (&self->cursor, 2);

  check (self, version >= 2 && version <= 5);
  /* Up to the number of standard opcodes, the fields are the line program's. */
  lw_cursor_skip (&self->cursor,
                  (version >= 5 ? 2 : 0) + self->offset_size + (version >= 4 ? 5 : 4));
  lw_cursor_skip (&self->cursor, lw_cursor_read (&self->cursor, 1) - 1);

  if (version < 5)
    read_old_entries (self, folders, files);
  else
    {
      read_entries (self, NULL, folders);
      read_entries (self, folders, files);
    }
}

void
lw_line_tables_foreach_file (const LwLineSections *sections, LwLineTableFunc func, gpointer data)
{
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (LwLineTableFile));

  for (gsize offset = 0; offset < sections->line.size;)
    {
      const guint8 *start = sections->line.data;
      Reader reader = { sections, { start + offset, sections->line.size - offset }, 4 };
      guint64 length = lw_cursor_read (&reader.cursor, 4);
      gsize end;

      if (length == G_MAXUINT32)
        length = lw_cursor_read (&reader.cursor, reader.offset_size = 8);
      if (reader.cursor.has_failed || length > reader.cursor.left)
        return;

      reader.cursor.left = length;
      end = (gsize) (reader.cursor.next - start) + length;
      read_header (&reader, g_array_set_size (files, 0));
      for (guint i = 0; i < files->len && !reader.cursor.has_failed; i++)
        {
          g_array_index (files, LwLineTableFile, i).table = offset;
          func (&g_array_index (files, LwLineTableFile, i), data);
        }
      offset = end;
    }
}
