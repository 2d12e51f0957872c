/* The image is the fuzzer's seed. It is this code, built with -lineinfo for sm_90 and given the
 * address 0x10000:
 *
 *   1  __device__ __noinline__ void meet () { __syncthreads (); }
 *   2  __device__ __forceinline__ void put (int *p) { *p = 1; }
 *   3  __device__ __forceinline__ void outer (int *p) { put (p); }
 *   4  __global__ void kernel (int *p) { outer (p); meet (); }
 */

#include <string.h>

#include "core/cubin/lw-inline-calls.h"
#include "core/cubin/lw-kernel-info.h"

#define START 0x10000

static GByteArray *
read_image (void)
{
  const char *path = g_test_get_filename (G_TEST_DIST, "fuzz/seeds/cubin-image/lineinfo", NULL);
  char *data;
  gsize size;

  g_assert_true (g_file_get_contents (path, &data, &size, NULL));
  return g_byte_array_new_take ((guint8 *) data, size);
}

static LwCubin *
load (GByteArray *array)
{
  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (array);
  g_autoptr (LwElfFile) image = lw_elf_file_new (bytes);

  return lw_cubin_new (image);
}

static LwCubin *
load_as (guint8 abi_version, guint32 flags)
{
  GByteArray *array = read_image ();

  array->data[EI_ABIVERSION] = abi_version;
  memcpy (array->data + offsetof (Elf64_Ehdr, e_flags), &flags, sizeof flags);
  return load (array);
}

/* 0 if there is none. */
static guint64
find_opcode (const LwCodeSection *code, LwOpcode opcode)
{
  for (guint64 at = START; lw_code_section_contains (code, at); at += LW_INSTRUCTION_SIZE)
    if (lw_code_section_get_opcode (code, at) == opcode)
      return at;
  return 0;
}

static void
test_code (void)
{
  g_autoptr (LwCubin) cubin = load (read_image ());
  LwCodeSection *code = lw_cubin_find_code (cubin, START);
  guint64 store = find_opcode (code, LW_OPCODE_MEMORY);
  guint64 barrier = find_opcode (code, LW_OPCODE_BARRIER);
  g_autoptr (GArray) calls = lw_code_section_list_inline_calls (code, store);
  g_autoptr (GArray) barriers = g_array_new (FALSE, FALSE, sizeof (guint64));

  g_assert_null (lw_cubin_find_code (cubin, START - 1));
  g_assert_cmpuint (store - START, <, code->kernel_size);
  g_assert_cmpuint (barrier, >=, START + code->kernel_size);

  g_assert_cmpuint (calls->len, ==, 3);
  g_assert_cmpint (g_array_index (calls, LwInlineCall, 1).line, ==, 3);
  g_assert_true (g_str_has_prefix (g_array_index (calls, LwInlineCall, 1).function, "_Z"));
  g_assert_cmpint (g_array_index (calls, LwInlineCall, 2).line, ==, 4);
  g_assert_null (g_array_index (calls, LwInlineCall, 2).function);

  g_assert_true (lw_cubin_collect_barriers (cubin, START, barriers));
  g_assert_cmpmem (barriers->data, barriers->len * sizeof barrier, &barrier, sizeof barrier);
}

static void
test_generations (void)
{
  g_autoptr (LwCubin) older = load_as (7, 0x5a055a);
  g_autoptr (LwCubin) newer = load_as (8, 0x6006402);
  g_autoptr (LwCubin) unknown = load_as (8, 0x600c802);
  g_autoptr (GArray) barriers = g_array_new (FALSE, FALSE, sizeof (guint64));

  g_assert_true (lw_cubin_get_generation (older) == lw_gpu_generation_find (90));
  g_assert_true (lw_cubin_get_generation (newer) == lw_gpu_generation_find (100));
  g_assert_cmpuint (find_opcode (lw_cubin_find_code (unknown, START), LW_OPCODE_BARRIER), ==, 0);
  g_assert_false (lw_cubin_collect_barriers (unknown, START, barriers));
}

static void
test_parameters (void)
{
  g_autoptr (LwCubin) cubin = load (read_image ());
  g_autoptr (GArray) parameters =
      lw_code_section_list_parameters (lw_cubin_find_code (cubin, START));

  g_assert_cmpuint (parameters->len, ==, 1);
  g_assert_cmpuint (g_array_index (parameters, LwKernelParameter, 0).offset, ==,
                    lw_cubin_get_generation (cubin)->parameters);
  g_assert_cmpuint (g_array_index (parameters, LwKernelParameter, 0).size, ==, sizeof (int *));
}

static void
test_truncated (void)
{
  GByteArray *array = read_image ();
  g_autoptr (LwCubin) cubin = load (g_byte_array_set_size (array, array->len / 2));

  g_assert_true (lw_elf_file_is_truncated (lw_cubin_get_image (cubin)));
  g_assert_null (lw_cubin_find_code (cubin, START));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cubin/code", test_code);
  g_test_add_func ("/cubin/generations", test_generations);
  g_test_add_func ("/cubin/parameters", test_parameters);
  g_test_add_func ("/cubin/truncated", test_truncated);
  return g_test_run ();
}
