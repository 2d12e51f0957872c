/* The whole image of a GPU module: its code, calls, inlined calls, parameters and strings. */

#include "core/cubin/lw-inline-calls.h"
#include "core/cubin/lw-kernel-info.h"
#include "core/cubin/lw-module-data.h"
#include "fuzz.h"

/* Where the seed's code is loaded. */
#define START 0x10000
#define END 0x10400

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (LwElfFile) image = lw_elf_file_new (bytes);
  g_autoptr (LwCubin) cubin = lw_cubin_new (image);

  for (guint64 address = START; address < END; address += 4 * LW_INSTRUCTION_SIZE)
    {
      LwCodeSection *code = lw_cubin_find_code (cubin, address);
      g_autoptr (GArray) barriers = g_array_new (FALSE, FALSE, sizeof (guint64));
      g_autoptr (GArray) calls = NULL;
      g_autoptr (GArray) parameters = NULL;
      GElf_Sym object;

      lw_cubin_collect_barriers (cubin, address, barriers);
      for (guint i = 0; i < barriers->len; i++)
        g_assert_nonnull (lw_cubin_find_code (cubin, g_array_index (barriers, guint64, i)));
      if (code == NULL)
        continue;

      g_assert_cmpuint (code->bytes.size, <=, size);
      g_assert_cmpuint (code->kernel_size, <=, code->bytes.size);
      calls = lw_code_section_list_inline_calls (code, address);
      g_assert_cmpuint (calls->len, <, size);

      parameters = lw_code_section_list_parameters (code);
      for (guint i = 0; parameters != NULL && i < parameters->len; i++)
        g_assert_cmpuint (g_array_index (parameters, LwKernelParameter, i).size, >, 0);
      if (lw_code_section_find_operand (code, address, &object) ||
          lw_cubin_find_addressed (cubin, (guint) (address - START) / 8, &object))
        g_free (lw_cubin_dup_string (cubin, &object));
    }
  return 0;
}
