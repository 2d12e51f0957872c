#include "core/values/lw-device-frame.h"

#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/gdb/lw-gdb-run.h"

/* The frames that share one piece of the stack: a function, and the calls inlined in it. */
typedef struct
{
  guint first; /* level */
  guint count;
  guint64 place;
  LwGpuModule *module;
  LwFunctionInfo function;
  gboolean has_function;
} Activation;

static gboolean
read_stack (LwSituation *self, const LwScope *scope)
{
  g_autoptr (GPtrArray) frames =
      lw_gdb_list_frames (scope->job, &scope->context.focus, 0, LW_MAX_GPU_DEPTH, NULL);

  g_array_set_size (self->pcs, 0);
  for (guint i = 0; frames != NULL && i < frames->len; i++)
    g_array_append_val (self->pcs, ((LwFrame *) g_ptr_array_index (frames, i))->pc);
  return self->pcs->len > self->level;
}

static guint64
get_pc (const LwSituation *self, guint level)
{
  return g_array_index (self->pcs, guint64, level);
}

/* NULL unless the thread is in the view's warp. */
static const LwLane *
find_lane (const LwScope *scope)
{
  const LwView *view = scope->view;

  if (view->kernel == NULL || !lw_warp_contains (&view->warp, &scope->context.focus))
    return NULL;
  return &view->warp.lanes[lw_dim3_flatten (scope->context.focus.thread, view->kernel->block_dim) %
                           LW_WARP_SIZE];
}

/* Whether the view's warp is the one that has just hit a breakpoint or made a step. */
static gboolean
has_warp_arrived (const LwScope *scope)
{
  const LwFocus *arrival = lw_gdb_get_arrival (scope->job);
  const LwStop *stop = lw_inferior_get_state (scope->inferior) == LW_STATE_STOPPED
                           ? lw_inferior_get_stop (scope->inferior)
                           : NULL;

  return (arrival != NULL && lw_warp_contains (&scope->view->warp, arrival)) ||
         (stop != NULL && stop->reason == LW_STOP_STEP &&
          lw_warp_contains (&scope->view->warp, &stop->focus));
}

static void
note_fault (LwSituation *self, const LwScope *scope)
{
  LwFaults *faults = lw_inferior_get_faults (scope->inferior);
  const LwFault *fault = lw_faults_get_fault (faults);
  const LwFocus *thread = &scope->context.focus;
  const LwKernel *kernel = lw_kernels_find (scope->view->kernels, thread->kernel);

  if (fault == NULL || kernel == NULL || fault->pc == fault->stop_pc ||
      get_pc (self, 0) != fault->stop_pc)
    return;

  self->fault = fault->pc;
  self->is_shown_at_fault =
      !fault->is_late &&
      lw_faults_find (faults, thread->kernel, thread->block,
                      (guint) lw_dim3_flatten (thread->thread, kernel->block_dim) / LW_WARP_SIZE);
}

gboolean
lw_situation_init (LwSituation *self, const LwScope *scope)
{
  const LwLane *lane = find_lane (scope);
  guint64 pc = lane != NULL ? lane->pc : scope->pc;

  *self = (LwSituation){
    .pcs = g_array_new (FALSE, FALSE, sizeof (guint64)),
    .level = (guint) scope->context.frame,
    .has_arrived = lane != NULL && lane->active && has_warp_arrived (scope),
  };
  if (self->level == 0 && pc != 0)
    g_array_append_val (self->pcs, pc);
  else if (!read_stack (self, scope))
    return FALSE;

  note_fault (self, scope);
  return TRUE;
}

void
lw_situation_clear (LwSituation *self)
{
  g_clear_pointer (&self->pcs, g_array_unref);
}

char *
lw_situation_to_string (const LwSituation *self)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%u %d %d %d", self->level, self->has_arrived, self->fault != 0,
                   self->is_shown_at_fault);
  for (guint i = 0; i < (self->level > 0 ? self->pcs->len : 1); i++)
    g_string_append_printf (text, " %" G_GINT64_MODIFIER "x", get_pc (self, i));
  return g_string_free (text, FALSE);
}

/* The frames of a recursion have the same address too, so the debug information has to tell. */
static GArray *
list_activations (const LwSituation *situation, const LwScope *scope, LwGpuCode *code)
{
  GArray *activations = g_array_new (FALSE, FALSE, sizeof (Activation));

  for (guint level = 0; level < situation->pcs->len;)
    {
      Activation activation = { level, 0, get_pc (situation, level) - (level > 0) };

      activation.module =
          lw_gpu_code_find_module (code, scope->job, &scope->context.focus, activation.place);
      activation.has_function =
          activation.module != NULL &&
          lw_debug_info_find_function (lw_gpu_module_get_debug_info (activation.module),
                                       activation.place, &activation.function);
      while (level < situation->pcs->len && activation.count <= activation.function.n_inlined &&
             get_pc (situation, level) == get_pc (situation, activation.first))
        level++, activation.count++;
      g_array_append_val (activations, activation);
    }
  return activations;
}

/* The debugger hides the driver's own functions. It shows a thread that is inside one as if it had
 * returned, but with the driver's registers. */
