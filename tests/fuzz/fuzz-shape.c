/* The shape field of the Array dock. */

#include "core/array/lw-shape.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_auto (LwShape) shape = { 0 };
  g_autoptr (GError) error = NULL;

  g_strfreev (lw_slice_split (text));
  if (!lw_shape_parse (&shape, text, &error))
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return 0;
    }

  g_assert_cmpuint (shape.extents->len, >, 0);
  g_assert_true (shape.strides->len <= 1 || shape.strides->len == shape.extents->len);
  return 0;
}
