/* The sections of a GPU module that Lanewise decodes itself: the register map and the call frames.
 */

#include "core/cubin/lw-register-map.h"
#include "core/cubin/lw-unwind.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GArray) allocations = lw_register_map_read (data, size, "f");
  LwUnwind unwind;

  for (guint i = 0; i < allocations->len; i++)
    g_assert_cmpint (g_array_index (allocations, LwAllocation, i).cell, >=, LW_SLOT_NONE);

  lw_unwind_init (&unwind, TRUE);
  for (guint64 pc = 0x1000; pc < 0x1100 && lw_unwind_step (&unwind, data, size, pc);)
    pc += 0x40;
  g_assert_cmpint (unwind.depth, >=, 0);
  for (guint i = 0; i < G_N_ELEMENTS (unwind.cells); i++)
    g_assert_cmpint (unwind.cells[i], >=, LW_SLOT_NONE);
  return 0;
}
