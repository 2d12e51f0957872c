#include "panels/memory/lw-memory-view.h"

#include <glib/gi18n.h>
#include <string.h>

#include "panels/base/lw-panel.h"

/* Row numbers must stay exact in a scrollbar's doubles. */
#define MAX_ROWS (G_GUINT64_CONSTANT (1) << 52)
#define MIN_DECIMAL_CHARS 7

struct _LwMemoryView
{
  LwMemoryModel *model;
  LwCellGrid *grid;
  guint wanted_columns; /* 0 for as many as fit */
  gboolean shows_text;

  guint serial;
  const LwCellFormat *format;
  gboolean hexadecimal;
  guint columns;
  guint64 origin; /* the address of row 0 */
};

static guint
get_row_size (LwMemoryView *self)
{
  return self->columns * lw_cell_format_get_size (self->format);
}

static guint64
get_address (LwMemoryView *self, gint64 row)
{
  return self->origin + (guint64) row * get_row_size (self);
}

static char *
get_label (gpointer self, gint64 row)
{
  return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", get_address (self, row));
}

static char *
get_cell (gpointer data, gint64 row, guint column, LwCellLook *look)
{
  LwMemoryView *self = data;
  guint size = lw_cell_format_get_size (self->format);
  guint8 bytes[8];
  LwBytesState state = lw_memory_model_get_bytes (
      self->model, get_address (self, row) + (guint64) column * size, size, bytes);

  *look = state == LW_BYTES_CHANGED ? LW_CELL_CHANGED
          : state == LW_BYTES_READ  ? LW_CELL_PLAIN
                                    : LW_CELL_DIM;
  if (state == LW_BYTES_PENDING)
    return NULL;
  return state == LW_BYTES_UNREADABLE
             ? g_strdup ("??")
             : lw_cell_format_print (self->format, bytes, self->hexadecimal);
}

static char *
get_text (gpointer data, gint64 row)
{
  LwMemoryView *self = data;
  char *text = self->shows_text ? g_strnfill (get_row_size (self), ' ') : NULL;

  for (guint i = 0; text != NULL && i < get_row_size (self); i++)
    {
      guint8 byte = 0;
      LwBytesState state =
          lw_memory_model_get_bytes (self->model, get_address (self, row) + i, 1, &byte);

      if (state != LW_BYTES_PENDING)
        text[i] = (char) (state == LW_BYTES_UNREADABLE ? '?' : g_ascii_isprint (byte) ? byte : '.');
    }
  return text;
}

/* The address of the first cell on screen. */
guint64
lw_memory_view_get_top (LwMemoryView *self)
{
  return get_address (self, lw_cell_grid_get_top (self->grid));
}

/* A power of two, so that a column keeps its place in the data's own rows. */
static guint
choose_columns (LwMemoryView *self)
{
  guint fitting = lw_cell_grid_count_fitting_columns (
      self->grid, self->shows_text ? lw_cell_format_get_size (self->format) : 0);

  return self->wanted_columns > 0
             ? self->wanted_columns
             : 1U << (g_bit_storage (MIN (fitting, LW_MEMORY_MAX_COLUMNS)) - 1);
}

static void
shape_grid (LwMemoryView *self)
{
  guint size = get_row_size (self);
  guint64 n_after = (G_MAXUINT64 - self->origin) / size;

  /* At least a page, so that the origin can be at the top wherever it is. */
  lw_cell_grid_set_shape (
      self->grid, -(gint64) MIN (self->origin / size, MAX_ROWS),
      MAX ((gint64) MIN (n_after, MAX_ROWS - 1) + 1, lw_cell_grid_get_page_rows (self->grid)),
      self->columns);
}

/* Keeps the top address when the number of columns changes. */
static void
on_viewport (LwMemoryView *self)
{
  if (lw_memory_model_get_anchor (self->model) == NULL)
    lw_cell_grid_set_shape (self->grid, 0, 0, 0);
  else
    {
      if (choose_columns (self) != self->columns)
        {
          self->origin = lw_memory_view_get_top (self);
          self->columns = choose_columns (self);
          lw_cell_grid_rewind (self->grid);
        }
      shape_grid (self);
    }
  lw_memory_model_set_range (self->model, lw_memory_view_get_top (self),
                             lw_cell_grid_get_page_rows (self->grid) * get_row_size (self));
}