static gboolean
may_be_in_driver (const LwSituation *situation, const Activation *top)
{
  guint64 callee;

  return !situation->has_arrived && top->module != NULL &&
         lw_cubin_find_callee (top->module->cubin, top->place - LW_INSTRUCTION_SIZE, &callee) &&
         callee == 0;
}

static gboolean
unwind (const Activation *activation, LwUnwind *state)
{
  return activation->module != NULL &&
         lw_debug_info_unwind (lw_gpu_module_get_debug_info (activation->module), activation->place,
                               state);
}

/* How many bytes of the stack no frame accounts for, as when a function aligns its own. 0 if that
 * cannot be read, and -1 for a generation where it could be any number. */
static int
measure_slack (const GArray *activations, const LwScope *scope)
{
  const LwFocus *thread = &scope->context.focus;
  const LwKernel *kernel = lw_kernels_find (scope->view->kernels, thread->kernel);
  LwWord pointer = { "R1" };
  LwUnwind state;
  guint32 base;

  lw_unwind_init (&state, TRUE);
  for (guint i = 0; i < activations->len; i++)
    if (!unwind (&g_array_index (activations, Activation, i), &state))
      return 0;

  if (kernel != NULL && kernel->generation->stack_base == LW_OFFSET_UNKNOWN)
    return -1;
  if (kernel == NULL ||
      !lw_gdb_read_constant (scope->job, thread, 0, kernel->generation->stack_base, &base) ||
      !lw_gdb_read_words (scope->job, thread, &pointer, 1, NULL) || !pointer.is_known ||
      base < pointer.value || base - pointer.value > G_MAXINT)
    return 0;
  return MAX ((int) (base - pointer.value) - state.depth, 0);
}

/* With slack, only the two ends of the stack are where the sizes of the frames say. */
static void
unwind_to (LwDeviceFrame *self, const GArray *activations, guint wanted, const LwScope *scope)
{
  int slack = wanted > 0 || self->is_in_driver ? measure_slack (activations, scope) : 0;
  gboolean is_whole = TRUE;
  LwUnwind sizes;

  lw_unwind_init (&sizes, FALSE);
  lw_unwind_init (&self->unwind, !self->is_in_driver);
  if (slack != 0 && self->is_in_driver)
    self->unwind.depth = -1;

  for (guint i = 0; i < wanted && is_whole; i++)
    {
      const Activation *inner = &g_array_index (activations, Activation, i);

      is_whole = unwind (inner, &self->unwind) && (slack == 0 || unwind (inner, &sizes));
      self->unwind.depth = slack != 0 ? -1 : self->unwind.depth;
      /* It counts inlined frames as calls, and so stops unwinding before it reaches the kernel. */
      self->is_misread |= inner->count > 1;
    }

  self->is_misread |= slack != 0;
  if (slack > 0 && wanted + 1 == activations->len)
    self->unwind.depth = sizes.depth + slack;
  if (!is_whole)
    {
      lw_unwind_init (&self->unwind, FALSE);
      self->unwind.depth = -1;
    }
}

static LwPosition
find_position (const LwSituation *situation, const Activation *own)
{
  LwPosition position = {
    .index = (guint) ((own->place - own->function.start) / LW_INSTRUCTION_SIZE),
    .has_left = own->first > 0,
    .fault = -1,
  };
  LwFunctionInfo faulting;

  if (own->first == 0 && situation->fault != 0 &&
      lw_debug_info_find_function (lw_gpu_module_get_debug_info (own->module), situation->fault,
                                   &faulting) &&
      faulting.start == own->function.start)
    {
      position.fault = (int) ((situation->fault - faulting.start) / LW_INSTRUCTION_SIZE);
      position.rewinds = situation->is_shown_at_fault;
    }
  return position;
}

/* Most top frames are in no inlined call and not after one of the driver's. */
static gboolean
needs_stack (const LwSituation *situation, const GArray *activations)
{
  const Activation *top = &g_array_index (activations, Activation, 0);

  return situation->pcs->len == 1 &&
         (top->function.n_inlined > 0 || may_be_in_driver (situation, top));
}

gboolean
lw_device_frame_init (LwDeviceFrame *self,
                      const LwScope *scope,
                      LwGpuCode *code,
                      LwSituation *situation)
{
  g_autoptr (GArray) activations = list_activations (situation, scope, code);
  const Activation *own;
  guint wanted = 0;

  *self = (LwDeviceFrame){ 0 };
  if (needs_stack (situation, activations))
    {
      if (!read_stack (situation, scope))
        return FALSE;
      g_array_unref (activations);
      activations = list_activations (situation, scope, code);
    }

  for (own = (Activation *) activations->data; own->first + own->count <= situation->level; own++)
    wanted++;
  self->module = own->module;
  if (!own->has_function)
    return FALSE;

  self->function = own->function;
  self->place = own->place;
  self->inlining = own->first + own->count - 1 - situation->level;
  self->position = find_position (situation, own);
  self->is_in_driver = may_be_in_driver (situation, (Activation *) activations->data);
  unwind_to (self, activations, wanted, scope);
  return TRUE;
}
