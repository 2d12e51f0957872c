#include "core/warp/lw-lane-lines.h"

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/gdb/lw-gdb-stack.h"
#include "core/warp/lw-lane-frames.h"

/* A kernel on more SMs than this is counted after the strips are shown. */
#define QUICK_SMS 2

struct _LwLaneLines
{
  LwModel parent_instance;

  char *path;
  LwView *view;
  GArray *lines;
  GArray *marks; /* the same for lines without lanes of the focus warp */

  /* The count of the kernel's threads goes SM by SM, and outlasts a move of the focus. */
  GArray *line_counts;
  guint n_counted;
  guint epoch;
  int kernel;
};

/* The threads of a kernel that are on one line, and wait alike. */
typedef struct
{
  LwSourceLine source;
  LwWaitKind wait;
  guint64 n_threads;
} LineCount;

typedef struct
{
  const LwView *view;
  GPtrArray *stacks[LW_WARP_SIZE];
} Reading;

G_DEFINE_FINAL_TYPE (LwLaneLines, lw_lane_lines, LW_TYPE_MODEL)

LwLaneLines *
lw_lane_lines_new (LwInferior *inferior, const char *path)
{
  LwLaneLines *self = g_object_new (LW_TYPE_LANE_LINES, "inferior", inferior, NULL);

  self->path = g_strdup (path);
  return self;
}

const LwView *
lw_lane_lines_get_view (LwLaneLines *self)
{
  return self->view;
}

const LwLaneLine *
lw_lane_lines_get (LwLaneLines *self, guint index)
{
  return index < self->lines->len ? &g_array_index (self->lines, LwLaneLine, index) : NULL;
}

const LwLaneLine *
lw_lane_lines_get_mark (LwLaneLines *self, guint index)
{
  return index < self->marks->len ? &g_array_index (self->marks, LwLaneLine, index) : NULL;
}

static gboolean
is_own_file (LwLaneLines *self, const char *file)
{
  return file != NULL &&
         lw_source_map_matches (lw_inferior_get_source_map (lw_model_get_inferior (self)), file,
                                self->path);
}

static GPtrArray *
read_stack (LwJob *job, const LwView *view, guint lane)
{
  LwFocus focus = lw_warp_get_lane_focus (&view->warp, lane);
  GPtrArray *stack = lw_stack_read (job, &focus);

  if (stack != NULL)
    lw_locator_correct_frames (view->locator, job, &view->warp, lane, stack);
  return stack;
}

static void
read_first_stack (LwJob *job, guint lane, gpointer data)
{
  Reading *reading = data;
  const LwWarp *warp = &reading->view->warp;

  if (warp->lanes[lane].exists && lw_warp_find_first_at_pc (warp, lane) == lane)
    reading->stacks[lane] = read_stack (job, reading->view, lane);
}

static gboolean
is_within_one_file (const GPtrArray *stack)
{
  for (guint i = 1; i < stack->len; i++)
    if (g_strcmp0 (((const LwFrame *) g_ptr_array_index (stack, i))->file,
                   ((const LwFrame *) g_ptr_array_index (stack, 0))->file) != 0)
      return FALSE;
  return TRUE;
}

/* Lanes at one PC may have different callers, which matters only if those are in other files. */
static void
read_other_stack (LwJob *job, guint lane, gpointer data)
{
  Reading *reading = data;
  const LwWarp *warp = &reading->view->warp;
  GPtrArray *first = reading->stacks[lw_warp_find_first_at_pc (warp, lane)];

  if (warp->lanes[lane].exists && reading->stacks[lane] == NULL && first != NULL)
    reading->stacks[lane] = is_within_one_file (first) ? g_ptr_array_ref (first)
                                                       : read_stack (job, reading->view, lane);
}

