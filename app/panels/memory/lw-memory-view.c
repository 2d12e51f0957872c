#include "panels/memory/lw-memory-view.h"

#include <glib/gi18n.h>
#include <string.h>

#define MIN_DECIMAL_CHARS 7

struct _LwMemoryView
{
  LwMemoryModel *model;
  LwCellGrid *grid;
  LwMemoryRows rows; /* that the grid was last given */
};

static char *
get_label (gpointer data, gint64 row)
{
  return lw_memory_model_dup_address (((LwMemoryView *) data)->model, row);
}

static gboolean
is_beyond (gpointer data, gint64 row, guint column)
{
  return lw_memory_model_is_beyond (((LwMemoryView *) data)->model, row, column);
}

static char *
get_cell (gpointer data, gint64 row, guint column, LwCellLook *look)
{
  LwBytesState state;
  char *text = lw_memory_model_dup_cell (((LwMemoryView *) data)->model, row, column, &state);

  *look = state == LW_BYTES_CHANGED ? LW_CELL_CHANGED
          : state == LW_BYTES_READ  ? LW_CELL_PLAIN
                                    : LW_CELL_DIM;
  if (*look == LW_CELL_PLAIN && is_beyond (data, row, column))
    *look = LW_CELL_DIM;
  return text;
}

static char *
get_text (gpointer data, gint64 row)
{
  return lw_memory_model_dup_text (((LwMemoryView *) data)->model, row);
}

static void
on_viewport (LwMemoryView *self)
{
  guint size = lw_cell_format_get_size (lw_memory_model_get_rows (self->model)->format);

  lw_memory_model_set_viewport (
      self->model, lw_cell_grid_get_top (self->grid), lw_cell_grid_get_page_rows (self->grid),
      lw_cell_grid_count_fitting_columns (self->grid,
                                          lw_memory_model_shows_text (self->model) ? size : 0));
}

static guint
count_least_chars (const LwMemoryRows *rows)
{
  static const guint8 zero[8];
  g_autofree char *narrowest = lw_cell_format_print (rows->format, zero, rows->hexadecimal);
  guint size = lw_cell_format_get_size (rows->format);

  return rows->format->is_hex
             ? size * 2
             : MAX ((guint) strlen (narrowest), MIN (size * 3 + 1, MIN_DECIMAL_CHARS));
}

static void
show_rows (LwMemoryView *self, const LwMemoryRows *rows)
{
  gboolean is_renumbered = rows->serial != self->rows.serial;

  /* The width of the cells decides how many columns fit, and so must outlast a change of those. */
  if (is_renumbered && rows->n_columns != self->rows.n_columns &&
      rows->format == self->rows.format && rows->hexadecimal == self->rows.hexadecimal)
    lw_cell_grid_rewind (self->grid);
  else if (is_renumbered)
    lw_cell_grid_reset (self->grid, count_least_chars (rows));

  lw_cell_grid_set_shape (self->grid, rows->first, rows->end, rows->n_columns);
  if (is_renumbered || rows->top != self->rows.top)
    lw_cell_grid_scroll_to (self->grid, rows->top);
  self->rows = *rows;
}

void
lw_memory_view_update (LwMemoryView *self)
{
  if (lw_memory_model_get_anchor (self->model) != NULL)
    show_rows (self, lw_memory_model_get_rows (self->model));
  else
    lw_cell_grid_set_shape (self->grid, 0, 0, 0);

  /* The grid then measures its cells, and reports what fits. */
  lw_cell_grid_scroll_to (self->grid, lw_cell_grid_get_top (self->grid));
}

LwCellGrid *
lw_memory_view_get_grid (LwMemoryView *self)
{
  return self->grid;
}

LwMemoryView *
lw_memory_view_new (LwMemoryModel *model)
{
  static const LwCellSource source = { get_label, get_cell, get_text, .is_beyond = is_beyond };
  LwMemoryView *self = g_new0 (LwMemoryView, 1);

  self->model = model;
  self->grid = lw_cell_grid_new (&source, self, _ ("Memory Contents"));
  g_signal_connect_swapped (self->grid, "viewport", G_CALLBACK (on_viewport), self);
  return self;
}

void
lw_memory_view_free (LwMemoryView *self)
{
  g_free (self);
}
