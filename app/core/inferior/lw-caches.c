#include "core/inferior/lw-caches.h"

LwCaches *
lw_caches_new (LwGpuCode *code)
{
  LwCaches *self = g_rc_box_new0 (LwCaches);

  self->code = code;
  self->device_types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->block_types =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_hash_table_unref);
  self->template_arguments =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_hash_table_unref);
  self->known_types = g_ptr_array_new ();
  self->named_types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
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
  g_hash_table_unref (self->device_types);
  g_hash_table_unref (self->block_types);
  g_hash_table_unref (self->template_arguments);
  g_ptr_array_unref (self->known_types);
  g_hash_table_unref (self->named_types);
  g_hash_table_unref (self->enum_declarations);
  g_hash_table_unref (self->apertures);
}

void
lw_caches_unref (LwCaches *self)
{
  g_rc_box_release_full (self, caches_clear);
}
