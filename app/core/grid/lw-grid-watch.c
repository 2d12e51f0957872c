#include "core/grid/lw-grid-watch.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/grid/lw-block-scan.h"
#include "core/grid/lw-grid-watch-json.h"

/* Painting takes time from the scan, and one that ends sooner than this never shows half done. */
#define ANNOUNCE_USEC 200000

struct _LwGridWatch
{
  LwModel parent_instance;

  LwThreadSearch *search;
  char *expression;
  gboolean all_blocks;
  gboolean paused;

  /* What has been read in this epoch. Frames were matched with, and names compared to, those of the
   * anchor's focus. */
  guint epoch;
  LwView *anchor;
  LwGridValues *values;
  GArray *resident;
  gboolean is_malformed;

  /* What is on screen. It stays there until the next is worth showing. */
  LwView *view;
  LwGridValues *shown;
  GArray *blocks;
  LwGridSummary summary;
  LwFocus hovered; /* not on_device if no thread is */
};

typedef struct
{
  LwGridWatch *watch;
  LwView *view;
  GArray *blocks;
  gint64 announced;
} Scan;

enum
{
  PROP_EXPRESSION = 1
};

G_DEFINE_FINAL_TYPE (LwGridWatch, lw_grid_watch, LW_TYPE_MODEL)

LwThreadSearch *
lw_grid_watch_get_search (LwGridWatch *self)
{
  return self->search;
}

const char *
lw_grid_watch_get_expression (LwGridWatch *self)
{
  return self->expression;
}

const char *
lw_grid_watch_get_scope (LwGridWatch *self)
{
  return self->all_blocks ? "all" : "block";
}

gboolean
lw_grid_watch_is_paused (LwGridWatch *self)
{
  return self->paused;
}

const LwView *
lw_grid_watch_get_view (LwGridWatch *self)
{
  return self->view;
}

LwGridValues *
lw_grid_watch_get_values (LwGridWatch *self)
{
  return self->shown;
}

const GArray *
lw_grid_watch_get_blocks (LwGridWatch *self)
{
  return self->blocks;
}

const LwGridSummary *
lw_grid_watch_get_summary (LwGridWatch *self)
{
  return &self->summary;
}

void
lw_grid_watch_set_hovered (LwGridWatch *self, const LwFocus *thread)
{
  self->hovered = thread != NULL ? *thread : (LwFocus){ 0 };
}

const LwFocus *
lw_grid_watch_get_detailed (LwGridWatch *self)
{
  if (self->view == NULL)
    return NULL;
  return self->hovered.on_device ? &self->hovered : &self->view->context.focus;
}

const LwThreadValue *
lw_grid_watch_get_value (LwGridWatch *self, const LwFocus *thread)
{
  const LwKernel *kernel = self->view->kernel;

  return lw_grid_values_get (self->shown, lw_dim3_flatten (thread->block, kernel->grid_dim),
                             (guint) lw_dim3_flatten (thread->thread, kernel->block_dim));
}

static void
hide_values (LwGridWatch *self)
{
  self->summary = (LwGridSummary){ 0 };
  self->hovered = (LwFocus){ 0 };
  g_clear_pointer (&self->view, lw_view_unref);
  g_clear_pointer (&self->shown, lw_grid_values_unref);
  g_clear_pointer (&self->blocks, g_array_unref);
}

static void
drop_values (LwGridWatch *self)
{
  g_clear_pointer (&self->anchor, lw_view_unref);
  g_clear_pointer (&self->values, lw_grid_values_unref);
  g_clear_pointer (&self->resident, g_array_unref);
  self->is_malformed = FALSE;
}

void
lw_grid_watch_set_paused (LwGridWatch *self, gboolean paused)
{
  self->paused = paused;
  lw_model_queue_refresh (self);
  g_signal_emit_by_name (self, "changed");
}

void
lw_grid_watch_set_expression (LwGridWatch *self, const char *text)
{
  g_autofree char *expression =
      g_strstrip (g_strdelimit (lw_text_for_display (text), "\r\n\t", ' '));

  if (lw_text_set (&self->expression, expression))
    {
      hide_values (self);
      drop_values (self);
    }
  g_object_notify (G_OBJECT (self), "expression");
  lw_grid_watch_set_paused (self, FALSE);
}

static void
lw_grid_watch_take_expression (LwModel *model, const char *expression, const LwFocus *focus)
{
  lw_grid_watch_set_expression (LW_GRID_WATCH (model), expression);
}