static void
add_lane (LwLaneLines *self, guint lane, const GPtrArray *stack)
{
  const LwFrame *frame = NULL;
  const LwFrame *callee = NULL;
  LwLaneLine *entry;
  guint index = 0;

  for (guint i = 0; i < stack->len && (frame == NULL || !is_own_file (self, frame->file)); i++)
    {
      callee = frame;
      frame = g_ptr_array_index (stack, i);
    }
  if (frame == NULL || !is_own_file (self, frame->file))
    return;

  while (index < self->lines->len && lw_lane_lines_get (self, index)->line < frame->line)
    index++;
  if (index == self->lines->len || lw_lane_lines_get (self, index)->line != frame->line)
    g_array_insert_vals (
        self->lines, index,
        &(LwLaneLine){ .line = frame->line,
                       .callee = g_intern_string (
                           callee != NULL && callee->function != NULL ? callee->function : "??") },
        1);

  entry = &g_array_index (self->lines, LwLaneLine, index);
  entry->lanes |= 1U << lane;
  if (callee == NULL)
    entry->callee = NULL;
}

static gboolean
read_lines (LwLaneLines *self, LwJob *job, LwView *view)
{
  Reading reading = { .view = view };

  lw_job_for_each (job, LW_WARP_SIZE, read_first_stack, &reading);
  lw_job_for_each (job, LW_WARP_SIZE, read_other_stack, &reading);
  if (!lw_job_is_cancelled (job))
    {
      LW_MODEL_GET_CLASS (self)->forget (LW_MODEL (self));
      self->view = lw_view_ref (view);
    }

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      g_autoptr (GPtrArray) stack = reading.stacks[lane];

      if (stack != NULL && !lw_job_is_cancelled (job))
        add_lane (self, lane, stack);
    }
  return !lw_job_is_cancelled (job);
}

static LineCount *
get_line_count (GArray *line_counts, const LwThreadSet *set)
{
  for (guint i = 0; i < line_counts->len; i++)
    {
      LineCount *line_count = &g_array_index (line_counts, LineCount, i);

      if (line_count->source.line == set->source.line &&
          line_count->source.file == set->source.file && line_count->wait == set->wait.kind)
        return line_count;
    }
  g_array_append_vals (line_counts, &(LineCount){ set->source, set->wait.kind }, 1);
  return &g_array_index (line_counts, LineCount, line_counts->len - 1);
}

/* One command for a full GPU would keep the debugger from a step for a quarter of a second. */
static gboolean
count_sm (LwLaneLines *self, LwJob *job, const LwView *view, int sm)
{
  g_autoptr (GArray) sets = lw_locator_list_threads (view->locator, job, view->kernel, sm, NULL);

  if (sets != NULL)
    lw_locator_find_lines (view->locator, job, sets, LW_CALLERS_NONE);
  if (sets == NULL || lw_job_is_cancelled (job))
    return FALSE;

  for (guint i = 0; i < sets->len; i++)
    {
      const LwThreadSet *set = &g_array_index (sets, LwThreadSet, i);

      get_line_count (self->line_counts, set)->n_threads += set->n_threads;
    }
  return TRUE;
}

static gboolean
count_threads (LwLaneLines *self, LwJob *job, const LwView *view)
{
  const LwKernel *kernel = view->kernel;
  guint epoch = lw_inferior_get_epoch (lw_model_get_inferior (self));

  if (epoch != self->epoch || kernel->id != self->kernel)
    {
      g_array_set_size (self->line_counts, 0);
      self->n_counted = 0;
      self->epoch = epoch;
      self->kernel = kernel->id;
    }

  if (kernel->sms->len - self->n_counted > QUICK_SMS)
    {
      lw_model_changed (self);
      lw_job_set_priority (job, LW_PRIORITY_BACKGROUND);
    }
  for (; self->n_counted < kernel->sms->len; self->n_counted++)
    if (!count_sm (self, job, view, g_array_index (kernel->sms, int, self->n_counted)))
      return FALSE;
  return TRUE;
}

/* Adds one if there is none. */
static LwLaneLine *
find_entry (LwLaneLines *self, int line)
{
  guint index = 0;

  for (guint i = 0; i < self->lines->len; i++)
    if (lw_lane_lines_get (self, i)->line == line)
      return &g_array_index (self->lines, LwLaneLine, i);

  while (index < self->marks->len && lw_lane_lines_get_mark (self, index)->line < line)
    index++;
  if (index == self->marks->len || lw_lane_lines_get_mark (self, index)->line != line)
    g_array_insert_vals (self->marks, index, &(LwLaneLine){ .line = line }, 1);
  return &g_array_index (self->marks, LwLaneLine, index);
}