/* Puts the first cell exactly at @offset. */
void
lw_memory_view_go_to (LwMemoryView *self, guint64 offset)
{
  static const guint8 zero[8];
  g_autofree char *narrowest = lw_cell_format_print (self->format, zero, self->hexadecimal);
  guint size = lw_cell_format_get_size (self->format);

  self->origin = offset;
  lw_cell_grid_reset (
      self->grid, self->format->is_hex
                      ? size * 2
                      : MAX ((guint) strlen (narrowest), MIN (size * 3 + 1, MIN_DECIMAL_CHARS)));
}

/* Call it when the model, its format or Hexadecimal Display has changed. */
void
lw_memory_view_update (LwMemoryView *self)
{
  const LwMemoryAnchor *anchor = lw_memory_model_get_anchor (self->model);
  const LwCellFormat *format = lw_memory_model_get_format (self->model);
  gboolean hexadecimal = g_settings_get_boolean (
      lw_inferior_get_settings (lw_model_get_inferior (self->model)), "hexadecimal");
  gboolean has_moved = anchor != NULL && anchor->serial != self->serial;
  guint64 top = has_moved ? anchor->address.offset : lw_memory_view_get_top (self);

  if (has_moved || format != self->format || hexadecimal != self->hexadecimal)
    {
      self->serial = has_moved ? anchor->serial : self->serial;
      self->format = format;
      self->hexadecimal = hexadecimal;
      lw_memory_view_go_to (self, top);
    }

  /* Through the grid, so that no refresh is asked for from within the last one. */
  lw_cell_grid_scroll_to (self->grid, lw_cell_grid_get_top (self->grid));
}

/* @columns is 0 for as many as fit. */
void
lw_memory_view_configure (LwMemoryView *self, guint columns, gboolean shows_text)
{
  self->wanted_columns = MIN (columns, LW_MEMORY_MAX_COLUMNS);
  self->shows_text = shows_text;
  lw_memory_view_update (self);
}

static void
describe_row (LwMemoryView *self, JsonBuilder *builder, gint64 row)
{
  g_autofree char *address = get_label (self, row);
  g_autofree char *text = get_text (self, row);
  JsonArray *changed = json_array_new ();

  json_builder_begin_object (builder);
  lw_json_add_string (builder, "address", address);
  json_builder_begin_array (json_builder_set_member_name (builder, "cells"));
  for (guint column = 0; column < self->columns; column++)
    {
      LwCellLook look;
      g_autofree char *cell = get_cell (self, row, column, &look);

      json_builder_add_string_value (builder, cell != NULL ? cell : "");
      if (look == LW_CELL_CHANGED)
        json_array_add_int_element (changed, column);
    }
  json_builder_end_array (builder);
  json_builder_add_value (json_builder_set_member_name (builder, "changed"),
                          json_node_init_array (json_node_alloc (), changed));
  json_array_unref (changed);
  if (text != NULL)
    lw_json_add_string (builder, "text", text);
  json_builder_end_object (builder);
}

void
lw_memory_view_describe (LwMemoryView *self, JsonBuilder *builder)
{
  guint n_rows = lw_memory_model_get_anchor (self->model) != NULL
                     ? lw_cell_grid_get_page_rows (self->grid)
                     : 0;

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < n_rows; i++)
    describe_row (self, builder, lw_cell_grid_get_top (self->grid) + i);
  json_builder_end_array (builder);
}

LwCellGrid *
lw_memory_view_get_grid (LwMemoryView *self)
{
  return self->grid;
}

/* The grid is floating, and must be gone before the view is freed. */
LwMemoryView *
lw_memory_view_new (LwMemoryModel *model)
{
  static const LwCellSource source = { get_label, get_cell, get_text, FALSE, 0 };
  LwMemoryView *self = g_new0 (LwMemoryView, 1);

  self->model = model;
  self->format = lw_memory_model_get_format (model);
  self->columns = 1;
  self->grid = lw_cell_grid_new (&source, self, _ ("Memory Contents"));
  g_signal_connect_swapped (self->grid, "viewport", G_CALLBACK (on_viewport), self);
  lw_memory_view_go_to (self, 0);
  return self;
}

void
lw_memory_view_free (LwMemoryView *self)
{
  g_free (self);
}
