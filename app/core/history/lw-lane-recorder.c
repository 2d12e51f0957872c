#include "core/history/lw-lane-recorder.h"

#include "core/history/lw-parting.h"
#include "core/system/lw-toolkit.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-locals.h"
#include "core/warp/lw-lane-frames.h"

/* The partings between so many groups of lanes are recorded. */
#define MAX_GROUPS 4
/* Lanes are read so many at a time, until the debugger has answered so many commands. */
#define LANES_AT_ONCE 4
#define MAX_COMMANDS 20000

struct _LwLaneRecorder
{
  LwModel parent_instance;
};

typedef struct
{
  LwRecord *record;
  const LwScope *scope;
  guint32 lanes;
  GHashTable *types;  /* a table of simple types for each place */
  GHashTable *pieces; /* for scopes */
} Reading;

G_DEFINE_FINAL_TYPE (LwLaneRecorder, lw_lane_recorder, LW_TYPE_MODEL)

static gboolean
is_users (const LwFrame *frame)
{
  return frame->file != NULL && !lw_toolkit_owns_source (frame->file);
}

gboolean
lw_stack_is_frame_recorded (const GPtrArray *stack, guint level)
{
  guint n_inner = 0;

  for (guint i = 0; i < level && n_inner < LW_MAX_RECORDED_FRAMES; i++)
    n_inner += (guint) is_users (g_ptr_array_index (stack, i));
  return n_inner < LW_MAX_RECORDED_FRAMES && is_users (g_ptr_array_index (stack, level));
}

static gboolean
is_wanted (const Reading *reading, guint lane)
{
  return (reading->lanes >> lane & 1) && reading->scope->view->warp.lanes[lane].exists &&
         !lw_job_is_cancelled (reading->scope->job);
}

static void
read_stack (LwJob *job, guint lane, gpointer data)
{
  const Reading *reading = data;
  const LwView *view = reading->scope->view;
  LwFocus focus = lw_warp_get_lane_focus (&view->warp, lane);
  g_autoptr (GPtrArray) stack = NULL;

  if (!is_wanted (reading, lane) || reading->record->stacks[lane] != NULL ||
      (stack = lw_stack_read (job, &focus)) == NULL)
    return;

  lw_locator_correct_frames (view->locator, job, &view->warp, lane, stack);
  for (guint i = 0; i < stack->len && view->warp.lanes[lane].pc == view->top_frame->pc; i++)
    lw_faults_correct_frame (lw_inferior_get_faults (reading->scope->inferior), view,
                             g_ptr_array_index (stack, i));
  if (!lw_job_is_cancelled (job) && reading->record->stacks[lane] == NULL)
    reading->record->stacks[lane] = g_steal_pointer (&stack);
}

static void
read_first_stack (LwJob *job, guint lane, gpointer data)
{
  if (lw_warp_find_first_at_pc (&((Reading *) data)->scope->view->warp, lane) == lane)
    read_stack (job, lane, data);
}

/* In the kernel itself, one PC means one stack. In a function, it may have many callers. */
static void
read_other_stack (LwJob *job, guint lane, gpointer data)
{
  const Reading *reading = data;
  GPtrArray **stacks = reading->record->stacks;
  GPtrArray *first;

  if (!is_wanted (reading, lane) || stacks[lane] != NULL)
    return;

  first = stacks[lw_warp_find_first_at_pc (&reading->scope->view->warp, lane)];
  if (first != NULL && first->len == 1)
    stacks[lane] = g_ptr_array_ref (first);
  else
    read_stack (job, lane, data);
}

static GHashTable *
get_types (const Reading *reading, const LwFrame *frame)
{
  g_autofree char *place = g_strdup_printf ("%" G_GINT64_MODIFIER "x %d", frame->pc, frame->level);
  GHashTable *types = g_hash_table_lookup (reading->types, place);

  if (types == NULL)
    g_hash_table_insert (reading->types, g_steal_pointer (&place), types = lw_simple_types_new ());
  return types;
}

