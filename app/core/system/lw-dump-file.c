#include "core/system/lw-dump-file.h"

#include <errno.h>
#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/base/lw-machine.h"

static const char *
name_exception (guint32 code)
{
  static const char *const names[] = {
    [4] = "Warp Illegal Instruction",
    [5] = "Warp Out of range Address",
    [6] = "Warp Misaligned Address",
    [7] = "Warp Invalid Address Space",
    [8] = "Warp Invalid PC",
    [9] = "Warp Hardware Stack Overflow",
    [10] = "Device Illegal Address",
    [12] = "Warp Assert",
    [14] = "Warp Illegal Address",
    [17] = "Cluster out of range address",
    [18] = "Cluster target block not present",
    [19] = "Warp Stack Canary",
    [20] = "Warp Tensor Memory Access Check",
    [21] = "Warp Tensor Memory Leak",
    [22] = "Warp Call Requires Newer Driver",
    [23] = "Warp Misaligned PC",
    [24] = "Warp PC Overflow",
    [25] = "Warp Misaligned Register",
    [26] = "Warp Illegal Instruction Encoding",
    [27] = "Warp Illegal Instruction Parameter",
    [28] = "Warp Out of Range Register",
    [29] = "Warp Illegal Constant Address Access",
    [30] = "Warp MMU Fault",
    [31] = "Warp Barrier Arrival Mismatch",
    [32] = "Warp Shared Memory Issue",
    [33] = "Warp API Stack Error",
    [34] = "Warp Block Not Present",
    [35] = "Warp User Stack Overflow",
  };

  return code < G_N_ELEMENTS (names) && names[code] != NULL ? names[code]
                                                            : "Device Unknown Exception";
}

static gboolean
check_damage (const LwDumpScan *scan, GError **error)
{
  switch (scan->damage)
    {
    case LW_DUMP_IS_SOUND:
      return TRUE;
    case LW_DUMP_SECTION_PAST_END:
      return lw_fail (error, LW_ERROR_FAILED,
                      _ ("The dump is damaged: a section lies past its end. Copy or record it "
                         "again."));
    case LW_DUMP_BAD_FIELD:
      {
        g_autofree char *field = g_strndup (scan->bad_field, sizeof scan->bad_field);

        return lw_fail (error, LW_ERROR_FAILED,
                        _ ("The dump is damaged: its %s is %u, which no GPU has. Copy or record "
                           "it again."),
                        field, scan->bad_value);
      }
    case LW_DUMP_MISPLACED_WARPS:
      return lw_fail (error, LW_ERROR_FAILED,
                      _ ("The dump is damaged: it has warps where its GPU has no place for "
                         "them. Copy or record it again."));
    default:
      return lw_fail (error, LW_ERROR_FAILED,
                      _ ("The dump is damaged: its sections cannot be found. Copy or record it "
                         "again."));
    }
}

static GArray *
copy_numbers (const guint64 *numbers, guint64 count)
{
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof *numbers), numbers, (guint) count);
}

static gboolean
take_scan (LwDumpFile *self, const LwBuffer *result, GError **error)
{
  const LwDumpScan *scan = (const LwDumpScan *) result->data;
  guint64 count = (result->size - sizeof *scan) / sizeof *scan->numbers;

  if (result->size < sizeof *scan || MAX (scan->n_marks, scan->n_managed) > count ||
      scan->n_marks + scan->n_managed > count)
    return check_damage (&(LwDumpScan){ .damage = LW_DUMP_LACKS_SECTIONS }, error);

  *self = (LwDumpFile){
    .size = scan->size,
    .state_size = scan->state_size,
    .kernel_entry = scan->kernel_entry,
    .omits_lanes = scan->omits_lanes != 0,
    .has_trap = scan->has_trap != 0,
    .omissions = scan->omissions,
    .modules = copy_numbers (scan->numbers + scan->n_marks + scan->n_managed,
                             count - scan->n_marks - scan->n_managed),
    .managed = copy_numbers (scan->numbers + scan->n_marks, scan->n_managed & ~1ULL),
    .exception = scan->exception != 0 ? name_exception (scan->exception) : NULL,
    .error_pc = scan->error_pc,
  };
  return check_damage (scan, error);
}

gboolean
lw_dump_file_parse (LwDumpFile *self, LwElfFile *file, GError **error)
{
  g_auto (LwMessage) reply = { 0 };
  GBytes *bytes = lw_elf_file_get_bytes (file);

  *self = (LwDumpFile){ 0 };
  lw_dump_scan (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &reply.data);
  return take_scan (self, &reply.data, error);
}

gboolean
lw_dump_file_read (LwDumpFile *self, const char *path, GError **error)
{
  g_auto (LwMessage) reply = { 0 };

  *self = (LwDumpFile){ 0 };
  if (!lw_machine_ask_about (path, &(LwMessage){ LW_REQUEST_SCAN_DUMP }, &reply))
    return lw_fail (error, LW_ERROR_FAILED, "%s", g_strerror (errno));
  return take_scan (self, &reply.data, error);
}

gboolean
lw_dump_file_copy_unmarked (const LwDumpFile *self,
                            const char *path,
                            const char *copy,
                            GError **error)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);
  g_auto (LwMessage) request = { LW_REQUEST_UNMARK_DUMP };

  if (copy != NULL)
    lw_buffer_append_string (&request.data, lw_path_get_native (copy));
  return (copy != NULL && lw_machine_ask_about (path, &request, NULL)) ||
         lw_fail (error, LW_ERROR_FAILED,
                  _ ("It holds an exception (%s) from a warp that has exited. This debugger can "
                     "open only "
                     "a patched copy of such a dump, and the copy cannot be created in %s: %s."),
                  self->exception, lw_machine_get_tmp_dir (machine), g_strerror (errno));
}

void
lw_dump_file_clear (LwDumpFile *self)
{
  g_clear_pointer (&self->modules, g_array_unref);
  g_clear_pointer (&self->managed, g_array_unref);
}

GArray *
lw_dump_file_list_modules (LwElfFile *file, const char *path)
{
  const GElf_Ehdr *header = lw_elf_file_get_header (file);
  g_auto (LwDumpFile) dump = { 0 };

  if (header->e_type == ET_CORE && header->e_machine == EM_CUDA)
    lw_dump_file_read (&dump, path, NULL);
  return dump.modules != NULL ? g_array_ref (dump.modules) : copy_numbers (NULL, 0);
}
