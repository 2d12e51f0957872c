#include "core/inferior/lw-scope.h"

void
lw_scope_init (LwScope *self, LwInferior *inferior, LwJob *job, LwView *view)
{
  GSettings *settings = lw_inferior_get_settings (inferior);

  *self = (LwScope){
    .inferior = inferior,
    .job = job,
    .view = lw_view_ref (view),
    .context = view->context,
    .hexadecimal = g_settings_get_boolean (settings, "hexadecimal"),
    .pointers_as_arrays = g_settings_get_boolean (settings, "pointers-as-arrays"),
    .max_elements = g_settings_get_uint (settings, "max-array-elements"),
    .typedefs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
  };
}

void
lw_scope_clear (LwScope *self)
{
  g_clear_pointer (&self->view, lw_view_unref);
  g_clear_pointer (&self->typedefs, g_hash_table_unref);
}
