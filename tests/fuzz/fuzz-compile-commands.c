/* A compile_commands.json. No flag of its own that could load code may reach clangd. */

#include "core/base/lw-json.h"
#include "core/base/lw-text.h"
#include "core/symbols/lw-compile-commands.h"
#include "fuzz.h"

#define HARMLESS                                                                                   \
  "^([^-@]|$|-(w|I|D|U|isystem|iquote|idirafter|include|-sysroot|ferror-limit=0|xcuda|nocudalib"   \
  "|-cuda-host-only|Xclang|fcuda-allow-variadic-functions)$|-std=|--cuda-path=)"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonArray) entries = lw_compile_commands_translate (text, "/folder", &error);

  g_assert_true ((entries == NULL) == (error != NULL));
  for (guint i = 0; i < lw_elements_count (entries); i++)
    {
      JsonArray *words =
          lw_member_get_array (json_array_get_object_element (entries, i), "arguments");

      for (guint j = 0; j < lw_elements_count (words); j++)
        g_assert_true (lw_text_matches (json_array_get_string_element (words, j), HARMLESS));
    }
  return 0;
}
