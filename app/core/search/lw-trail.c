#include "core/search/lw-trail.h"

#include "core/base/lw-file-access.h"

void
lw_trail_clear (LwTrail *self)
{
  g_queue_clear_full (&self->back, g_object_unref);
  g_queue_clear_full (&self->forward, g_object_unref);
}

static void
push (GQueue *spots, LwSpot *spot)
{
  LwSpot *nearest = g_queue_peek_head (spots);

  if (nearest != NULL && nearest->line == spot->line && g_str_equal (nearest->path, spot->path))
    g_object_unref (g_queue_pop_head (spots));
  g_queue_push_head (spots, g_object_ref (spot));
  if (spots->length > LW_TRAIL_MAX_SPOTS)
    g_object_unref (g_queue_pop_tail (spots));
}

void
lw_trail_leave (LwTrail *self, LwSpot *here)
{
  g_queue_clear_full (&self->forward, g_object_unref);
  push (&self->back, here);
}

LwSpot *
lw_trail_step (LwTrail *self, LwSpot *here, gboolean is_forward)
{
  LwSpot *next;

  while ((next = g_queue_pop_head (is_forward ? &self->forward : &self->back)) != NULL &&
         !lw_file_test (next->path, G_FILE_TEST_EXISTS))
    g_object_unref (next);
  if (next != NULL && here != NULL)
    push (is_forward ? &self->back : &self->forward, here);
  return next;
}
