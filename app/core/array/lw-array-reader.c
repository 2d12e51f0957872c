/* Reads the elements of an array, wherever they lie, in few large reads. */

#include <string.h>

#include "core/array/lw-array-layout.h"
#include "core/base/lw-fiber.h"
#include "core/memory/lw-memory.h"

/* Elements with gaps between them are read together, gaps and all, up to this many bytes. */
#define GROUP_SIZE (1 << 20)

enum
{
  ROWS,
  COLUMNS,
};

/* Of scattered elements. A column here is a place, with all its components. */
typedef struct
{
  const LwArrayLayout *layout;
  const LwScope *scope;
  LwArray *array;
  gsize place_size;
  gint64 *steps[2]; /* that each row and each column adds to an offset */
} Gathering;

typedef struct
{
  const Gathering *gathering;
  guint first[2];
  guint count[2];
  gint64 lowest; /* of its offsets */
  gint64 highest;
  const guint8 *bytes; /* from the lowest on */
} Tile;

/* Returns how many bytes of elements were read. A gap may be unreadable without harm. */
static gsize
read_rows (const LwArrayLayout *self, const LwScope *scope, guint first, guint count, guint8 *bytes)
{
  gsize row_size = (gsize) self->n_columns * lw_number_type_get_size (self->type);
  gsize span = (count - 1) * self->pitch + row_size;
  LwAddress address = { self->address.space,
                        lw_array_layout_get_offset (self, 0) + first * self->pitch };
  g_autofree guint8 *spread = NULL;
  gsize got;
  guint done = 0;

  if (address.offset < lw_array_layout_get_offset (self, 0))
    return 0;
  if (span == count * row_size)
    return lw_memory_read_bulk (scope, address, span, bytes);

  spread = g_malloc (span);
  got = lw_memory_read_bulk (scope, address, span, spread);
  for (; done < count && done * self->pitch + row_size <= got; done++)
    memcpy (bytes + done * row_size, spread + done * self->pitch, row_size);

  for (; done < count; done++)
    {
      got = read_rows (self, scope, first + done, 1, bytes + done * row_size);
      if (got < row_size)
        return done * row_size + got;
    }
  return count * row_size;
}

static void
read_by_rows (const LwArrayLayout *self, const LwScope *scope, LwArray *array)
{
  guint size = lw_number_type_get_size (self->type);
  guint group = (guint) MAX (GROUP_SIZE / self->pitch, 1);

  for (guint row = 0; row < self->n_rows && array->n_known == row * self->n_columns; row += group)
    array->n_known += (guint) (read_rows (self, scope, row, MIN (group, self->n_rows - row),
                                          array->bytes + (gsize) array->n_known * size) /
                               size);
}

static gint64
locate (const Gathering *self, guint row, guint column)
{
  return lw_strides_finish (&self->layout->strides, (guint64) self->steps[ROWS][row] +
                                                        (guint64) self->steps[COLUMNS][column]);
}

static void
measure (gpointer data)
{
  Tile *self = data;

  self->lowest = G_MAXINT64;
  self->highest = G_MININT64;
  for (guint row = 0; row < self->count[ROWS]; row++)
    for (guint column = 0; column < self->count[COLUMNS]; column++)
      {
        gint64 offset =
            locate (self->gathering, self->first[ROWS] + row, self->first[COLUMNS] + column);

        self->lowest = MIN (self->lowest, offset);
        self->highest = MAX (self->highest, offset);
      }
}

static void
pick (gpointer data)
{
  const Tile *self = data;
  const Gathering *gathering = self->gathering;
  gsize row_size = gathering->array->n_columns * lw_number_type_get_size (gathering->array->type);

  for (guint row = self->first[ROWS]; row < self->first[ROWS] + self->count[ROWS]; row++)
    for (guint i = 0, column = self->first[COLUMNS]; i < self->count[COLUMNS]; i++, column++)
      memcpy (gathering->array->bytes + row * row_size + column * gathering->place_size,
              self->bytes + (guint64) (locate (gathering, row, column) - self->lowest) *
                                gathering->layout->step,
              gathering->place_size);
}

static guint64
get_spread (const Tile *self, guint side)
{
  const gint64 *steps = self->gathering->steps[side] + self->first[side];

  return self->count[side] > 1 ? (guint64) ABS (steps[self->count[side] - 1] - steps[0]) + 1 : 0;
}

/* A tile that is mostly gaps, or cannot be read whole, is halved. */
static void
read_tile (Tile tile)
{
  const Gathering *self = tile.gathering;
  const LwArrayLayout *layout = self->layout;
  guint index = tile.first[ROWS] * layout->n_columns + tile.first[COLUMNS] * layout->components;
  guint64 count = (guint64) tile.count[ROWS] * tile.count[COLUMNS];
  guint side = get_spread (&tile, ROWS) >= get_spread (&tile, COLUMNS) ? ROWS : COLUMNS;
  Tile other = tile;
  guint64 span;

  if (index >= self->array->n_known || lw_job_is_cancelled (self->scope->job))
    return;

  lw_fiber_run_in_thread (measure, &tile);
  span = (guint64) (tile.highest - tile.lowest) * layout->step + self->place_size;
  if (span <= MAX (GROUP_SIZE, 2 * count * self->place_size))
    {
      g_autofree guint8 *bytes = g_malloc (span);
      LwAddress address = { layout->address.space,
                            layout->address.offset + (guint64) tile.lowest * layout->step };

      tile.bytes = bytes;
      if (lw_memory_read_bulk (self->scope, address, span, bytes) == span)
        {
          lw_fiber_run_in_thread (pick, &tile);
          return;
        }
    }
  if (count == 1)
    {
      self->array->n_known = index;
      return;
    }

  tile.count[side] /= 2;
  other.first[side] += tile.count[side];
  other.count[side] -= tile.count[side];
  read_tile (tile);
  read_tile (other);
}

static void
list_steps (gpointer data)
{
  Gathering *self = data;
  const LwStrides *strides = &self->layout->strides;
  guint counts[] = { self->layout->n_rows, self->layout->n_columns / self->layout->components };
  guint64 indexes[LW_MAX_MODES];

  for (guint side = ROWS; side <= COLUMNS; side++)
    {
      self->steps[side] = g_new (gint64, counts[side]);
      for (guint64 i = 0; i < counts[side]; i++)
        {
          lw_strides_unravel (strides, side == ROWS ? i * counts[COLUMNS] : i, FALSE, indexes);
          self->steps[side][i] = (gint64) lw_strides_add_up (strides, indexes);
        }
    }
}

static void
gather (const LwArrayLayout *layout, const LwScope *scope, LwArray *array)
{
  Gathering self = { layout, scope, array,
                     layout->components * lw_number_type_get_size (array->type) };

  lw_fiber_run_in_thread (list_steps, &self);
  array->n_known = array->length;
  read_tile ((Tile){ &self, .count = { layout->n_rows, layout->n_columns / layout->components } });
  g_free (self.steps[ROWS]);
  g_free (self.steps[COLUMNS]);
}

LwArray *
lw_array_layout_read (const LwArrayLayout *self, const LwScope *scope)
{
  LwArray *array = lw_array_new (self->type, self->n_rows, self->n_columns);

  (self->pitch > 0 ? read_by_rows : gather) (self, scope, array);
  return array;
}
