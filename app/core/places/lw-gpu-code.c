#include "core/places/lw-gpu-code.h"

#include "core/sass/lw-flow.h"

struct _LwGpuCode
{
  GPtrArray *functions; /* of arrays of LwInstruction */
  GPtrArray *modules;
};

LwGpuCode *
lw_gpu_code_new (void)
{
  LwGpuCode *self = g_rc_box_new (LwGpuCode);

  self->functions = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->modules = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_cubin_free);
  return self;
}

LwGpuCode *
lw_gpu_code_ref (LwGpuCode *self)
{
  return g_rc_box_acquire (self);
}

static void
gpu_code_clear (gpointer data)
{
  LwGpuCode *self = data;

  g_ptr_array_unref (self->functions);
  g_ptr_array_unref (self->modules);
}

void
lw_gpu_code_unref (LwGpuCode *self)
{
  g_rc_box_release_full (self, gpu_code_clear);
}

/* For when the host has run: it may have put another module at the same addresses. */
void
lw_gpu_code_forget (LwGpuCode *self)
{
  g_ptr_array_set_size (self->functions, 0);
  g_ptr_array_set_size (self->modules, 0);
}

/* NULL if the debugger cannot disassemble it. */
const GArray *
lw_gpu_code_get_function (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc)
{
  GArray *code;

  for (guint i = 0; i < self->functions->len; i++)
    {
      code = g_ptr_array_index (self->functions, i);
      if (pc >= lw_code_at (code, 0)->address && pc <= lw_code_at (code, code->len - 1)->address)
        return code;
    }

  code = lw_gdb_disassemble_function (job, &(LwContext){ *thread, 0 }, pc, NULL);
  if (code != NULL && (code->len == 0 || lw_job_is_cancelled (job)))
    g_clear_pointer (&code, g_array_unref);
  if (code != NULL)
    g_ptr_array_add (self->functions, code);
  return code;
}

/* NULL if its image cannot be read. */
LwCubin *
lw_gpu_code_get_module (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc)
{
  g_autofree char *path = NULL;
  LwCubin *module;

  for (guint i = 0; i < self->modules->len; i++)
    if (lw_cubin_find_code (g_ptr_array_index (self->modules, i), pc) != NULL)
      return g_ptr_array_index (self->modules, i);

  path = lw_gdb_find_module_image (job, &(LwContext){ *thread, 0 }, pc);
  module = path != NULL ? lw_cubin_open (path, pc) : NULL;
  if (module != NULL)
    g_ptr_array_add (self->modules, module);
  return module;
}
