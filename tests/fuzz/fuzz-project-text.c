/* The plain text that projects read: a line of a build, a .env file, arguments, a path. */

#include "core/base/lw-words.h"
#include "core/project/lw-build-message.h"
#include "core/project/lw-environment-file.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *bytes = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autofree char *text = lw_bytes_to_text (bytes);
  g_autofree char *restored = lw_bytes_from_text (text);
  g_autofree char *visible = lw_bytes_make_visible (bytes);
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) environment = lw_environment_file_parse ((const char *) data, size, notes, NULL);
  g_auto (GStrv) words = lw_words_split (bytes, NULL);
  g_autofree char *joined = lw_words_join (words);
  g_auto (GStrv) split = lw_words_split (joined, NULL);
  g_auto (LwBuildMessage) message = { 0 };

  g_assert_true (g_utf8_validate (text, -1, NULL) && g_utf8_validate (visible, -1, NULL));
  g_assert_cmpstr (restored, ==, bytes);
  g_assert_true (words == NULL ||
                 g_strv_equal ((const char *const *) words, (const char *const *) split));
  lw_build_message_parse (&message, bytes);
  g_assert_true ((message.file != NULL) == (message.line > 0));
  return 0;
}
