#include "core/values/lw-device-variable.h"

#include <string.h>

#include "core/base/lw-fiber.h"
#include "core/gdb/lw-gdb-location.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/source/lw-source-lines.h"
#include "core/values/lw-dead-stores.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-device-frame.h"

/* The debugger unwinds a variable that is in one whole register. It takes any other from the top
 * frame, and for a missing high word it reads on into the next register. */
static gboolean
is_read_right (const LwDeviceFrame *frame, const GArray *told, const int *own, guint n_words)
{
  const LwAllocation *allocations = (const LwAllocation *) told->data;
  gboolean unwinds = told->len == 1 && allocations->is_whole_register && !frame->is_misread;
  guint found = 0;

  for (guint i = 0; i < told->len; i++)
    {
      int cell = allocations[i].cell;

      if (allocations[i].word >= n_words)
        continue;
      if (cell != own[allocations[i].word] || (cell >= LW_SLOT_UR && cell < LW_CELL_STACK) ||
          (!unwinds && lw_unwind_find (&frame->unwind, cell) != cell))
        return FALSE;
      found |= 1U << allocations[i].word;
    }
  return found == (1U << n_words) - 1;
}

static gboolean
can_be_spelled (const LwVariableInfo *variable)
{
  return variable->size == 4 || variable->size == 8 ||
         (!variable->is_float && (variable->size == 1 || variable->size == 2));
}

static LwResidence
find_in_register (const LwDeviceFrame *frame, LwLiveness *liveness, const LwVariableInfo *variable)
{
  LwResidence residence = { .size = (guint) variable->size,
                            .is_float = variable->is_float,
                            .is_reference = variable->is_reference };
  g_autoptr (GArray) told =
      lw_liveness_list_allocations (liveness, g_array_index (variable->registers, guint64, 0),
                                    frame->position.index + (guint) frame->position.has_left);
  guint n_words = variable->size > 4 ? 2 : 1;
  int own[2];

  for (guint i = 0; i < n_words; i++)
    {
      own[i] = lw_liveness_find (liveness, variable->spans, i, &frame->position);
      if (own[i] == LW_SLOT_NONE || variable->size > 8)
        return (LwResidence){ frame->position.fault >= 0 ? LW_LOSS_FAULT : LW_LOSS_DEAD };

      residence.cells[i] = lw_unwind_find (&frame->unwind, own[i]);
      if (residence.cells[i] == LW_SLOT_NONE)
        return (LwResidence){ frame->is_in_driver ? LW_LOSS_DRIVER : LW_LOSS_CALL };
    }

  if (is_read_right (frame, told, own, n_words))
    return (LwResidence){ 0 };
  residence.kind = LW_RESIDENCE_CELLS;
  return can_be_spelled (variable) ? residence : (LwResidence){ LW_LOSS_STACK };
}

/* Only the debugger can put such a variable together, so it has to be right about every part. */
static LwResidence
find_in_parts (const LwDeviceFrame *frame, LwLiveness *liveness, const LwVariableInfo *variable)
{
  for (guint i = 0; i < variable->registers->len; i++)
    {
      LwSpan everywhere = { 0, G_MAXUINT, g_array_index (variable->registers, guint64, i) };
      LwVariableInfo part = { .spans = g_array_new (FALSE, FALSE, sizeof (LwSpan)),
                              .registers = g_array_new (FALSE, FALSE, sizeof (guint64)),
                              .size = lw_liveness_count_words (liveness, everywhere.name) * 4ULL };
      LwResidence residence;

      g_array_append_val (part.spans, everywhere);
      g_array_append_val (part.registers, everywhere.name);
      residence = find_in_register (frame, liveness, &part);
      lw_variable_info_clear (&part);
      if (residence.loss != LW_LOSS_NONE || residence.kind != LW_RESIDENCE_AS_TOLD)
        return (LwResidence){ residence.loss != LW_LOSS_NONE ? residence.loss : LW_LOSS_STACK };
    }
  return (LwResidence){ 0 };
}

