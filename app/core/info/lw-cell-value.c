#include "core/info/lw-cell-value.h"

#include <glib/gi18n.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

const char *
lw_cell_value_format (const LwCellValue *self, LwCellBuffer *buffer)
{
  char *text = buffer->bytes;

  if (self->is_missing)
    return "";

  switch (self->type)
    {
    case LW_CELL_VALUE_TEXT:
      return self->text != NULL ? self->text : "";
    case LW_CELL_VALUE_FLAG:
      return self->number != 0 ? _ ("Yes") : _ ("No");
    case LW_CELL_VALUE_NUMBER:
      return lw_int128_format (self->number, text);
    case LW_CELL_VALUE_INDEX:
      g_snprintf (text, sizeof *buffer, "(%u,%u,%u)", self->index.x, self->index.y, self->index.z);
      return text;
    default:
      g_snprintf (text, sizeof *buffer, "0x%08" G_GINT64_MODIFIER "x", (guint64) self->number);
      return text;
    }
}

const char *
lw_cell_value_format_english (const LwCellValue *self, LwCellBuffer *buffer)
{
  if (self->type == LW_CELL_VALUE_FLAG && !self->is_missing)
    return self->number != 0 ? "Yes" : "No";
  return self->english != NULL ? self->english : lw_cell_value_format (self, buffer);
}

int
lw_cell_value_compare (const LwCellValue *a, const LwCellValue *b)
{
  if (a->is_missing || b->is_missing)
    return b->is_missing - a->is_missing;
  if (a->type == LW_CELL_VALUE_TEXT)
    return a->text == b->text
               ? 0
               : strverscmp (a->text != NULL ? a->text : "", b->text != NULL ? b->text : "");
  if (a->type != LW_CELL_VALUE_INDEX)
    return COMPARE (a->number, b->number);
  if (a->index.z != b->index.z)
    return COMPARE (a->index.z, b->index.z);
  return a->index.y != b->index.y ? COMPARE (a->index.y, b->index.y)
                                  : COMPARE (a->index.x, b->index.x);
}
