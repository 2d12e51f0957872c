#include "core/places/lw-gpu-code.h"

#include "core/base/lw-fiber.h"
#include "core/gdb/lw-gdb-launch.h"
#include "core/sass/lw-flow.h"
#include "core/system/lw-toolkit.h"

#define FIRST_VERSION_WITH_JSON LW_GDB_VERSION (12, 8)

struct _LwGpuCode
{
  LwDisassembler *disassembler;
  char *debugger;
  char *nvdisasm; /* NULL if there is none */
  char *search_path;
  gboolean has_wrapper;

  GHashTable *modules; /* by the path of the debugger's copy, which is new for each load */
  GPtrArray *loose;    /* functions of no known module */
  guint n_stale;       /* of those, from before this stop */
};

static GPtrArray *
functions_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
}

/* Takes @cubin. */
static LwGpuModule *
module_new (LwCubin *cubin, const char *path)
{
  LwGpuModule *self = g_new0 (LwGpuModule, 1);

  self->cubin = cubin;
  self->path = g_strdup (path);
  self->prepared = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->functions = functions_new ();
  self->listed = functions_new ();
  self->liveness = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free,
                                          (GDestroyNotify) lw_liveness_free);
  return self;
}

static void
module_free (gpointer data)
{
  LwGpuModule *self = data;

  g_clear_pointer (&self->debug_info, lw_debug_info_free);
  g_hash_table_unref (self->liveness);
  g_ptr_array_unref (self->functions);
  g_ptr_array_unref (self->listed);
  g_hash_table_unref (self->prepared);
  g_free (self->path);
  lw_cubin_free (self->cubin);
  g_free (self);
}

LwDebugInfo *
lw_gpu_module_get_debug_info (LwGpuModule *self)
{
  if (self->debug_info == NULL)
    self->debug_info = lw_debug_info_new (lw_cubin_get_image (self->cubin));
  return self->debug_info;
}

LwGpuCode *
lw_gpu_code_new (LwDisassembler *disassembler, const char *debugger, gboolean may_step)
{
  const char *wrapper =
      may_step ? lw_disassembler_get_wrapper_folder (disassembler, debugger) : NULL;
  LwGpuCode *self = g_rc_box_new0 (LwGpuCode);

  self->search_path = lw_gdb_make_search_path (debugger, wrapper);
  self->debugger = g_strdup (debugger);
  self->has_wrapper = wrapper != NULL;
  self->disassembler = g_object_ref (disassembler);
  self->nvdisasm = lw_toolkit_find_beside (debugger, "nvdisasm");
  self->modules = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, module_free);
  self->loose = functions_new ();
  return self;
}

const char *
lw_gpu_code_get_search_path (LwGpuCode *self)
{
  return self->search_path;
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

  g_object_unref (self->disassembler);
  g_free (self->debugger);
  g_free (self->nvdisasm);
  g_free (self->search_path);
  g_hash_table_unref (self->modules);
  g_ptr_array_unref (self->loose);
}

void
lw_gpu_code_unref (LwGpuCode *self)
{
  g_rc_box_release_full (self, gpu_code_clear);
}

void
lw_gpu_code_recheck (LwGpuCode *self)
{
  LwGpuModule *module;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, self->modules);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &module))
    module->is_loaded = FALSE;
  self->n_stale = self->loose->len;
}

static gboolean
is_loaded_at (gpointer path, gpointer data, gpointer pc)
{
  LwGpuModule *module = data;

  return module->is_loaded && lw_cubin_find_code (module->cubin, *(guint64 *) pc) != NULL;
}

