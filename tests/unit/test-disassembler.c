/* Lanewise's own disassembly of the functions in GPU dumps, against the debugger's. */

#include <stdio.h>
#include <string.h>

#include "core/inferior/lw-addin.h"
#include "core/session/lw-session.h"
#include "core/system/lw-toolkit.h"
#include "core/workbench/lw-settings.h"

/* Of each module, unless the tests are run with "-m slow". */
#define MAX_FUNCTIONS 3

static void
assert_same_flow (const GArray *ours, const GArray *theirs)
{
  g_assert_cmpuint (ours->len, ==, theirs->len);
  for (guint i = 0; i < ours->len; i++)
    {
      LwSassOp one = { 0 };
      LwSassOp other = { 0 };

      g_assert_cmphex (lw_code_at (ours, i)->address, ==, lw_code_at (theirs, i)->address);
      g_assert_cmpint (lw_flow_get_kind (ours, i), ==, lw_flow_get_kind (theirs, i));
      g_assert_cmpint (lw_flow_get_target (ours, i), ==, lw_flow_get_target (theirs, i));
      g_assert_cmpint (lw_flow_is_conditional (ours, i), ==, lw_flow_is_conditional (theirs, i));

      /* cuda-gdb 13 puts an operand of P2R before the opcode. */
      if (strstr (lw_flow_get_text (theirs, i), "PR P2R") != NULL)
        continue;
      lw_sass_parse (lw_flow_get_text (ours, i), &one);
      lw_sass_parse (lw_flow_get_text (theirs, i), &other);
      g_assert_cmpstr (one.opcode, ==, other.opcode);
      g_assert_cmpstr (one.modifiers, ==, other.modifiers);
      g_assert_cmpmem (one.written, one.n_written * sizeof (int), other.written,
                       other.n_written * sizeof (int));
    }
}

static void
compare_functions (LwJob *job, gpointer data)
{
  const LwView *view = data;
  LwGpuCode *code = view->caches->code;
  guint64 pc = view->top_frame->pc;
  LwElfFile *image = lw_cubin_get_image (lw_gpu_code_find_module (code, job, NULL, pc)->cubin);
  gsize section = 0;

  for (guint count = 0; pc != 0 && (count < MAX_FUNCTIONS || g_test_slow ()); count++)
    {
      const GArray *ours = lw_gpu_code_get_function (code, job, &view->context.focus, pc);
      const GArray *lines = lw_gpu_code_get_lines (code, job, &view->context.focus, pc);
      g_autoptr (GArray) theirs = lw_gdb_disassemble_function (job, &view->context, pc, NULL);

      g_test_message ("The function at %" G_GINT64_MODIFIER "x", pc);
      g_assert_null (lw_code_at (ours, 0)->file); /* which only the debugger gives */
      assert_same_flow (ours, theirs);
      assert_same_flow (lines, theirs);
      for (guint i = 0; i < lines->len; i++)
        g_assert_cmpint (lw_code_at (lines, i)->line, ==, lw_code_at (theirs, i)->line);

      for (pc = 0; pc == 0 && ++section < lw_elf_file_count_sections (image);)
        if (lw_elf_file_get_section_header (image, section).sh_flags & SHF_EXECINSTR)
          pc = lw_elf_file_get_section_header (image, section).sh_addr;
    }
}

static void
test_dump (gconstpointer name)
{
  g_autofree char *debugger = lw_toolkit_find ("cuda-gdb");
  g_autofree char *packed =
      g_strconcat (g_test_get_dir (G_TEST_DIST), "/dumps/", name, ".nvcudmp.xz", NULL);
  g_autofree char *path = g_build_filename (g_get_tmp_dir (), "lanewise-test-XXXXXX", NULL);
  g_autoptr (GSubprocessLauncher) launcher = NULL;
  g_autoptr (GSubprocess) xz = NULL;
  g_autoptr (GSettings) settings = NULL;
  g_autoptr (LwSession) session = NULL;
  g_autoptr (LwTarget) target = NULL;
  g_autoptr (LwJob) job = NULL;
  LwInferior *inferior;

  if (debugger == NULL)
    {
      g_test_skip ("needs cuda-gdb");
      return;
    }

  launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_subprocess_launcher_take_stdout_fd (launcher, g_mkstemp (path));
  xz = g_subprocess_launcher_spawn (launcher, NULL, "xz", "-dc", packed, NULL);
  g_assert_true (g_subprocess_wait_check (xz, NULL, NULL));

  settings = lw_settings_new (TRUE);
  session = lw_session_new (settings);
  inferior = lw_session_get_inferior (session);
  target = lw_target_new (LW_TARGET_DUMP, path);
  lw_inferior_open (inferior, target);
  while (lw_session_is_busy (session))
    g_main_context_iteration (NULL, TRUE);
  g_assert_no_errno (remove (path));
  g_assert_true (lw_inferior_is_on_device (inferior));

  job = lw_job_ref (lw_inferior_start_job (inferior, LW_PRIORITY_VISIBLE, compare_functions,
                                           lw_inferior_get_view (inferior), NULL));
  while (!lw_job_is_finished (job))
    g_main_context_iteration (NULL, TRUE);
  g_assert_false (lw_job_is_cancelled (job));

  lw_session_close (session);
  lw_session_wait_for_debuggers (session);
}

static void
test_listing (void)
{
  static const char listing[] = "\t.headerflags\t@\"EF_CUDA_SM90\"\n"
                                "        /*0000*/       LDC R1, c[0x0][0x28] ;\n"
                                "        /*0010*/  @!P0 BRA 0x10;\n";
  g_auto (GStrv) texts = lw_disassembler_parse (listing, 0, 2);

  g_assert_cmpstrv (texts, ((const char *[]){ "LDC R1,c[0x0][0x28]", "@!P0 BRA 0x10", NULL }));
  g_assert_null (lw_disassembler_parse (listing, 0, 3));
  g_assert_null (lw_disassembler_parse ("/*0010*/ NOP;\n", 0, 1));
  g_assert_null (lw_disassembler_parse (listing, 1, 2));
  g_assert_null (lw_disassembler_parse ("/*0000*/ LDC R1, c[0", 0, 1));
}

int
main (int argc, char **argv)
{
  static const char *const usual[] = { "cub", "registers-calls", "faults-release-product",
                                       "hangs-release-library", NULL };

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/disassembler/listing", test_listing);
  /* Other dumps can be named as arguments. */
  for (const char *const *name = argc > 1 ? (const char *const *) argv + 1 : usual; *name != NULL;
       name++)
    {
      g_autofree char *path = g_strconcat ("/disassembler/", *name, NULL);

      g_test_add_data_func (path, *name, test_dump);
    }
  return g_test_run ();
}
