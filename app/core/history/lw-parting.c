/* The hardware keeps no note of where lanes parted, so that is worked out from the code. */

#include "core/history/lw-parting.h"

#include "core/sass/lw-fork.h"
#include "core/source/lw-source-lines.h"
#include "core/system/lw-toolkit.h"
#include "core/values/lw-value-record.h"
#include "core/warp/lw-statement.h"

#include <string.h>

/* How far a condition may reach above and below the line of its branch. */
#define LINES_AROUND 8

typedef struct
{
  const GArray *code;
  guint a, b;
  GArray *forks;
} ForkSearch;

typedef struct
{
  const LwRecord *record;
  const LwScope *scope;
  LwParting *parting;
  guint depth; /* of the branch's frame, counted from the kernel */
} Reading;

static const LwFrame *
get_outer (const GPtrArray *stack, guint depth)
{
  return g_ptr_array_index (stack, stack->len - 1 - depth);
}

guint
lw_stack_count_common (const GPtrArray *a, const GPtrArray *b)
{
  guint count = 0;

  while (count < MIN (a->len, b->len) &&
         g_strcmp0 (get_outer (a, count)->function, get_outer (b, count)->function) == 0)
    count++;
  return count;
}

/* How many frames are at the same instruction, from the kernel inwards. */
static guint
count_equal (const GPtrArray *a, const GPtrArray *b)
{
  guint count = 0;

  while (count < MIN (a->len, b->len) && get_outer (a, count)->pc == get_outer (b, count)->pc)
    count++;
  return count;
}

guint32
lw_record_get_group (const LwRecord *self, guint lane)
{
  const GPtrArray *own = self->stacks[lane];
  guint32 group = 1U << lane;

  for (guint i = 0; own != NULL && i < LW_WARP_SIZE; i++)
    if (self->stacks[i] != NULL && self->stacks[i]->len == own->len &&
        count_equal (self->stacks[i], own) == own->len)
      group |= 1U << i;
  return group;
}

const LwParting *
lw_record_find_parting (const LwRecord *self, guint a, guint b)
{
  for (guint i = 0; self->partings != NULL && i < self->partings->len; i++)
    {
      const LwParting *parting = g_ptr_array_index (self->partings, i);

      if ((parting->lanes >> a & 1) && (parting->lanes >> b & 1))
        return parting;
    }
  return NULL;
}

static void
search_forks (gpointer data)
{
  ForkSearch *search = data;

  search->forks = lw_flow_find_forks (search->code, search->a, search->b);
}

/* A new array of the addresses of the branches between two frames of one function. */
static GArray *
find_forks (const LwScope *scope, const LwFocus *thread, const LwFrame *a, const LwFrame *b)
{
  const GArray *code =
      lw_gpu_code_get_function (scope->view->caches->code, scope->job, thread, a->pc);
  GArray *addresses = g_array_new (FALSE, FALSE, sizeof (guint64));
  ForkSearch search = { code };

  if (code == NULL || lw_flow_find (code, a->pc) < 0 || lw_flow_find (code, b->pc) < 0)
    return addresses;

  search.a = (guint) lw_flow_find (code, a->pc);
  search.b = (guint) lw_flow_find (code, b->pc);
  lw_fiber_run_in_thread (search_forks, &search);
  for (guint i = 0; i < search.forks->len; i++)
    g_array_append_val (addresses,
                        lw_code_at (code, g_array_index (search.forks, guint, i))->address);
  g_array_unref (search.forks);
  return addresses;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return *(const int *) a - *(const int *) b;
}

/* Leaves the parting without a file unless all the branches have lines in one. */
static void
find_lines (LwParting *parting, const LwScope *scope, const GArray *forks)
{
  const char *file = NULL;

  for (guint i = 0; i < forks->len; i++)
    {
      LwSourceLine source = lw_locator_find_line (scope->view->locator, scope->job,
                                                  g_array_index (forks, guint64, i));

      if (source.file == NULL || (i > 0 && source.file != file))
        return;
      file = source.file;
      if (!g_array_binary_search (parting->lines, &source.line, compare_lines, NULL))
        g_array_sort (g_array_append_val (parting->lines, source.line), compare_lines);
    }
  parting->file = g_strdup (file);
}

/* How deep in inlined calls all the branches lie; -1 if that differs or is not known. */
static int
find_inlining (const LwScope *scope, const LwFocus *thread, const GArray *forks)
{
  LwGpuModule *module = lw_gpu_code_find_module (scope->view->caches->code, scope->job, thread,
                                                 g_array_index (forks, guint64, 0));
  int inlining = -1;

  for (guint i = 0; module != NULL && i < forks->len; i++)
    {
      LwFunctionInfo function;

      if (!lw_debug_info_find_function (lw_gpu_module_get_debug_info (module),
                                        g_array_index (forks, guint64, i), &function) ||
          (i > 0 && (int) function.n_inlined != inlining))
        return -1;
      inlining = (int) function.n_inlined;
    }
  return inlining;
}

