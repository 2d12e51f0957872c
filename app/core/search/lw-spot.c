#include "core/search/lw-spot.h"

#include <string.h>

#include "core/base/lw-splice.h"
#include "core/base/lw-text-file.h"

#define QUOTE_BYTES_BEFORE 80
#define QUOTE_BYTES 240

G_DEFINE_FINAL_TYPE (LwSpot, lw_spot, LW_TYPE_ROW)

LwSpot *
lw_spot_new (const char *path, GRefString *text, int line, int column)
{
  LwSpot *self = g_object_new (LW_TYPE_SPOT, NULL);

  self->path = g_strdup (path);
  self->text = text != NULL ? g_ref_string_acquire (text) : NULL;
  self->line = line;
  self->column = column;
  return self;
}

LwSpot *
lw_spot_follow (LwSpot *self, GRefString *text)
{
  const char *old_text = self->text != NULL ? self->text : text;
  g_autoptr (GArray) splices = lw_splices_compare (old_text, text);
  LwSpot *moved = lw_spot_new (self->path, text, lw_splices_follow (splices, self->line), 0);
  const char *line = lw_source_find_line (text, moved->line);
  gsize end = (gsize) self->column + (gsize) self->length;

  if (end <= strcspn (line, "\r\n") && g_utf8_validate_len (line, (gsize) self->column, NULL) &&
      g_utf8_validate_len (line, end, NULL) &&
      strncmp (lw_source_find_line (old_text, self->line), line, end) == 0)
    {
      moved->column = self->column;
      moved->length = self->length;
    }
  return moved;
}

void
lw_spot_quote (LwSpot *self, const char *line)
{
  const char *end = line + strcspn (line, "\r\n");
  const char *first = line + strspn (line, " \t");
  const char *from = first;
  const char *to = end;

  if (MIN (self->column, end - line) - (first - line) > QUOTE_BYTES_BEFORE)
    from = g_utf8_prev_char (line + MIN (self->column, end - line) - QUOTE_BYTES_BEFORE + 1);
  if (end - from > QUOTE_BYTES)
    to = g_utf8_prev_char (from + QUOTE_BYTES + 1);
  g_free (self->label);
  self->label = g_strdup_printf ("%s%.*s%s", from > first ? "…" : "", (int) (to - from), from,
                                 to < end ? "…" : "");
  g_strdelimit (self->label, "\t", ' ');
}

GRefString *
lw_source_dup_text (GHashTable *unsaved, const char *path)
{
  GRefString *edited = unsaved != NULL ? g_hash_table_lookup (unsaved, path) : NULL;
  g_autofree char *text = NULL;

  if (edited != NULL)
    return g_ref_string_acquire (edited);
  text = lw_text_file_read (path, &(LwTextFormat){ 0 }, NULL);
  return text != NULL ? g_ref_string_new (text) : NULL;
}

const char *
lw_source_find_line (const char *text, int line)
{
  for (; line > 1 && *text != '\0'; line--)
    text = lw_text_skip_line (text);
  return text;
}

static void
lw_spot_finalize (GObject *object)
{
  LwSpot *self = LW_SPOT (object);

  g_free (self->path);
  g_clear_pointer (&self->text, g_ref_string_release);
  g_free (self->label);

  G_OBJECT_CLASS (lw_spot_parent_class)->finalize (object);
}

static void
lw_spot_class_init (LwSpotClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_spot_finalize;
}

static void
lw_spot_init (LwSpot *self)
{
}
