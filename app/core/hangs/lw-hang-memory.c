/* What the analysis reads of the kernel, each thing once. */

#include "core/hangs/lw-hang-analysis.h"

#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/memory/lw-memory.h"

typedef struct
{
  guint64 offset;
  guint size;
  gboolean is_known;
  guint64 value;
} Reading;

static const LwFocus *
get_thread (const LwResidentBlock *block)
{
  return &lw_resident_block_at (block, 0)->threads.first;
}

static const LwFocus *
get_any_thread (const LwHangAnalysis *self)
{
  return get_thread (g_ptr_array_index (self->blocks, 0));
}

gboolean
lw_hang_analysis_read (
    LwHangAnalysis *self, LwResidentBlock *block, LwAddress address, guint size, guint64 *value)
{
  GHashTable *readings = address.space == LW_SPACE_SHARED ? block->shared : self->global;
  const Reading *known = g_hash_table_lookup (readings, &address.offset);
  Reading reading = known != NULL ? *known : (Reading){ address.offset };

  if (address.space != LW_SPACE_SHARED && address.space != LW_SPACE_GLOBAL)
    return FALSE;

  if (reading.size != size)
    {
      LwScope scope = *self->scope;
      guint8 valid[sizeof *value];

      scope.context = (LwContext){ *get_thread (block) };
      reading = (Reading){ address.offset, size };
      lw_memory_read (&scope, address, size, (guint8 *) &reading.value, valid);
      reading.value = GUINT64_FROM_LE (reading.value);
      reading.is_known = valid[0] && valid[size - 1];
      g_hash_table_add (readings, g_memdup2 (&reading, sizeof reading));
    }
  *value = reading.value;
  return reading.is_known;
}

gboolean
lw_hang_analysis_read_constant (LwHangAnalysis *self, guint32 key, guint32 *value)
{
  const LwWord *known = g_hash_table_lookup (self->constants, GUINT_TO_POINTER (key));
  LwWord word = known != NULL ? *known : (LwWord){ 0 };

  if (known == NULL)
    {
      word.is_known = lw_gdb_read_constant (self->scope->job, get_any_thread (self), key >> 24,
                                            key & 0xffffff, &word.value);
      g_hash_table_insert (self->constants, GUINT_TO_POINTER (key), g_memdup2 (&word, sizeof word));
    }
  *value = word.value;
  return word.is_known;
}

const GArray *
lw_hang_analysis_find_code (LwHangAnalysis *self, guint64 pc, guint *index)
{
  const GArray *code = lw_gpu_code_get_function (self->scope->view->caches->code, self->scope->job,
                                                 get_any_thread (self), pc);
  int found = code != NULL ? lw_flow_find (code, pc) : -1;

  *index = (guint) found;
  return found >= 0 ? code : NULL;
}

LwCodeSection *
lw_hang_analysis_find_section (LwHangAnalysis *self, guint64 pc)
{
  LwGpuModule *module = lw_gpu_code_find_module (self->scope->view->caches->code, self->scope->job,
                                                 get_any_thread (self), pc);

  return module != NULL ? lw_cubin_find_code (module->cubin, pc) : NULL;
}

LwCodeSection *
lw_hang_analysis_find_callee (LwHangAnalysis *self, guint64 call, guint64 *callee)
{
  const LwCodeSection *caller = lw_hang_analysis_find_section (self, call);

  /* One try of a cuda::barrier goes through some 60 functions in a debug build. */
  if (!self->has_read_callees)
    {
      const LwCodeSection *kernel;

      self->has_read_callees = TRUE;
      kernel = lw_hang_analysis_find_kernel (self);
      if (kernel != NULL)
        lw_gpu_code_read_callees (self->scope->view->caches->code, kernel);
    }
  return caller != NULL && lw_cubin_find_callee (caller->cubin, call, callee)
             ? lw_cubin_find_code (caller->cubin, *callee)
             : NULL;
}

LwCodeSection *
lw_hang_analysis_find_kernel (LwHangAnalysis *self)
{
  g_autoptr (GPtrArray) frames =
      lw_gdb_list_frames (self->scope->job, get_any_thread (self), 0, LW_MAX_GPU_DEPTH, NULL);

  return frames != NULL && frames->len > 0
             ? lw_hang_analysis_find_section (
                   self, ((const LwFrame *) frames->pdata[frames->len - 1])->pc)
             : NULL;
}

static gboolean
check_layout (LwHangAnalysis *self)
{
  const LwCodeSection *section = lw_hang_analysis_find_kernel (self);
  g_autoptr (GArray) inits =
      section != NULL ? lw_code_section_list_reached (section, LW_OPCODE_MBARRIER_INIT) : NULL;
  const GArray *checked = NULL;

  for (guint i = 0; inits != NULL && i < inits->len; i++)
    {
      guint index;
      const GArray *code =
          lw_hang_analysis_find_code (self, g_array_index (inits, guint64, i), &index);

      if (code == NULL || (code != checked && !lw_mbarrier_check_layout (code)))
        return FALSE;
      checked = code;
    }
  return checked != NULL;
}

gboolean
lw_hang_analysis_knows_layout (LwHangAnalysis *self)
{
  lw_job_lock (self->scope->job, &self->layout_lock);
  if (!self->has_checked_layout)
    self->knows_layout = check_layout (self);
  self->has_checked_layout = TRUE;
  lw_job_unlock (self->scope->job, &self->layout_lock);
  return self->knows_layout;
}
