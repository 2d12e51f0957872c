/* A line for the Console. Whatever it is, the result has all that the Console will use. */

#include <string.h>

#include "core/gdb/lw-gdb-command.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *line = g_strndup (size > 0 ? (const char *) data : "", size);

  for (gboolean on_dump = FALSE; on_dump <= TRUE; on_dump++)
    {
      LwDebuggerCommand command;

      lw_gdb_parse_command (line, on_dump, &command);
      g_assert_true (g_str_has_suffix (line, command.argument));
      g_assert_true (command.kind == LW_COMMAND_PLAIN || command.name != NULL);
      if (command.kind == LW_COMMAND_ACTION || command.kind == LW_COMMAND_REFUSED)
        g_assert_nonnull (command.detail);
    }
  return 0;
}