static char *
read_condition (const LwScope *scope, const char *file, int line)
{
  int first = MAX (line - LINES_AROUND, 1);
  g_autofree char *text = lw_source_read_lines (lw_inferior_get_source_map (scope->inferior), file,
                                                first, line - first + LINES_AROUND);

  return text != NULL ? lw_statement_dup_condition (text, (guint) (line - first)) : NULL;
}

/* Whether a name in the condition may have come to mean another variable since the branch. */
static gboolean
is_shadowed (const GArray *variables, int level, const char *condition)
{
  g_autoptr (GPtrArray) operands = lw_statement_list_operands (condition, 0);

  for (guint i = 0; i < operands->len; i++)
    {
      g_autofree char *name = lw_operand_dup_root (g_ptr_array_index (operands, i));

      for (guint j = 0; j < variables->len; j++)
        {
          const LwRecordedValue *variable = lw_recorded_value_at (variables, j);

          if (variable->level == level && variable->is_shadowed &&
              g_str_equal (variable->name, name))
            return TRUE;
        }
    }
  return FALSE;
}

static void
test_lane (LwJob *job, guint lane, gpointer data)
{
  const Reading *reading = data;
  LwParting *parting = reading->parting;
  LwScope scope = *reading->scope;
  g_autoptr (LwValue) value = NULL;

  if (lw_job_is_cancelled (job) || !(parting->lanes >> lane & 1) ||
      reading->record->variables[lane] == NULL)
    return;

  scope.context = (LwContext){ lw_warp_get_lane_focus (&scope.view->warp, lane),
                               (int) (reading->record->stacks[lane]->len - 1 - reading->depth) };
  scope.pc = scope.view->warp.lanes[lane].pc;
  if (is_shadowed (reading->record->variables[lane], scope.context.frame, parting->condition))
    return;

  value = lw_evaluate (&scope, parting->condition);
  if (value->error == NULL)
    lw_value_record (value, lw_recorded_value_at (parting->conditions, lane));
}

static void
fill (LwParting *parting, const LwRecord *record, const LwScope *scope, guint a, guint b)
{
  g_autoptr (GPtrArray) stack = g_ptr_array_ref (record->stacks[a]);
  g_autoptr (GPtrArray) other = g_ptr_array_ref (record->stacks[b]);
  LwFocus thread = lw_warp_get_lane_focus (&scope->view->warp, a);
  guint n_common = lw_stack_count_common (stack, other);
  guint depth = count_equal (stack, other);
  g_autoptr (GArray) forks = NULL;
  const LwFrame *frame;
  int inlining;

  if (depth >= n_common)
    return;

  forks = find_forks (scope, &thread, get_outer (stack, depth), get_outer (other, depth));
  find_lines (parting, scope, forks);
  if (parting->file == NULL || parting->lines->len > 1)
    return;

  /* The condition means something only in the branch's own frame. */
  inlining = find_inlining (scope, &thread, forks);
  frame = inlining >= 0 && depth + (guint) inlining < n_common
              ? get_outer (stack, depth + (guint) inlining)
              : NULL;
  if (frame == NULL || frame->file == NULL || lw_toolkit_owns_source (frame->file) ||
      !g_str_has_suffix (frame->file, parting->file + strspn (parting->file, "./")))
    return;

  parting->condition = read_condition (scope, frame->file, g_array_index (parting->lines, int, 0));
  if (parting->condition == NULL)
    return;
  parting->conditions = g_array_set_size (lw_recorded_values_new (), LW_WARP_SIZE);
  lw_job_for_each (scope->job, LW_WARP_SIZE, test_lane,
                   &(Reading){ record, scope, parting, depth + (guint) inlining });
}

void
lw_record_read_parting (LwRecord *self, const LwScope *scope, guint32 a, guint32 b)
{
  guint first = (guint) __builtin_ctz (a);
  guint second = (guint) __builtin_ctz (b);
  g_autoptr (LwParting) parting = NULL;

  for (guint i = 0; self->partings != NULL && i < self->partings->len; i++)
    if ((((LwParting *) g_ptr_array_index (self->partings, i))->lanes & (a | b)) == (a | b))
      return;

  parting = g_new (LwParting, 1);
  *parting = (LwParting){ a | b, .lines = g_array_new (FALSE, FALSE, sizeof (int)) };
  fill (parting, self, scope, first, second);
  if (lw_job_is_cancelled (scope->job))
    return;

  if (self->partings == NULL)
    self->partings = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_parting_free);
  g_ptr_array_add (self->partings, g_steal_pointer (&parting));
}
