/* The files of DWARF line tables, versions 2 to 5, little-endian. libdw would decode each table's
 * whole program for them, and leave out the checksums. */

#include "core/source/lw-line-table.h"

#include <dwarf.h>
#include <string.h>

typedef struct
{
  const LwLineSections *sections;
  const guint8 *next;
  const guint8 *end;
  guint offset_size;
  gboolean has_failed; /* from then on, all reads give 0 or "" */
} Reader;

static const guint8 *
take (Reader *self, guint64 size)
{
  self->has_failed |= size > (gsize) (self->end - self->next);
  if (self->has_failed)
    return NULL;
  self->next += size;
  return self->next - size;
}

static guint64
read_fixed (Reader *self, guint size)
{
  const guint8 *bytes = take (self, size);
  guint64 value = 0;

  while (bytes != NULL && size > 0)
    value = value << 8 | bytes[--size];
  return value;
}

static guint64
read_uleb (Reader *self)
{
  guint64 value = 0;
  guint64 byte = 0x80;

  for (guint shift = 0; (byte & 0x80) != 0 && shift < 64; shift += 7)
    {
      byte = read_fixed (self, 1);
      value |= (byte & 0x7f) << shift;
    }
  return value;
}

static const char *
read_string (Reader *self)
{
  const guint8 *text =
      take (self, strnlen ((const char *) self->next, (gsize) (self->end - self->next)) + 1);

  return text != NULL ? (const char *) text : "";
}

static const char *
read_string_in (Reader *self, LwSection section)
{
  guint64 offset = read_fixed (self, self->offset_size);

  self->has_failed |=
      offset >= section.size || memchr (section.data + offset, 0, section.size - offset) == NULL;
  return self->has_failed ? "" : (const char *) section.data + offset;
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
      return (Field){ .text = read_string (self) };
    case DW_FORM_line_strp:
      return (Field){ .text = read_string_in (self, self->sections->line_str) };
    case DW_FORM_strp:
      return (Field){ .text = read_string_in (self, self->sections->str) };
    case DW_FORM_udata:
      return (Field){ .number = read_uleb (self) };
    case DW_FORM_data1:
      return (Field){ .number = read_fixed (self, 1) };
    case DW_FORM_data2:
      return (Field){ .number = read_fixed (self, 2) };
    case DW_FORM_data4:
      return (Field){ .number = read_fixed (self, 4) };
    case DW_FORM_data8:
      return (Field){ .number = read_fixed (self, 8) };
    case DW_FORM_data16:
      return (Field){ .block = take (self, LW_MD5_SIZE) };
    default:
      self->has_failed = TRUE;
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
  guint n_fields = (guint) read_fixed (self, 1);
  guint64 fields[G_MAXUINT8][2];

  for (guint i = 0; i < n_fields; i++)
    {
      fields[i][0] = read_uleb (self);
      fields[i][1] = read_uleb (self);
    }

  for (guint64 count = read_uleb (self); count > 0 && !self->has_failed; count--)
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
      self->has_failed |= entry.name == NULL;
      if (!self->has_failed)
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
  while (*(entry.name = read_string (self)) != '\0');

  while (*(entry.name = read_string (self)) != '\0')
    {
      entry.folder = get_folder (folders, read_uleb (self));
      entry.time = read_uleb (self);
      entry.size = read_uleb (self);
      g_array_append_val (files, entry);
    }
}

static void
read_header (Reader *self, GArray *files)
{
  g_autoptr (GArray) folders = g_array_new (FALSE, FALSE, sizeof (LwLineTableFile));
  guint64 version = read_fixed (self, 2);

  self->has_failed |= version < 2 || version > 5;
  /* Up to the number of standard opcodes, the fields are the line program's. */
  take (self, (version >= 5 ? 2 : 0) + self->offset_size + (version >= 4 ? 5 : 4));
  take (self, read_fixed (self, 1) - 1);

  if (version < 5)
    read_old_entries (self, folders, files);
  else
    {
      read_entries (self, NULL, folders);
      read_entries (self, folders, files);
    }
}

/* Tables that are damaged, or of an unknown version, are left out. */
void
lw_line_tables_foreach_file (const LwLineSections *sections, LwLineTableFunc func, gpointer data)
{
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (LwLineTableFile));

  for (gsize offset = 0; offset < sections->line.size;)
    {
      const guint8 *start = sections->line.data;
      Reader reader = { sections, start + offset, start + sections->line.size, 4 };
      guint64 length = read_fixed (&reader, 4);

      if (length == G_MAXUINT32)
        length = read_fixed (&reader, reader.offset_size = 8);
      if (reader.has_failed || length > (gsize) (reader.end - reader.next))
        return;

      reader.end = reader.next + length;
      read_header (&reader, g_array_set_size (files, 0));
      for (guint i = 0; i < files->len && !reader.has_failed; i++)
        {
          g_array_index (files, LwLineTableFile, i).table = offset;
          func (&g_array_index (files, LwLineTableFile, i), data);
        }
      offset = (gsize) (reader.end - start);
    }
}
