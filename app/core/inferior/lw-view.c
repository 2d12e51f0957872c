#include "core/inferior/lw-view.h"

static GHashTable *
table_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

LwView *
lw_view_new (LwCaches *caches)
{
  LwView *self = g_rc_box_new0 (LwView);

  self->caches = lw_caches_ref (caches);
  self->device_frames = table_new ();
  self->residences = table_new ();
  self->sources = table_new ();
  self->bookmarks =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  return self;
}

LwView *
lw_view_copy_place (const LwView *self)
{
  LwView *copy = g_rc_box_new (LwView);

  *copy = (LwView){
    .stop_id = self->stop_id,
    .context = self->context,
    .frame = lw_frame_copy (self->frame),
    .top_frame = lw_frame_copy (self->top_frame),
    .devices = g_ptr_array_ref (self->devices),
    .kernels = g_ptr_array_ref (self->kernels),
    .kernel = self->kernel,
    .warp = self->warp,
    .lane = self->lane,
    .gpu_error = g_strdup (self->gpu_error),
    .pid = self->pid,
    .is_recorded = TRUE,
  };
  return copy;
}

static void
view_clear (gpointer data)
{
  LwView *self = data;

  g_clear_pointer (&self->frame, lw_frame_free);
  g_clear_pointer (&self->top_frame, lw_frame_free);
  g_clear_pointer (&self->devices, g_ptr_array_unref);
  g_clear_pointer (&self->kernels, g_ptr_array_unref);
  g_clear_pointer (&self->locator, lw_locator_unref);
  g_free (self->gpu_error);
  g_clear_pointer (&self->device_frames, g_hash_table_unref);
  g_clear_pointer (&self->residences, g_hash_table_unref);
  g_clear_pointer (&self->sources, g_hash_table_unref);
  g_clear_pointer (&self->bookmarks, g_hash_table_unref);
  g_clear_pointer (&self->caches, lw_caches_unref);
}

LwView *
lw_view_ref (LwView *self)
{
  return g_rc_box_acquire (self);
}

void
lw_view_unref (LwView *self)
{
  g_rc_box_release_full (self, view_clear);
}

GPtrArray *
lw_view_list_frames (const LwView *self, LwJob *job, int first, int count, GError **error)
{
  GPtrArray *frames;

  if (self->kernel == NULL || first >= LW_MAX_GPU_DEPTH)
    return lw_gdb_list_frames (job, &self->context.focus, first, count, error);

  /* A frame's line can depend on those around it. */
  frames = lw_gdb_list_frames (job, &self->context.focus, 0, first + count + LW_MAX_LIBRARY_FRAMES,
                               error);
  if (frames == NULL)
    return NULL;
  lw_locator_correct_frames (self->locator, job, &self->warp, self->lane, frames);
  g_ptr_array_remove_range (frames, 0, MIN ((guint) first, frames->len));
  g_ptr_array_set_size (frames, MIN (count, (int) frames->len));
  return frames;
}