/* "" if it is not found. */
static const char *
get_source (const LwScope *scope, const char *file)
{
  GHashTable *sources = scope->view->sources;
  char *text = g_hash_table_lookup (sources, file);

  if (text != NULL)
    return text;

  text = lw_source_read (lw_inferior_get_source_map (scope->inferior), file);
  if (text == NULL)
    text = g_strdup ("");
  g_hash_table_insert (sources, g_strdup (file), text);
  return text;
}

static gboolean
is_outdated (const LwScope *scope,
             const LwDeviceFrame *frame,
             LwLiveness *liveness,
             const char *name,
             const LwVariableInfo *variable)
{
  g_autoptr (GArray) places = lw_liveness_list_assignments (liveness, variable->spans);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (int));

  for (guint i = 0; i < places->len; i++)
    {
      guint64 offset = (guint64) g_array_index (places, guint, i) * LW_INSTRUCTION_SIZE;
      int line = lw_debug_info_find_line (lw_gpu_module_get_debug_info (frame->module),
                                          frame->function.start + offset);

      g_array_append_val (lines, line);
    }
  return variable->file != NULL && !variable->is_reference &&
         lw_source_has_dead_store (
             get_source (scope, variable->file),
             &(LwAssignmentSearch){ name, variable->declaration, variable->is_parameter, lines,
                                    variable->line,
                                    lw_liveness_is_in_loop (liveness, frame->position.index) });
}

static LwResidence
find_local (const LwScope *scope,
            const LwDeviceFrame *frame,
            const char *name,
            const LwVariableInfo *variable)
{
  LwResidence residence;
  LwLiveness *liveness;

  if (variable->storage == LW_STORAGE_FIXED ||
      (variable->storage == LW_STORAGE_STACK && !frame->is_misread))
    return (LwResidence){ 0 };
  if (variable->storage == LW_STORAGE_STACK)
    return (LwResidence){ frame->unwind.depth < 0 ? LW_LOSS_STACK : LW_LOSS_NONE,
                          LW_RESIDENCE_STACK, .depth = frame->unwind.depth,
                          .is_reference = variable->is_reference };

  if (!lw_cubin_get_generation (frame->module->cubin)->is_known)
    return (LwResidence){ LW_LOSS_GENERATION };

  liveness = lw_gpu_code_get_liveness (scope->view->caches->code, frame->module, scope->job,
                                       &scope->context.focus, &frame->function);
  if (liveness == NULL)
    return (LwResidence){ LW_LOSS_DEAD };
  if (variable->storage == LW_STORAGE_COMPOUND)
    return find_in_parts (frame, liveness, variable);

  residence = find_in_register (frame, liveness, variable);
  if (residence.loss == LW_LOSS_NONE && is_outdated (scope, frame, liveness, name, variable))
    residence.loss = LW_LOSS_STORE;
  return residence;
}

static LwResidence
find_name (const LwScope *scope, const LwDeviceFrame *frame, const char *name, guint n_hiding)
{
  g_auto (LwVariableInfo) variable = { 0 };
  g_auto (LwSymbolLocation) location = { 0 };
  LwResidence owner;

  if (lw_debug_info_find_variable (lw_gpu_module_get_debug_info (frame->module), frame->place,
                                   frame->inlining, name, n_hiding, &variable))
    return find_local (scope, frame, name, &variable);
  if (g_str_equal (name, "this"))
    return (LwResidence){ 0 };

  owner = find_name (scope, frame, "this", 0);
  if (owner.loss != LW_LOSS_NONE || owner.kind != LW_RESIDENCE_AS_TOLD)
    lw_gdb_find_location (scope->job, &scope->context, name, 0, frame->place, &location);
  return location.is_member ? (LwResidence){ owner.loss, LW_RESIDENCE_MEMBER } : (LwResidence){ 0 };
}