LwGpuModule *
lw_gpu_code_find_module (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc)
{
  LwGpuModule *module = g_hash_table_find (self->modules, is_loaded_at, &pc);
  g_autofree char *native = NULL;
  g_autofree char *path = NULL;
  LwCubin *cubin;

  if (module != NULL || (native = lw_gdb_find_module_image (
                             job, thread != NULL ? &(LwContext){ *thread, 0 } : NULL, pc)) == NULL)
    return module;

  path = lw_path_dup_beside (self->debugger, native);
  module = g_hash_table_lookup (self->modules, path);
  if (module == NULL && (cubin = lw_cubin_open (path, pc)) != NULL)
    {
      module = module_new (cubin, path);
      g_hash_table_insert (self->modules, g_steal_pointer (&path), module);
    }
  if (module != NULL)
    module->is_loaded = TRUE;
  return module;
}

static GArray *
find_function (const GPtrArray *functions, guint first, guint64 pc)
{
  for (guint i = first; i < functions->len; i++)
    {
      GArray *code = g_ptr_array_index (functions, i);

      if (pc >= lw_code_at (code, 0)->address && pc <= lw_code_at (code, code->len - 1)->address)
        return code;
    }
  return NULL;
}

static gboolean
have_same_code (gconstpointer a, gconstpointer b)
{
  const GArray *one = a, *other = b;

  if (one->len != other->len)
    return FALSE;
  for (guint i = 0; i < one->len; i++)
    if (lw_code_at (one, i)->address != lw_code_at (other, i)->address ||
        !g_str_equal (lw_code_at (one, i)->text, lw_code_at (other, i)->text))
      return FALSE;
  return TRUE;
}

/* Takes @code. One that is as it was at an earlier stop is kept only once. */
static GArray *
keep_loose (LwGpuCode *self, GArray *code)
{
  guint index;

  if (g_ptr_array_find_with_equal_func (self->loose, code, have_same_code, &index))
    {
      g_array_unref (code);
      code = g_ptr_array_steal_index (self->loose, index);
      self->n_stale -= index < self->n_stale;
    }
  g_ptr_array_add (self->loose, code);
  return code;
}

/* In optimised code an address has several lines, and only the debugger knows which it goes by. */
static gboolean
has_lines (LwGpuModule *module, guint64 pc)
{
  return lw_debug_info_find_line (lw_gpu_module_get_debug_info (module), pc) != 0;
}

/* NULL if nvdisasm cannot tell. */
static const GArray *
read_function (LwGpuCode *self, LwGpuModule *module, guint64 pc)
{
  GArray *code = find_function (module->functions, 0, pc);
  g_auto (GStrv) texts = NULL;
  LwSection bytes;
  guint64 start;

  if (code != NULL || self->nvdisasm == NULL ||
      !lw_cubin_find_function (module->cubin, pc, &start, &bytes))
    return code;

  texts = lw_disassembler_read (self->disassembler, self->nvdisasm,
                                lw_cubin_get_architecture (module->cubin), bytes);
  /* Another fiber may have been quicker. */
  code = find_function (module->functions, 0, pc);
  if (code != NULL || texts == NULL)
    return code;

  code = lw_code_new ();
  for (guint i = 0; texts[i] != NULL; i++)
    lw_code_append (
        code, (LwInstruction){ start + (guint64) i * LW_INSTRUCTION_SIZE, g_strdup (texts[i]) });
  lw_debug_info_add_lines (lw_gpu_module_get_debug_info (module), code);
  g_ptr_array_add (module->functions, code);
  return code;
}

void
lw_gpu_code_read_callees (LwGpuCode *self, const LwCodeSection *caller)
{
  g_autoptr (GArray) callees = lw_code_section_list_callees (caller);

  if (self->nvdisasm != NULL)
    lw_disassembler_read_ahead (self->disassembler, self->nvdisasm,
                                lw_cubin_get_architecture (caller->cubin), callees);
}

typedef struct
{
  LwGpuCode *code;
  LwGpuModule *module;
  const LwFocus *thread;
  guint64 pc;
  guint version;
} Preparation;

