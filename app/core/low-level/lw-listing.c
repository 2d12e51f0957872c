#include "core/low-level/lw-listing.h"

#include <string.h>

#include "core/base/lw-text-file.h"
#include "core/base/lw-text.h"

/* Instructions on each side of the anchor. */
#define REACH 1500
#define MAX_SOURCE_WIDTH 200

/* A source file, and where its lines start as far as it has been read. */
typedef struct
{
  char *text; /* NULL if it is not here */
  GPtrArray *starts;
} Source;

static void
source_free (gpointer data)
{
  Source *self = data;

  g_free (self->text);
  g_ptr_array_unref (self->starts);
  g_free (self);
}

static Source *
get_source (GHashTable *sources, LwSourceMap *source_map, const char *file)
{
  Source *self = g_hash_table_lookup (sources, file);
  g_autofree char *path = NULL;

  if (self != NULL)
    return self;

  path = lw_source_map_resolve (source_map, file);
  self = g_new (Source, 1);
  self->text = path != NULL ? lw_text_file_read (path, &(LwTextFormat){ 0 }, NULL) : NULL;
  self->starts = g_ptr_array_new ();
  g_ptr_array_add (self->starts, self->text);
  g_hash_table_insert (sources, (gpointer) file, self);
  return self;
}

/* Empty if there is no such line. */
static char *
dup_source_line (Source *self, int line)
{
  g_autofree char *bytes = NULL;
  const char *start;

  if (self->text == NULL || line < 1)
    return g_strdup ("");
  while (*(start = self->starts->pdata[MIN ((guint) line, self->starts->len) - 1]) != '\0' &&
         self->starts->len < (guint) line)
    g_ptr_array_add (self->starts, (gpointer) lw_text_skip_line (start));

  bytes = g_strndup (start, MIN (strcspn (start, "\r\n"), MAX_SOURCE_WIDTH));
  return g_strstrip (lw_text_for_display (bytes));
}

/* cuda-gdb disassembles the module's file, in which the target of a call is yet to be filled in:
 * it reads 0 in a live program, and is garbled in a dump. */
static char *
dup_instruction_text (const char *text)
{
  const char *last_word = strrchr (text, ' ');

  if (strstr (text, "CALL.ABS") != NULL && last_word != NULL && g_str_has_prefix (last_word, " 0x"))
    return g_strdup_printf ("%.*s ???", (int) (last_word - text), text);
  return g_strdup (text);
}

static void
line_clear (gpointer data)
{
  LwListingLine *self = data;

  g_free (self->text);
  g_free (self->file);
}

GArray *
lw_listing_new (const GArray *code, guint64 anchor, LwSourceMap *source_map)
{
  g_autoptr (GHashTable) sources =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, source_free);
  GArray *listing = g_array_new (FALSE, FALSE, sizeof (LwListingLine));
  const LwInstruction *previous = NULL;
  guint middle = 0;

  g_array_set_clear_func (listing, line_clear);
  while (middle < code->len && g_array_index (code, LwInstruction, middle).address < anchor)
    middle++;

  for (guint i = middle - MIN (middle, REACH); i < MIN (code->len, middle + REACH); i++)
    {
      const LwInstruction *item = &g_array_index (code, LwInstruction, i);
      LwListingLine line = { FALSE, item->address, dup_instruction_text (item->text),
                             g_strdup (item->file), item->line };

      if (item->file != NULL && (previous == NULL || previous->line != item->line ||
                                 g_strcmp0 (previous->file, item->file) != 0))
        {
          LwListingLine heading = { TRUE, 0,
                                    dup_source_line (get_source (sources, source_map, item->file),
                                                     lw_source_map_to_saved_line (
                                                         source_map, item->file, item->line)),
                                    g_strdup (item->file), item->line };

          g_array_append_val (listing, heading);
        }
      g_array_append_val (listing, line);
      previous = item;
    }
  return listing;
}

int
lw_listing_find (const GArray *listing, guint64 address)
{
  for (guint i = 0; listing != NULL && i < listing->len; i++)
    if (!g_array_index (listing, LwListingLine, i).is_source &&
        g_array_index (listing, LwListingLine, i).address == address)
      return (int) i;
  return -1;
}