/* Without the module's image, nothing speaks for a caller's register. */
static LwResidence
find_blindly (const LwScope *scope, const char *name)
{
  g_autofree char *type =
      scope->context.frame > 0 ? lw_gdb_resolve_type (scope->job, &scope->context, name) : NULL;

  if (type != NULL && (strstr (type, "@register") != NULL ||
                       lw_gdb_is_in_register (scope->job, &scope->context, name)))
    return (LwResidence){ LW_LOSS_STACK };
  return (LwResidence){ 0 };
}

/* As lw_device_frame_init(), but once for each view. */
static gboolean
open_frame (LwDeviceFrame *frame, const LwScope *scope, LwSituation *situation)
{
  g_autofree char *key = lw_situation_to_string (situation);
  const LwDeviceFrame *known = g_hash_table_lookup (scope->view->device_frames, key);

  if (known != NULL)
    *frame = *known;
  else if (!lw_device_frame_init (frame, scope, scope->view->caches->code, situation))
    return FALSE;
  else if (!lw_job_is_cancelled (scope->job))
    g_hash_table_insert (scope->view->device_frames, g_steal_pointer (&key),
                         g_memdup2 (frame, sizeof *frame));
  return TRUE;
}

static LwResidence
find_anew (const LwScope *scope, LwSituation *situation, const char *name, guint n_hiding)
{
  LwDeviceFrame frame;

  if (open_frame (&frame, scope, situation))
    return find_name (scope, &frame, name, n_hiding);
  return frame.module == NULL ? find_blindly (scope, name) : (LwResidence){ 0 };
}

LwResidence
lw_device_variable_find (const LwScope *scope, const char *name, guint n_hiding)
{
  LwFiberLock *lock = &scope->view->caches->variables_lock;
  g_auto (LwSituation) situation = { 0 };
  g_autofree char *where = NULL;
  g_autofree char *key = NULL;
  const LwResidence *known;
  LwResidence residence;

  if (!lw_situation_init (&situation, scope))
    return (LwResidence){ scope->context.frame > 0 ? LW_LOSS_STACK : LW_LOSS_NONE };

  where = lw_situation_to_string (&situation);
  key = g_strdup_printf ("%s\n%u %s", where, n_hiding, name);
  if ((known = g_hash_table_lookup (scope->view->residences, key)) != NULL)
    return *known;

  lw_job_lock (scope->job, lock);
  known = g_hash_table_lookup (scope->view->residences, key);
  residence = known != NULL ? *known : find_anew (scope, &situation, name, n_hiding);
  if (known == NULL && !lw_job_is_cancelled (scope->job))
    g_hash_table_insert (scope->view->residences, g_steal_pointer (&key),
                         g_memdup2 (&residence, sizeof residence));
  lw_job_unlock (scope->job, lock);
  return residence;
}

GHashTable *
lw_device_block_get_types (const LwScope *scope)
{
  LwCaches *caches = scope->view->caches;
  g_auto (LwSituation) situation = { 0 };
  g_autofree char *key = NULL;
  LwDeviceFrame frame;
  gboolean is_open;

  /* After a fault, the debugger may look at either of two instructions. */
  if (!lw_situation_init (&situation, scope) || situation.fault != 0)
    return NULL;

  lw_job_lock (scope->job, &caches->variables_lock);
  is_open = open_frame (&frame, scope, &situation);
  lw_job_unlock (scope->job, &caches->variables_lock);
  if (!is_open || lw_job_is_cancelled (scope->job))
    return NULL;

  key = g_strdup_printf ("%p %" G_GUINT64_FORMAT " %u", (void *) frame.module, frame.function.block,
                         frame.inlining);
  if (!g_hash_table_contains (caches->block_types, key))
    g_hash_table_insert (caches->block_types, g_strdup (key), lw_simple_types_new ());
  return g_hash_table_lookup (caches->block_types, key);
}
