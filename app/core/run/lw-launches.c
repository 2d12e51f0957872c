#include "core/run/lw-launches.h"

struct _LwLaunches
{
  GHashTable *numbers; /* by the kernel */
  GHashTable *ended;   /* the set of the numbers of those that are known to have ended */
  guint n_calls;       /* that have begun, and have not been announced */
  guint n_skipped;
  gboolean is_closed;
};

LwLaunches *
lw_launches_new (void)
{
  LwLaunches *self = g_new0 (LwLaunches, 1);

  self->numbers = g_hash_table_new (NULL, NULL);
  self->ended = g_hash_table_new (NULL, NULL);
  return self;
}

void
lw_launches_free (LwLaunches *self)
{
  g_hash_table_unref (self->numbers);
  g_hash_table_unref (self->ended);
  g_free (self);
}

void
lw_launches_note_call (LwLaunches *self)
{
  self->n_calls++;
}

guint
lw_launches_note_start (LwLaunches *self, int kernel)
{
  if (!self->is_closed)
    {
      self->n_calls -= self->n_calls > 0;
      g_hash_table_insert (self->numbers, GINT_TO_POINTER (kernel),
                           GUINT_TO_POINTER (lw_launches_get_count (self) + 1));
    }
  return lw_launches_get_number (self, kernel);
}

void
lw_launches_note_end (LwLaunches *self, int kernel)
{
  g_hash_table_add (self->ended, GUINT_TO_POINTER (lw_launches_get_number (self, kernel)));
}

void
lw_launches_skip (LwLaunches *self, guint count)
{
  self->n_skipped = count - g_hash_table_size (self->numbers);
  self->n_calls = 1;
}

gboolean
lw_launches_has_begun (LwLaunches *self, guint number)
{
  return number <= lw_launches_get_count (self) + self->n_calls;
}

void
lw_launches_close (LwLaunches *self)
{
  self->is_closed = TRUE;
  self->n_calls = 0;
}

gboolean
lw_launches_is_closed (LwLaunches *self)
{
  return self->is_closed;
}

guint
lw_launches_get_count (LwLaunches *self)
{
  return self->n_skipped + g_hash_table_size (self->numbers);
}

guint
lw_launches_get_number (LwLaunches *self, int kernel)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, GINT_TO_POINTER (kernel)));

  return number != 0 ? number : LW_LAUNCH_LATER;
}

guint
lw_launches_find_awaited (LwLaunches *self, LwPrefilter *prefilter)
{
  const GArray *named = lw_prefilter_get_launches (prefilter);
  guint first = 0;

  for (guint i = 0; i < named->len; i++)
    {
      guint number = g_array_index (named, guint, i);

      if (number > lw_launches_get_count (self) && (first == 0 || number < first))
        first = number;
    }
  return first;
}

gboolean
lw_launches_may_hit (LwLaunches *self, LwPrefilter *prefilter)
{
  const GArray *named = lw_prefilter_get_launches (prefilter);

  for (guint i = 0; i < named->len; i++)
    {
      guint number = g_array_index (named, guint, i);

      if (lw_launches_has_begun (self, number) &&
          !g_hash_table_contains (self->ended, GUINT_TO_POINTER (number)) &&
          lw_prefilter_passes (prefilter, &(LwCoordinates){ number }))
        return TRUE;
    }
  return lw_prefilter_passes (prefilter, &(LwCoordinates){ LW_LAUNCH_LATER });
}
