/* The text that names a thread, in scripts and in the Focus Picker. */

#include "core/info/lw-navigation.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  LwKernel kernel = { .id = 1, .grid_dim = { 2, 2, 2 }, .block_dim = { 4, 3, 5 } };
  g_autoptr (GPtrArray) kernels = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;
  LwFocus focus = { 0 };
  gboolean parsed;

  g_ptr_array_add (kernels, &kernel);
  parsed = lw_focus_parse (text, &(LwView){ .kernels = kernels }, &focus, &error);
  g_assert_true (parsed == (error == NULL));
  g_assert_true (!parsed || (focus.on_device ? focus.kernel == kernel.id : focus.host_thread >= 0));
  return 0;
}