static void
read_variables (LwJob *job, guint lane, gpointer data)
{
  const Reading *reading = data;
  LwRecord *record = reading->record;
  LwScope scope = *reading->scope;
  g_autoptr (GArray) variables = NULL;
  g_autoptr (GPtrArray) stack = NULL;

  if (!is_wanted (reading, lane) || record->stacks[lane] == NULL || record->variables[lane] != NULL)
    return;

  stack = g_ptr_array_ref (record->stacks[lane]);
  variables = lw_recorded_values_new ();
  scope.pc = scope.view->warp.lanes[lane].pc;
  scope.pieces = reading->pieces;
  for (guint level = 0; level < stack->len; level++)
    {
      if (!lw_stack_is_frame_recorded (stack, level))
        continue;
      scope.context = (LwContext){ lw_warp_get_lane_focus (&scope.view->warp, lane), (int) level };
      scope.simple_types = get_types (reading, g_ptr_array_index (stack, level));
      if (!lw_locals_record_frame (&scope, variables))
        return;
    }

  if (!lw_job_is_cancelled (job) && record->variables[lane] == NULL)
    record->variables[lane] = g_steal_pointer (&variables);
}

void
lw_record_read_stacks (LwRecord *self, const LwScope *scope, guint32 lanes)
{
  Reading reading = { self, scope, lanes };

  lw_job_for_each (scope->job, LW_WARP_SIZE, read_first_stack, &reading);
  lw_job_for_each (scope->job, LW_WARP_SIZE, read_other_stack, &reading);
}

static void
reading_init (Reading *self, LwRecord *record, const LwScope *scope)
{
  *self = (Reading){
    record,
    scope,
    .types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                    (GDestroyNotify) g_hash_table_unref),
    .pieces = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL),
  };
}

static void
reading_clear (Reading *self)
{
  g_hash_table_unref (self->types);
  g_hash_table_unref (self->pieces);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reading, reading_clear)

void
lw_record_read_variables (LwRecord *self, const LwScope *scope, guint32 lanes)
{
  g_auto (Reading) reading;

  reading_init (&reading, self, scope);
  reading.lanes = lanes;
  lw_job_for_each (scope->job, LW_WARP_SIZE, read_variables, &reading);
}

/* The variables of a template library can take thousands of commands in each lane. */
static void
read_all_variables (LwRecord *record, const LwScope *scope)
{
  LwBackend *backend = lw_job_get_backend (scope->job);
  guint start = lw_backend_get_n_answered (backend);
  guint n_used = 0;
  g_auto (Reading) reading;

  reading_init (&reading, record, scope);
  for (guint first = 0; first < LW_WARP_SIZE && n_used < MAX_COMMANDS; first += LANES_AT_ONCE)
    {
      /* Behind a slow link each turn takes round trips, so the second has all that will fit. */
      gboolean takes_rest = first > 0 && n_used * (LW_WARP_SIZE / first) < MAX_COMMANDS &&
                            lw_machine_is_distant (lw_backend_get_machine (backend));

      reading.lanes = takes_rest ? G_MAXUINT32 : ((1U << LANES_AT_ONCE) - 1) << first;
      lw_job_for_each (scope->job, LW_WARP_SIZE, read_variables, &reading);
      n_used = takes_rest ? MAX_COMMANDS : lw_backend_get_n_answered (backend) - start;
    }
}

static void
lw_lane_recorder_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwRecord *record = lw_history_get (lw_model_get_inferior (model), 0);
  g_auto (LwScope) scope = { 0 };
  guint32 groups[MAX_GROUPS];
  guint32 seen = 0;
  guint n_groups = 0;

  if (view->kernel == NULL)
    return;

  lw_scope_init (&scope, lw_model_get_inferior (model), job, view);
  lw_record_read_stacks (record, &scope, G_MAXUINT32);
  read_all_variables (record, &scope);

  for (guint lane = 0; lane < LW_WARP_SIZE && n_groups < MAX_GROUPS && !lw_job_is_cancelled (job);
       lane++)
    if (record->stacks[lane] != NULL && (seen >> lane & 1) == 0)
      seen |= groups[n_groups++] = lw_record_get_group (record, lane);

  for (guint i = 0; i < n_groups; i++)
    for (guint j = 0; j < i && !lw_job_is_cancelled (job); j++)
      lw_record_read_parting (record, &scope, groups[i], groups[j]);
}

static void
lw_lane_recorder_class_init (LwLaneRecorderClass *klass)
{
  LW_MODEL_CLASS (klass)->refresh = lw_lane_recorder_refresh;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;
}

static void
lw_lane_recorder_init (LwLaneRecorder *self)
{
}
