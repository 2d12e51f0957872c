#include "core/inferior/lw-caches.h"

#include "core/places/lw-locator.h"

LwCaches *
lw_caches_new (void)
{
  LwCaches *self = g_rc_box_new0 (LwCaches);

  self->code = lw_gpu_code_new ();
  self->function_images = lw_locator_new_images ();
  self->modules = lw_gpu_modules_new ();
  self->device_types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->enum_declarations = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->apertures = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

LwCaches *
lw_caches_ref (LwCaches *self)
{
  return g_rc_box_acquire (self);
}

static void
caches_clear (gpointer data)
{
  LwCaches *self = data;

  lw_gpu_code_unref (self->code);
  g_ptr_array_unref (self->function_images);
  lw_gpu_modules_free (self->modules);
  g_hash_table_unref (self->device_types);
  g_hash_table_unref (self->enum_declarations);
  g_hash_table_unref (self->apertures);
}

void
lw_caches_unref (LwCaches *self)
{
  g_rc_box_release_full (self, caches_clear);
}

void
lw_caches_forget_images (LwCaches *self)
{
  g_ptr_array_unref (self->function_images);
  self->function_images = lw_locator_new_images ();
}