/* With the listing at hand, the debugger only has to read it. */
static void
prepare_debugger (const Preparation *self, LwJob *job)
{
  g_autoptr (GArray) first = NULL;
  guint64 start;
  const char *name = lw_cubin_find_symbol (self->module->cubin, self->pc, &start);
  const char *json[] = { "--dump-sass", self->module->path, "-json", "--function", name, NULL };
  const char *plain[] = { "--dump-sass", self->module->path, "--function", name, NULL };

  if (name == NULL || !self->code->has_wrapper ||
      g_hash_table_contains (self->module->prepared, &start))
    return;

  lw_disassembler_prepare (self->code->disassembler, self->code->search_path,
                           self->version >= FIRST_VERSION_WITH_JSON ? json : plain);
  first = lw_gdb_disassemble (job, &(LwContext){ *self->thread, 0 }, self->pc, self->pc + 1, NULL);
  if (!lw_job_is_cancelled (job))
    g_hash_table_add (self->module->prepared, g_memdup2 (&start, sizeof start));
}

static void
prepare (LwJob *job, guint part, gpointer data)
{
  const Preparation *self = data;

  if (part == 0)
    prepare_debugger (self, job);
  else if (has_lines (self->module, self->pc))
    read_function (self->code, self->module, self->pc);
}

void
lw_gpu_code_prepare_steps (
    LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc, guint version)
{
  LwGpuModule *module = lw_gpu_code_find_module (self, job, NULL, pc);

  if (module != NULL)
    lw_job_for_each (job, 2, prepare, &(Preparation){ self, module, thread, pc, version });
}

static const GArray *
get_function (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc, gboolean needs_lines)
{
  g_autoptr (GArray) fresh = NULL;
  const GArray *code = find_function (self->loose, self->n_stale, pc);
  LwGpuModule *module = code == NULL ? lw_gpu_code_find_module (self, job, thread, pc) : NULL;

  if (module != NULL && (!needs_lines || has_lines (module, pc)))
    code = read_function (self, module, pc);
  if (module != NULL && code == NULL)
    code = find_function (module->listed, 0, pc);
  if (code != NULL)
    return code;

  fresh = lw_gdb_disassemble_function (job, &(LwContext){ *thread, 0 }, pc, NULL);
  if (fresh == NULL || fresh->len == 0 || lw_job_is_cancelled (job))
    return NULL;
  if (module == NULL)
    return keep_loose (self, g_steal_pointer (&fresh));

  g_ptr_array_add (module->listed, g_array_ref (fresh));
  return fresh;
}

const GArray *
lw_gpu_code_get_function (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc)
{
  return get_function (self, job, thread, pc, FALSE);
}

const GArray *
lw_gpu_code_get_lines (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc)
{
  return get_function (self, job, thread, pc, TRUE);
}

typedef struct
{
  const GArray *code;
  GArray *allocations;
  LwLiveness *liveness;
} Analysis;

static void
analyse_in_thread (gpointer data)
{
  Analysis *self = data;

  self->liveness = lw_liveness_new (self->code, self->allocations);
}

LwLiveness *
lw_gpu_code_get_liveness (LwGpuCode *self,
                          LwGpuModule *module,
                          LwJob *job,
                          const LwFocus *thread,
                          const LwFunctionInfo *function)
{
  Analysis analysis = { 0 };

  if (g_hash_table_contains (module->liveness, &function->start))
    return g_hash_table_lookup (module->liveness, &function->start);

  analysis.code = lw_gpu_code_get_function (self, job, thread, function->start);
  if (lw_job_is_cancelled (job))
    return NULL;
  if (analysis.code != NULL && lw_flow_find (analysis.code, function->start) != 0)
    analysis.code = NULL;
  analysis.allocations =
      lw_debug_info_read_allocations (lw_gpu_module_get_debug_info (module), function);
  lw_fiber_run_in_thread (analyse_in_thread, &analysis);

  /* Another fiber may have been quicker. */
  if (g_hash_table_contains (module->liveness, &function->start))
    lw_liveness_free (analysis.liveness);
  else
    g_hash_table_insert (module->liveness, g_memdup2 (&function->start, sizeof function->start),
                         analysis.liveness);
  return g_hash_table_lookup (module->liveness, &function->start);
}
