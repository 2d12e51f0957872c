/* The JSON files of a capture, and Python's tables of lines. What is accepted is written and read
 * again, and must stay as it is.
 */

#include <string.h>

#include "core/capture/lw-evidence.h"
#include "core/capture/lw-python-stack.h"
#include "fuzz.h"

static char *
rewrite (const char *data, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LwCapturedProcess) process = lw_captured_process_parse (data, size, &error);
  g_autoptr (LwCaptureSummary) summary = lw_capture_summary_parse (data, size, NULL);

  g_assert_true ((process == NULL) == (error != NULL));
  if (process == NULL)
    return summary != NULL ? lw_capture_summary_print (summary) : NULL;
  g_free (lw_captured_process_describe_end (process));
  return lw_captured_process_print (process);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *once = rewrite ((const char *) data, size);
  g_autofree char *twice = once != NULL ? rewrite (once, strlen (once)) : NULL;

  g_assert_cmpstr (once, ==, twice);
  for (int version = 9; version <= 11; version++)
    g_assert_cmpint (lw_python_find_line (version, data, size, 1, (int) size), >=, 0);
  return 0;
}
