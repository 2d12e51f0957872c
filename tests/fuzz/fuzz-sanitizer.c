/* What compute-sanitizer writes, read both as its XML and as its log. */

#include "core/checker/lw-sanitizer-output.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (LwSanitizerOutput) output = lw_sanitizer_output_new (bytes, bytes, NULL);
  guint count = 0;

  for (guint i = 0; i < output->findings->len; i++)
    {
      LwFinding *finding = g_ptr_array_index (output->findings, i);
      g_autofree char *text = lw_finding_describe (finding);

      g_assert_true (g_utf8_validate (text, -1, NULL));
      g_assert_true ((finding->file != NULL) == (finding->line > 0));
      g_assert_cmpuint (finding->n_threads, <=, finding->count);
      count += finding->kind == LW_FINDING_RACE ? 1 : finding->count;
    }
  g_assert_cmpuint (count, ==, output->n_read);
  g_assert_cmpuint (output->n_warnings + output->n_leaks, <=, output->n_read);
  g_assert_true (output->damage == NULL || g_utf8_validate (output->damage, -1, NULL));
  g_assert_true (output->complaint == NULL || g_utf8_validate (output->complaint, -1, NULL));
  return 0;
}
