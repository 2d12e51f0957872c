/* What the debugger says about where a host variable is. */

#include "core/gdb/lw-gdb-location.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_auto (LwSymbolLocation) location = { 0 };

  lw_symbol_location_parse (&location, text, 0x1004);
  g_assert_true (location.end == 0 || location.end > 0x1004);
  g_assert_nonnull (location.registers);
  return 0;
}
