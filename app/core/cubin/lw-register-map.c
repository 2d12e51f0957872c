/* For each function, the table has its name and a count. Each entry is then the index of a word,
 * the PTX register's name, a location, and the offsets of two instructions. */

#include "core/cubin/lw-register-map.h"

#include <string.h>

#include "core/cubin/lw-cursor.h"

/* The top byte of a location. */
enum
{
  CLASS_PREDICATE = 2,
  CLASS_HALF = 4,
  CLASS_REGISTER = 5,
  CLASS_SPILL = 7,
  CLASS_UNIFORM = 11,
};

static int
decode_cell (guint32 location)
{
  int number = (int) (location & 0xffffff);

  switch (location >> 24)
    {
    case CLASS_PREDICATE:
      return number < 7 ? LW_SLOT_P + number : LW_SLOT_NONE;
    case CLASS_HALF:
      return number % 2 == 0 && number / 2 < 255 ? LW_SLOT_R + number / 2 : LW_SLOT_NONE;
    case CLASS_REGISTER:
      return number < 255 ? LW_SLOT_R + number : LW_SLOT_NONE;
    case CLASS_SPILL:
      return LW_SLOT_R + (number >> 16) == LW_SLOT_STACK_POINTER ? LW_CELL_STACK + (number & 0xffff)
                                                                 : LW_SLOT_NONE;
    case CLASS_UNIFORM:
      return number < 255 ? LW_SLOT_UR + number : LW_SLOT_NONE;
    default:
      return LW_SLOT_NONE;
    }
}

/* DWARF spells "%r6" as the number 0x257236. */
static guint64
encode_name (const char *name)
{
  guint64 number = 0;

  if (strlen (name) > sizeof number)
    return 0;
  for (; *name != '\0'; name++)
    number = number << 8 | (guint8) *name;
  return number;
}

static LwAllocation
read_entry (LwCursor *cursor)
{
  LwAllocation entry = { .word = lw_cursor_read (cursor, 4) & 3 };
  guint32 location;

  entry.name = encode_name (lw_cursor_read_string (cursor));
  location = (guint32) lw_cursor_read (cursor, 4);
  entry.cell = decode_cell (location);
  entry.is_whole_register = location >> 24 == CLASS_REGISTER;
  entry.first = (guint) lw_cursor_read (cursor, 4) / LW_INSTRUCTION_SIZE;
  entry.last = (guint) lw_cursor_read (cursor, 4) / LW_INSTRUCTION_SIZE;
  return entry;
}

GArray *
lw_register_map_read (const guint8 *table, gsize size, const char *function)
{
  GArray *allocations = g_array_new (FALSE, FALSE, sizeof (LwAllocation));
  LwCursor cursor = { table, size };
  gboolean is_wanted = FALSE;

  while (cursor.left > 0 && !is_wanted)
    {
      is_wanted = g_str_equal (lw_cursor_read_string (&cursor), function);
      for (guint64 n = lw_cursor_read (&cursor, 4); n > 0 && !cursor.has_failed; n--)
        {
          LwAllocation entry = read_entry (&cursor);

          if (is_wanted && entry.name != 0)
            g_array_append_val (allocations, entry);
        }
    }
  return cursor.has_failed ? g_array_set_size (allocations, 0) : allocations;
}