gboolean
lw_grid_watch_set_scope (LwGridWatch *self, const char *scope, GError **error)
{
  if (!g_str_equal (scope, "block") && !g_str_equal (scope, "all"))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is neither “block” nor “all”."), scope);
  self->all_blocks = g_str_equal (scope, "all");
  lw_grid_watch_set_paused (self, FALSE);
  return TRUE;
}

void
lw_grid_watch_cancel (LwGridWatch *self)
{
  if (lw_model_is_busy (self->search))
    lw_thread_search_cancel (self->search);
  else if (lw_model_is_busy (self))
    lw_grid_watch_set_paused (self, TRUE);
}

static void
show_values (Scan *scan)
{
  LwGridWatch *self = scan->watch;

  hide_values (self);
  self->view = lw_view_ref (scan->view);
  self->shown = lw_grid_values_ref (self->values);
  self->blocks = g_array_ref (scan->blocks);
  self->summary = lw_grid_values_summarize (self->shown, self->blocks);
  lw_model_set_notice (self, NULL);
}

static void
announce (Scan *scan)
{
  show_values (scan);
  lw_model_changed (scan->watch);
  scan->announced = g_get_monotonic_time ();
}

static gboolean
take_warp (const LwWarp *warp, const LwLaneValues *lanes, gpointer data)
{
  Scan *scan = data;

  lw_grid_values_store (scan->watch->values,
                        lw_dim3_flatten (warp->block, scan->view->kernel->grid_dim), warp->index,
                        lanes);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    scan->watch->is_malformed |= lw_lane_cell_is_malformed (&lanes->cells[lane]);
  if (g_get_monotonic_time () - scan->announced > ANNOUNCE_USEC)
    announce (scan);
  return TRUE;
}

static void
read_block (Scan *scan, LwLaneReader *reader, const char *expression, guint64 block)
{
  const LwKernel *kernel = scan->view->kernel;
  guint32 warps = lw_block_get_warps (kernel->block_dim) &
                  ~lw_grid_values_get_read_warps (scan->watch->values, block);

  lw_block_scan_run (&(LwBlockScan){
      reader, expression, lw_dim3_unflatten (block, kernel->grid_dim), warps, take_warp, scan });
}

/* The focus block comes first, and is all that anything else waits for. */
static void
read_blocks (Scan *scan, LwJob *job, const char *expression, guint64 focus_block)
{
  LwGridWatch *self = scan->watch;
  g_auto (LwScope) scope = { 0 };
  g_auto (LwLaneReader) reader = { 0 };

  lw_scope_init (&scope, lw_model_get_inferior (self), job, self->anchor);
  lw_lane_reader_init (&reader, &scope);
  if (!lw_job_is_cancelled (job))
    read_block (scan, &reader, expression, focus_block);
  if (lw_job_is_cancelled (job) || scan->blocks->len == 1)
    return;
  self->paused |= self->is_malformed;
  if (self->paused)
    return;

  announce (scan);
  lw_job_set_priority (job, LW_PRIORITY_BACKGROUND);
  for (guint i = 0; i < scan->blocks->len && !lw_job_is_cancelled (job); i++)
    read_block (scan, &reader, expression, g_array_index (scan->blocks, guint64, i));
}

/* Whether @expression means in @view what it meant in @anchor: same frame, same variables. */
static gboolean
means_the_same (
    LwInferior *inferior, LwJob *job, LwView *anchor, LwView *view, const char *expression)
{
  LwLaneFrame frames[LW_WARP_SIZE];
  g_auto (LwScope) before = { 0 };
  g_auto (LwScope) now = { 0 };
  g_auto (LwLaneReader) reader = { 0 };
  g_auto (LwShadow) shadow = { 0 };
  g_autoptr (GPtrArray) expressions = g_ptr_array_new ();

  if (anchor->kernel->id != view->kernel->id)
    return FALSE;

  lw_scope_init (&before, inferior, job, anchor);
  lw_scope_init (&now, inferior, job, view);
  lw_lane_reader_init (&reader, &before);
  lw_frame_matcher_match (&reader.matcher, &view->warp, frames);
  if (frames[view->lane].level != view->context.frame)
    return FALSE;
  if (frames[view->lane].place == reader.matcher.focus_place)
    return TRUE;

  g_ptr_array_add (expressions, (gpointer) expression);
  lw_name_table_learn (reader.notes->names, &before, reader.matcher.focus_place, expressions);
  lw_name_table_learn (reader.notes->names, &now, frames[view->lane].place, expressions);
  lw_name_table_find_shadow (reader.notes->names, reader.matcher.focus_place,
                             frames[view->lane].place, expression, &shadow);
  return shadow.name == NULL;
}

