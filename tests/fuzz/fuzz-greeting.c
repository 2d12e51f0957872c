/* What a job says: a rank's greeting, a launcher's errors, and a list of ranks. */

#include <string.h>

#include "core/base/lw-rank-list.h"
#include "core/base/lw-text.h"
#include "core/session/lw-launcher.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *bytes = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autofree char *text = lw_text_for_display (bytes);
  g_autofree char *cause = lw_launcher_find_cause (text, size % 2 == 0);
  g_auto (GStrv) words = g_strsplit (bytes, "\n", -1);
  g_autoptr (LwGreeting) greeting = lw_greeting_parse (words);

  g_assert_true (g_utf8_validate (cause, -1, NULL) && strchr (cause, '\n') == NULL);
  g_assert_true (greeting->rank >= -1 && greeting->size >= -1 && greeting->pid >= 0);
  if (lw_rank_list_check (bytes, NULL))
    g_assert_true (lw_rank_list_contains (
        bytes, (guint) g_ascii_strtoull (bytes + strspn (bytes, ", "), NULL, 10)));
  return 0;
}
