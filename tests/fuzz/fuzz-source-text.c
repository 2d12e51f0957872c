/* What is told of C++ text without compiling it, and a spot that follows an edit of it. */

#include <string.h>

#include "core/search/lw-spot.h"
#include "core/symbols/lw-source-text.h"
#include "fuzz.h"

#define MAX_LINES 8
#define MAX_COLUMNS 40

static void
check_name (const char *text, const LwReference *reference)
{
  int line = reference->line;
  const char *name = lw_source_find_name (text, reference->name, &line, TRUE);

  if (name == NULL)
    return;
  g_assert_true (g_str_has_prefix (name, reference->name));
  g_assert_true (lw_source_find_line (text, line) <= name);
  g_assert_true (name < lw_source_find_line (text, line + 1));
  g_assert_true (!lw_source_is_in_scope (name, reference->start) || name <= reference->start);
  lw_source_is_prototype (name);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *valid = g_utf8_make_valid (size > 0 ? (const char *) data : "", (gssize) size);
  g_autoptr (GRefString) text = g_ref_string_new (valid);
  g_autoptr (GRefString) edited =
      g_ref_string_new (g_utf8_offset_to_pointer (valid, g_utf8_strlen (valid, -1) / 3));

  for (int line = 1; line <= MAX_LINES; line++)
    {
      int column = (int) ((size + (gsize) line * 7) % MAX_COLUMNS);
      g_autoptr (LwSpot) spot = lw_spot_new ("/a.cu", text, line, column);
      g_autoptr (LwSpot) moved = lw_spot_follow (spot, edited);
      g_auto (LwReference) reference = { 0 };

      g_assert_cmpuint (moved->column, <=, strlen (lw_source_find_line (edited, moved->line)));
      lw_spot_quote (spot, lw_source_find_line (text, line));
      g_assert_true (g_utf8_validate (spot->label, -1, NULL));
      if (lw_reference_parse (&reference, text, line, column))
        check_name (text, &reference);
    }
  return 0;
}
