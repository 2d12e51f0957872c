#include "core/places/lw-gpu-modules.h"

#include "core/gdb/lw-gdb-code.h"
#include "core/sass/lw-flow.h"

struct _LwGpuModules
{
  GHashTable *by_path;
};

static void
module_free (gpointer data)
{
  LwGpuModule *self = data;

  lw_cubin_free (self->cubin);
  lw_debug_info_free (self->debug_info);
  g_hash_table_unref (self->functions);
  g_free (self);
}

static LwGpuModule *
module_new (LwElfFile *image)
{
  LwGpuModule *self = g_new0 (LwGpuModule, 1);

  self->cubin = lw_cubin_new (image);
  self->debug_info = lw_debug_info_new (image);
  self->functions = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free,
                                           (GDestroyNotify) lw_liveness_free);
  return self;
}

LwGpuModules *
lw_gpu_modules_new (void)
{
  LwGpuModules *self = g_new (LwGpuModules, 1);

  self->by_path = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, module_free);
  return self;
}

void
lw_gpu_modules_free (LwGpuModules *self)
{
  g_hash_table_unref (self->by_path);
  g_free (self);
}

/* For when the program may have run, and put another module at the same addresses. */
void
lw_gpu_modules_doubt (LwGpuModules *self)
{
  LwGpuModule *module;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, self->by_path);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &module))
    module->is_loaded = FALSE;
}

static gboolean
is_loaded_at (gpointer path, gpointer data, gpointer pc)
{
  LwGpuModule *module = data;

  return module->is_loaded && lw_cubin_find_code (module->cubin, *(guint64 *) pc) != NULL;
}

/* NULL if its image cannot be read. */
LwGpuModule *
lw_gpu_modules_find (LwGpuModules *self, LwJob *job, const LwFocus *thread, guint64 pc)
{
  LwGpuModule *module = g_hash_table_find (self->by_path, is_loaded_at, &pc);
  g_autoptr (LwElfFile) file = NULL;
  g_autofree char *path = NULL;

  if (module != NULL ||
      (path = lw_gdb_find_module_image (job, &(LwContext){ *thread, 0 }, pc)) == NULL)
    return module;

  module = g_hash_table_lookup (self->by_path, path);
  if (module == NULL && (file = lw_elf_file_open (path, NULL)) != NULL)
    {
      module = module_new (file);
      g_hash_table_insert (self->by_path, g_steal_pointer (&path), module);
    }
  if (module != NULL)
    module->is_loaded = TRUE;
  return module;
}

/* NULL only in a cancelled job. */
LwLiveness *
lw_gpu_module_get_liveness (LwGpuModule *self,
                            LwJob *job,
                            const LwFocus *thread,
                            const LwFunctionInfo *function)
{
  LwLiveness *liveness = g_hash_table_lookup (self->functions, &function->start);
  g_autoptr (GArray) code = NULL;

  if (liveness != NULL)
    return liveness;

  code = lw_gdb_disassemble_function (job, &(LwContext){ *thread, 0 }, function->start, NULL);
  if (lw_job_is_cancelled (job))
    return NULL;

  liveness =
      lw_liveness_new (code != NULL && lw_flow_find (code, function->start) == 0 ? code : NULL,
                       lw_debug_info_read_allocations (self->debug_info, function));
  g_hash_table_insert (self->functions, g_memdup2 (&function->start, sizeof function->start),
                       liveness);
  return liveness;
}