static void
add_line_count (LwLaneLines *self, const LineCount *line_count)
{
  LwLaneLine *entry = is_own_file (self, line_count->source.file)
                          ? find_entry (self, line_count->source.line)
                          : NULL;

  if (entry == NULL || entry->callee != NULL)
    return;
  entry->n_threads += line_count->n_threads;
  entry->n_waiting += line_count->wait != LW_WAIT_NONE ? line_count->n_threads : 0;
  entry->waits |= 1U << line_count->wait;
}

static void
lw_lane_lines_forget (LwModel *model)
{
  LwLaneLines *self = LW_LANE_LINES (model);

  g_array_set_size (self->lines, 0);
  g_array_set_size (self->marks, 0);
  g_clear_pointer (&self->view, lw_view_unref);
}

static void
lw_lane_lines_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwLaneLines *self = LW_LANE_LINES (model);

  if (view->kernel == NULL)
    lw_lane_lines_forget (model);
  else if (read_lines (self, job, view) && count_threads (self, job, view))
    for (guint i = 0; i < self->line_counts->len; i++)
      add_line_count (self, &g_array_index (self->line_counts, LineCount, i));
}

/* The other warps were not recorded. */
static void
lw_lane_lines_recall (LwModel *model, const LwRecord *record, LwView *view)
{
  LwLaneLines *self = LW_LANE_LINES (model);
  g_autoptr (GPtrArray) top = g_ptr_array_new ();

  lw_lane_lines_forget (model);
  if (view->kernel == NULL)
    return;

  self->view = lw_view_ref (view);
  g_ptr_array_add (top, record->view->top_frame);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (record->stacks[lane] != NULL)
      add_lane (self, lane, record->stacks[lane]);
    else if (lw_view_get_lane_role (record->view, lane) <= LW_LANE_ROLE_SAME)
      add_lane (self, lane, top);
}

LwLaneLook
lw_lane_lines_get_look (LwLaneLines *self, const LwLaneLine *line, guint lane)
{
  const LwView *view = lw_lane_lines_get_view (self);
  LwLaneRole role = lw_view_get_lane_role (view, lane);
  LwFaults *faults = lw_inferior_get_faults (lw_model_get_inferior (self));

  if (!(line->lanes >> lane & 1))
    return LW_LANE_LOOK_ABSENT;
  if (lw_view_get_faulting_lanes (view, faults) >> lane & 1)
    return LW_LANE_LOOK_FAULT;
  if (role == LW_LANE_ROLE_FOCUS)
    return LW_LANE_LOOK_FOCUS;
  return lw_view_get_lane_look (view, lane);
}

static char *
format_waiting (const LwLaneLine *line)
{
  gulong count = (gulong) line->n_waiting;

  if (line->waits == 1U << LW_WAIT_RECONVERGENCE)
    return g_strdup_printf (ngettext ("%'lu waits to reconverge", "%'lu wait to reconverge", count),
                            count);
  if (line->waits == 1U << LW_WAIT_BARRIER)
    return g_strdup_printf (
        ngettext ("%'lu waits at the barrier", "%'lu wait at the barrier", count), count);
  if (line->waits & 1U << LW_WAIT_BARRIER_OR_PAST)
    return g_strdup_printf (_ ("%'lu at or past the barrier"), (gulong) line->n_threads);
  return g_strdup_printf (ngettext ("%'lu of %'lu waits", "%'lu of %'lu wait", count), count,
                          (gulong) line->n_threads);
}

