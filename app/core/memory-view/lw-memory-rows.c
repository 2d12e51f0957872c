/* Cuts a Memory dock's bytes into rows and cells, and keeps its scroll position. */

#include "core/memory-view/lw-memory-model-private.h"

/* Row numbers must stay exact in a scrollbar's doubles. */
#define MAX_ROWS (G_GUINT64_CONSTANT (1) << 52)

const LwMemoryRows *
lw_memory_model_get_rows (LwMemoryModel *self)
{
  return &self->rows;
}

gboolean
lw_memory_model_shows_text (LwMemoryModel *self)
{
  return self->shows_text;
}

const LwCellFormat *
lw_memory_model_pick_format (LwMemoryModel *self, const LwCellFormat *element)
{
  if (self->chosen_format != NULL)
    return self->chosen_format;
  return element != NULL ? element : lw_cell_format_find ("x32", NULL);
}

static guint
count_columns (LwMemoryModel *self, const LwCellFormat *format)
{
  guint fitting = self->fitting_size / lw_cell_format_get_size (format);

  return self->chosen_columns > 0 ? self->chosen_columns
                                  : CLAMP (fitting, 1, LW_MEMORY_MAX_COLUMNS);
}

guint
lw_memory_model_get_page_size (LwMemoryModel *self, const LwCellFormat *format)
{
  return self->rows.n_shown * count_columns (self, format) * lw_cell_format_get_size (format);
}

static guint
get_row_size (const LwMemoryRows *rows)
{
  return rows->n_columns * lw_cell_format_get_size (rows->format);
}

static guint64
get_address (const LwMemoryRows *rows, gint64 row)
{
  return rows->origin + (guint64) row * get_row_size (rows);
}

guint64
lw_memory_model_get_top (LwMemoryModel *self)
{
  return get_address (&self->rows, self->rows.top);
}

/* There is at least a page, so that the origin can be at the top wherever it is. */
static void
scroll_to (LwMemoryRows *rows, gint64 top)
{
  guint64 n_after = (G_MAXUINT64 - rows->origin) / get_row_size (rows);

  rows->first = -(gint64) MIN (rows->origin / get_row_size (rows), MAX_ROWS);
  rows->end = MAX ((gint64) MIN (n_after, MAX_ROWS - 1) + 1, rows->n_shown);
  rows->top = CLAMP (top, rows->first, rows->end - rows->n_shown);
}

void
lw_memory_model_lay_out (LwMemoryModel *self, guint64 origin)
{
  self->rows.format = lw_memory_model_pick_format (self, self->element_format);
  self->rows.n_columns = count_columns (self, self->rows.format);
  self->rows.hexadecimal = self->hexadecimal;
  self->rows.origin = origin;
  self->rows.serial++;
  scroll_to (&self->rows, 0);
}

gboolean
lw_memory_model_reflow (LwMemoryModel *self)
{
  const LwCellFormat *format = lw_memory_model_pick_format (self, self->element_format);

  if (format == self->rows.format && count_columns (self, format) == self->rows.n_columns &&
      self->hexadecimal == self->rows.hexadecimal)
    return FALSE;
  lw_memory_model_lay_out (self, lw_memory_model_get_top (self));
  return TRUE;
}

void
lw_memory_model_update_rows (LwMemoryModel *self)
{
  lw_memory_model_reflow (self);
  if (!lw_model_is_current (self) ||
      (self->is_shown &&
       lw_byte_history_get (self->history, lw_memory_model_get_top (self),
                            lw_memory_model_get_page_size (self, self->rows.format),
                            NULL) == LW_BYTES_PENDING))
    lw_model_queue_refresh (self);
  g_signal_emit_by_name (self, "changed");
}

void
lw_memory_model_set_viewport (LwMemoryModel *self, gint64 top, guint n_rows, guint n_columns)
{
  LwMemoryRows old = self->rows;

  self->rows.n_shown = n_rows;
  scroll_to (&self->rows, self->is_shown ? top : old.top);

  /* A power of two, so that a column keeps its place in the data's own rows. */
  if (self->is_shown)
    self->fitting_size = lw_cell_format_get_size (old.format)
                         << (g_bit_storage (MIN (n_columns, LW_MEMORY_MAX_COLUMNS)) - 1);
  if (lw_memory_model_reflow (self) || self->rows.top != old.top || n_rows != old.n_shown)
    lw_memory_model_update_rows (self);
}

void
lw_memory_model_scroll (LwMemoryModel *self, gint64 pages)
{
  if (!self->is_shown)
    return;
  scroll_to (&self->rows, self->rows.top + pages * self->rows.n_shown);
  lw_memory_model_update_rows (self);
}

void
lw_memory_model_go_to_data (LwMemoryModel *self)
{
  if (!self->is_shown || !self->anchor.has_data_start)
    return;
  lw_memory_model_lay_out (self, self->anchor.data_start);
  lw_memory_model_update_rows (self);
}

char *
lw_memory_model_dup_address (LwMemoryModel *self, gint64 row)
{
  return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", get_address (&self->rows, row));
}

char *
lw_memory_model_dup_cell (LwMemoryModel *self, gint64 row, guint column, LwBytesState *state)
{
  guint size = lw_cell_format_get_size (self->rows.format);
  guint8 bytes[8];

  *state = lw_byte_history_get (
      self->history, get_address (&self->rows, row) + (guint64) column * size, size, bytes);
  if (*state == LW_BYTES_PENDING)
    return NULL;
  return *state == LW_BYTES_UNREADABLE
             ? g_strdup ("??")
             : lw_cell_format_print (self->rows.format, bytes, self->rows.hexadecimal);
}

gboolean
lw_memory_model_is_beyond (LwMemoryModel *self, gint64 row, guint column)
{
  const LwAllocationPlace *allocation = &self->anchor.allocation;
  guint64 end = get_address (&self->rows, row) +
                (column + 1ULL) * lw_cell_format_get_size (self->rows.format);

  return allocation->size > 0 && end > allocation->start + allocation->size;
}

char *
lw_memory_model_dup_text (LwMemoryModel *self, gint64 row)
{
  guint size = get_row_size (&self->rows);
  char *text = self->shows_text ? g_strnfill (size, ' ') : NULL;

  for (guint i = 0; text != NULL && i < size; i++)
    {
      guint8 byte = 0;
      LwBytesState state =
          lw_byte_history_get (self->history, get_address (&self->rows, row) + i, 1, &byte);

      if (state != LW_BYTES_PENDING)
        text[i] = (char) (state == LW_BYTES_UNREADABLE ? '?' : g_ascii_isprint (byte) ? byte : '.');
    }
  return text;
}
