/* The name of a type on the first line, and on the rest a pattern, a value, a source or a name. */

#include <string.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-signature.h"
#include "core/values/lw-cute-layout.h"
#include "core/values/lw-template-parameters.h"
#include "core/values/lw-type-pattern.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *name = g_utf8_make_valid (size > 0 ? (const char *) data : "", (gssize) size);
  g_autofree char *rest = g_strdup (name + strcspn (name, "\n"));
  g_autoptr (GHashTable) captures = lw_captures_new ();
  g_auto (LwCuteLayout) layout = { 0 };
  g_autofree char *brief = NULL;
  guint64 indexes[LW_MAX_MODES];
  g_autoptr (GHashTable) arguments = NULL;

  name[strcspn (name, "\n")] = '\0';
  if (lw_type_pattern_check (g_strstrip (rest), captures, NULL) &&
      lw_type_pattern_match (rest, name, size % 2, captures))
    g_free (lw_captures_substitute (captures, rest));

  if (lw_cute_layout_parse (&layout, name, rest, NULL))
    {
      lw_strides_unravel (&layout.strides, size, TRUE, indexes);
      lw_strides_locate (&layout.strides, indexes);
    }

  arguments = lw_template_arguments_find (rest, name);
  g_free (lw_template_arguments_fill_in (arguments, rest));
  g_free (lw_signature_dup_name (name));
  g_strfreev (lw_signature_list_parameters (name));
  brief = lw_name_shorten (name, (const char *[]){ rest, NULL });
  g_assert_true (g_utf8_validate (brief, -1, NULL));
  return 0;
}