/* Keeps the values that are still right. FALSE if the job was cancelled meanwhile. */
static gboolean
prepare (LwGridWatch *self, LwJob *job, LwView *view, const char *expression)
{
  LwInferior *inferior = lw_model_get_inferior (self);
  guint epoch = lw_inferior_get_epoch (inferior);
  gboolean keep =
      self->anchor != NULL && epoch == self->epoch &&
      (self->anchor == view || means_the_same (inferior, job, self->anchor, view, expression));

  if (lw_job_is_cancelled (job))
    return FALSE;
  if (keep)
    return TRUE;

  drop_values (self);
  self->paused = FALSE;
  self->epoch = epoch;
  self->anchor = lw_view_ref (view);
  self->values = lw_grid_values_new (view->kernel->block_dim);
  return TRUE;
}

static GArray *
choose_blocks (LwGridWatch *self, LwJob *job, const LwKernel *kernel, guint64 focus_block)
{
  if (self->all_blocks && self->resident == NULL)
    {
      g_autoptr (GArray) resident = lw_gdb_list_blocks (job, kernel);

      if (!lw_job_is_cancelled (job) && resident->len > 0)
        self->resident = g_steal_pointer (&resident);
    }

  if (self->all_blocks && self->resident != NULL)
    return g_array_ref (self->resident);
  return g_array_append_val (g_array_new (FALSE, FALSE, sizeof (guint64)), focus_block);
}

static void
lw_grid_watch_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwGridWatch *self = LW_GRID_WATCH (model);
  g_autofree char *expression = g_strdup (self->expression);
  g_autoptr (GArray) blocks = NULL;
  Scan scan = { self, view, NULL, g_get_monotonic_time () };
  guint64 focus_block;

  if (view->kernel == NULL || *expression == '\0')
    {
      hide_values (self);
      lw_model_set_notice (
          self,
          view->kernel == NULL
              ? _ ("The focus is on the host. Stop in a kernel, or focus a GPU thread, to see an "
                   "expression in all its threads.")
              : _ ("Type an expression, or drag a variable here, to see it in every thread."));
      return;
    }

  if (!prepare (self, job, view, expression))
    return;
  focus_block = lw_dim3_flatten (view->context.focus.block, view->kernel->grid_dim);
  scan.blocks = blocks = choose_blocks (self, job, view->kernel, focus_block);

  /* A scan of all blocks that was cancelled stays so, but the focus block is not left blank. */
  if (!lw_job_is_cancelled (job) &&
      (!self->paused || lw_grid_values_get_read_warps (self->values, focus_block) == 0))
    read_blocks (&scan, job, expression, focus_block);
  if (!lw_job_is_cancelled (job))
    show_values (&scan);
}

/* A hidden dock keeps what it has read, for as long as that is right. */
static void
lw_grid_watch_forget (LwModel *model)
{
  LwGridWatch *self = LW_GRID_WATCH (model);

  hide_values (self);
  if (lw_inferior_get_view (lw_model_get_inferior (self)) == NULL)
    drop_values (self);
}

static void
lw_grid_watch_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_string (value, LW_GRID_WATCH (object)->expression);
}

static void
lw_grid_watch_constructed (GObject *object)
{
  LwGridWatch *self = LW_GRID_WATCH (object);

  G_OBJECT_CLASS (lw_grid_watch_parent_class)->constructed (object);

  self->search =
      g_object_new (LW_TYPE_THREAD_SEARCH, "inferior", lw_model_get_inferior (self), NULL);
  lw_model_add_child (self, self->search);
}

static void
lw_grid_watch_finalize (GObject *object)
{
  LwGridWatch *self = LW_GRID_WATCH (object);

  hide_values (self);
  drop_values (self);
  g_free (self->expression);

  G_OBJECT_CLASS (lw_grid_watch_parent_class)->finalize (object);
}

static void
lw_grid_watch_class_init (LwGridWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->get_property = lw_grid_watch_get_property;
  G_OBJECT_CLASS (klass)->constructed = lw_grid_watch_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_grid_watch_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_grid_watch_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_grid_watch_forget;
  LW_MODEL_CLASS (klass)->take_expression = lw_grid_watch_take_expression;
  LW_MODEL_CLASS (klass)->describe = lw_grid_watch_describe;
  LW_MODEL_CLASS (klass)->save = lw_grid_watch_save;
  LW_MODEL_CLASS (klass)->load = lw_grid_watch_load;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;

  g_object_class_install_property (G_OBJECT_CLASS (klass), PROP_EXPRESSION,
                                   g_param_spec_string ("expression", NULL, NULL, "",
                                                        G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void
lw_grid_watch_init (LwGridWatch *self)
{
  self->expression = g_strdup ("");
}