char *
lw_lane_line_dup_label (const LwLaneLine *line)
{
  guint n_lanes = (guint) __builtin_popcount (line->lanes);
  g_autofree char *callee = line->callee != NULL ? lw_name_shorten (line->callee, NULL) : NULL;
  g_autofree char *threads = NULL;

  if (callee != NULL)
    /* Translators: so many lanes are in a function that this line calls. */
    return g_strdup_printf (_ ("%u in %s"), n_lanes, callee);
  if (line->n_threads == 0)
    /* Translators: lanes of the focus warp. */
    return g_strdup_printf (_ ("%u here"), n_lanes);

  threads = line->n_waiting > 0
                ? format_waiting (line)
                : g_strdup_printf (ngettext ("%'lu thread", "%'lu threads", line->n_threads),
                                   (gulong) line->n_threads);
  if (n_lanes == 0)
    /* Translators: %s is “64 threads”, or “64 wait at the barrier”. */
    return g_strdup_printf (_ ("grid: %s"), threads);
  return g_strdup_printf (_ ("%u here · grid: %s"), n_lanes, threads);
}

LwLaneLook
lw_lane_line_get_look (const LwLaneLine *line)
{
  if (line->waits == 1U << LW_WAIT_BARRIER)
    return LW_LANE_LOOK_BARRIER;
  return line->waits == 1U << LW_WAIT_RECONVERGENCE ? LW_LANE_LOOK_RECONVERGING
                                                    : LW_LANE_LOOK_ACTIVE;
}

static char
get_sign (LwLaneLines *self, const LwLaneLine *line, guint lane)
{
  static const char signs[] = {
    [LW_LANE_LOOK_ABSENT] = '.', [LW_LANE_LOOK_ACTIVE] = 'S', [LW_LANE_LOOK_DIVERGED] = 'D',
    [LW_LANE_LOOK_FOCUS] = 'F',  [LW_LANE_LOOK_FAULT] = '!',  [LW_LANE_LOOK_RECONVERGING] = 'W',
  };
  LwLaneLook look = lw_lane_lines_get_look (self, line, lane);

  if (look == LW_LANE_LOOK_BARRIER)
    return lw_view_get_lane_role (self->view, lane) == LW_LANE_ROLE_SAME ? 'S' : 'D';
  return signs[look];
}

static void
begin_line (const LwLaneLine *line, JsonBuilder *builder)
{
  g_autofree char *label = lw_lane_line_dup_label (line);

  json_builder_begin_object (builder);
  lw_json_add_int (builder, "line", line->line);
  lw_json_add_int (builder, "threads", (gint64) line->n_threads);
  lw_json_add_int (builder, "waiting", (gint64) line->n_waiting);
  lw_json_add_string (builder, "label", label);
}

static void
lw_lane_lines_describe (LwModel *model, JsonBuilder *builder)
{
  LwLaneLines *self = LW_LANE_LINES (model);
  const LwLaneLine *line;

  json_builder_begin_array (json_builder_set_member_name (builder, "strips"));
  for (guint i = 0; (line = lw_lane_lines_get (self, i)) != NULL; i++)
    {
      char cells[LW_WARP_SIZE + 1] = { 0 };

      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        cells[lane] = get_sign (self, line, lane);
      begin_line (line, builder);
      lw_json_add_string (builder, "lanes", cells);
      lw_json_add_string (builder, "callee", line->callee);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "marks"));
  for (guint i = 0; (line = lw_lane_lines_get_mark (self, i)) != NULL; i++)
    {
      begin_line (line, builder);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_lane_lines_finalize (GObject *object)
{
  LwLaneLines *self = LW_LANE_LINES (object);

  g_free (self->path);
  g_clear_pointer (&self->view, lw_view_unref);
  g_array_unref (self->lines);
  g_array_unref (self->marks);
  g_array_unref (self->line_counts);

  G_OBJECT_CLASS (lw_lane_lines_parent_class)->finalize (object);
}

static void
lw_lane_lines_class_init (LwLaneLinesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_lane_lines_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_lane_lines_refresh;
  LW_MODEL_CLASS (klass)->recall = lw_lane_lines_recall;
  LW_MODEL_CLASS (klass)->forget = lw_lane_lines_forget;
  LW_MODEL_CLASS (klass)->describe = lw_lane_lines_describe;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;
}

static void
lw_lane_lines_init (LwLaneLines *self)
{
  self->lines = g_array_new (FALSE, FALSE, sizeof (LwLaneLine));
  self->marks = g_array_new (FALSE, FALSE, sizeof (LwLaneLine));
  self->line_counts = g_array_new (FALSE, FALSE, sizeof (LineCount));
}
