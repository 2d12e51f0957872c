#include "core/info/lw-call-stack.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/values/lw-launch-site.h"

/* One request is never larger, so a step does not wait long behind it. */
#define PAGE_SIZE 100

/* A frame that is selected by its number is listed if it is no deeper. */
#define MAX_UNASKED_DEPTH 10000

struct _LwCallStack
{
  LwModel parent_instance;

  /* The frames are kept while these two stay the same, as when another frame is selected. */
  guint epoch;
  LwFocus thread;

  GPtrArray *frames;
  GArray *rows;
  GHashTable *unfolded; /* the set of the first levels of such rows */
  guint wanted;
  gboolean has_more;
  char *trouble; /* why the stack ends early */
  int selected;

  LwLaunchSite *site;    /* NULL if it is not known */
  char *site_key;        /* names the kernel that it is of */
  guint n_launch_frames; /* at the end of the frames */
};

G_DEFINE_FINAL_TYPE (LwCallStack, lw_call_stack, LW_TYPE_MODEL)

const GPtrArray *
lw_call_stack_get_frames (LwCallStack *self)
{
  return self->frames;
}

gboolean
lw_call_stack_is_of_launch (LwCallStack *self, guint level)
{
  return level < self->frames->len && level >= self->frames->len - self->n_launch_frames;
}

/* While nobody holds the model, its frames can be of another thread or stop. */
static gboolean
has_frames_of (LwCallStack *self, const LwView *view)
{
  return view != NULL && self->frames->len > 0 &&
         self->epoch == lw_inferior_get_epoch (lw_model_get_inferior (self)) &&
         lw_focus_equal (&self->thread, &view->context.focus);
}

void
lw_call_stack_switch_to (LwCallStack *self, guint level)
{
  LwInferior *inferior = lw_model_get_inferior (self);
  const LwFrame *frame = has_frames_of (self, lw_inferior_get_view (inferior)) &&
                                 lw_call_stack_is_of_launch (self, level)
                             ? g_ptr_array_index (self->frames, level)
                             : NULL;

  if (frame == NULL)
    lw_inferior_select_frame (inferior, (int) level);
  else if (frame->file != NULL)
    lw_inferior_reveal (inferior, frame->file, frame->line);
  else
    lw_inferior_report_problem (inferior, _ ("That frame of the launch has no source line."));
}

int
lw_call_stack_get_selected (LwCallStack *self)
{
  return self->selected;
}

gboolean
lw_call_stack_has_more (LwCallStack *self)
{
  return self->has_more;
}

void
lw_call_stack_load_more (LwCallStack *self)
{
  if (!self->has_more || self->wanted > self->frames->len)
    return;

  self->wanted = self->frames->len * 2;
  lw_model_queue_refresh (self);
}

const GArray *
lw_call_stack_get_rows (LwCallStack *self)
{
  return self->rows;
}

/* How many external frames follow each other from @level on. */
static guint
count_external (LwCallStack *self, guint level)
{
  LwSourceMap *map = lw_inferior_get_source_map (lw_model_get_inferior (self));
  guint end = level;
  guint launch = self->frames->len - self->n_launch_frames;
  guint own = 0;

  /* All that lies within the user's call belongs to a framework. */
  if (level == launch && g_ptr_array_find (self->site->launch.frames, self->site->launch.own, &own))
    end += own;
  while (own == 0 && end < (level < launch ? launch : self->frames->len) &&
         lw_source_map_is_external (map, ((LwFrame *) self->frames->pdata[end])->file))
    end++;
  return end - level;
}

/* Frames stay in sight around the selected one, and where the user has none of their own. */
static void
fold (LwCallStack *self)
{
  gboolean folds = g_settings_get_boolean (lw_inferior_get_settings (lw_model_get_inferior (self)),
                                           "just-my-code");

  g_array_set_size (self->rows, 0);
  for (guint level = 0; level < self->frames->len;)
    {
      guint count = folds ? MAX (count_external (self, level), 1) : 1;
      gboolean is_folded = count < self->frames->len && (guint) self->selected - level >= count &&
                           !g_hash_table_contains (self->unfolded, GUINT_TO_POINTER (level));

      if (level == self->frames->len - self->n_launch_frames)
        g_array_append_vals (self->rows, &(LwStackRow){ level, 0 }, 1);
      for (guint i = 0; i < (is_folded ? 1 : count); i++)
        g_array_append_vals (self->rows, &(LwStackRow){ level + i, is_folded ? count : 1 }, 1);
      level += count;
    }
}

void
lw_call_stack_unfold (LwCallStack *self, guint level)
{
  g_hash_table_add (self->unfolded, GUINT_TO_POINTER (level));
  fold (self);
  lw_model_changed (self);
}

static void
lw_call_stack_forget (LwModel *model)
{
  LwCallStack *self = LW_CALL_STACK (model);

  g_ptr_array_set_size (self->frames, 0);
  g_array_set_size (self->rows, 0);
  g_hash_table_remove_all (self->unfolded);
  self->has_more = FALSE;
  self->n_launch_frames = 0;
}

/* MI lists a damaged stack as a short one, without a word. */
static char *
explain_end (LwJob *job, const LwFocus *thread, const GPtrArray *frames)
{
  const LwFrame *last = frames->len > 0 ? g_ptr_array_index (frames, frames->len - 1) : NULL;

  if (thread->on_device || last == NULL || g_strcmp0 (last->function, "main") == 0)
    return NULL;
  return lw_gdb_explain_stack_end (job, thread);
}

/* Asks for one frame more than it keeps, to learn whether there are more. */
static GPtrArray *
read_page (LwJob *job, const LwView *view, LwFaults *faults, guint first, char **trouble)
{
  const LwFocus *thread = &view->context.focus;
  g_autoptr (GError) error = NULL;
  GPtrArray *page = lw_view_list_stack (view, job, faults, (int) first, PAGE_SIZE + 1, &error);

  if (page != NULL)
    {
      *trouble = page->len <= PAGE_SIZE ? explain_end (job, thread, page) : NULL;
      return page;
    }

  *trouble = g_strdup (error->message);
  page = lw_frames_new ();
  if (first == 0)
    g_ptr_array_add (page, lw_frame_copy (view->top_frame));
  return page;
}

/* A step does not wait for this, and the next finds it done. */
static void
find_site (LwCallStack *self, LwJob *job, LwView *view)
{
  g_autofree char *key = g_strdup_printf (
      "%d %d %d %d", view->pid, view->kernel->id, view->kernel->grid,
      lw_inferior_is_live (lw_model_get_inferior (self)) ? 0 : (int) view->stop_id);
  g_autoptr (LwRecording) recording = NULL;
  g_autoptr (LwArguments) arguments = NULL;
  g_autoptr (LwLaunchSite) site = NULL;
  g_auto (LwScope) scope = { 0 };

  if (g_strcmp0 (key, self->site_key) == 0)
    return;

  fold (self);
  lw_model_changed (self);
  lw_job_set_priority (job, LW_PRIORITY_BACKGROUND);
  lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
  recording = lw_inferior_read_recording (scope.inferior, NULL);
  arguments = recording != NULL ? lw_arguments_read (&scope) : NULL;
  site = lw_launch_site_find (scope.inferior, view->kernel, arguments);
  if (lw_job_is_cancelled (job))
    return;

  g_clear_pointer (&self->site, lw_launch_site_free);
  self->site = g_steal_pointer (&site);
  lw_text_set (&self->site_key, key);
}

static void
add_launch (LwCallStack *self, LwJob *job, LwView *view)
{
  find_site (self, job, view);
  for (guint i = 0;
       !lw_job_is_cancelled (job) && self->site != NULL && i < self->site->launch.frames->len; i++)
    {
      LwFrame *frame = lw_frame_copy (g_ptr_array_index (self->site->launch.frames, i));

      frame->number = (int) self->frames->len;
      g_ptr_array_add (self->frames, frame);
      self->n_launch_frames++;
    }
}

static void
lw_call_stack_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwCallStack *self = LW_CALL_STACK (model);
  LwFaults *faults = lw_inferior_get_faults (lw_model_get_inferior (self));
  guint epoch = lw_inferior_get_epoch (lw_model_get_inferior (self));
  gboolean is_new = !has_frames_of (self, view);
  guint wanted =
      MAX (is_new ? 1 : self->wanted,
           view->frame->number < MAX_UNASKED_DEPTH ? (guint) view->frame->number + 1 : 1);
  g_autofree char *notice = NULL;

  while (is_new || (self->has_more && self->frames->len < wanted))
    {
      g_autofree char *trouble = NULL;
      g_autoptr (GPtrArray) page =
          read_page (job, view, faults, is_new ? 0 : self->frames->len, &trouble);

      if (lw_job_is_cancelled (job))
        return;
      if (is_new)
        lw_call_stack_forget (model);
      is_new = FALSE;

      self->epoch = epoch;
      self->thread = view->context.focus;
      self->wanted = wanted;
      self->selected = view->frame->number;
      self->has_more = page->len > PAGE_SIZE;
      lw_text_set (&self->trouble, trouble);
      g_ptr_array_set_size (page, (int) MIN (page->len, PAGE_SIZE));
      g_ptr_array_extend_and_steal (self->frames, g_steal_pointer (&page));

      if (self->has_more && self->frames->len < wanted)
        {
          fold (self);
          lw_model_changed (self);
          lw_job_set_priority (job, LW_PRIORITY_BACKGROUND);
        }
    }

  if (view->kernel != NULL && !self->has_more && self->n_launch_frames == 0)
    add_launch (self, job, view);
  if (lw_job_is_cancelled (job))
    return;

  if (self->trouble != NULL)
    notice = g_strdup_printf (_ ("The rest of the stack cannot be read: %s"), self->trouble);
  else if (self->has_more)
    notice = g_strdup_printf (_ ("Only the first %u frames are shown. Scroll down to load more."),
                              self->frames->len);
  else if (view->kernel != NULL && self->site != NULL)
    notice = lw_launch_site_dup_caveat (self->site);
  self->selected = view->frame->number;
  fold (self);
  lw_model_set_notice (self, notice);
}

static void
lw_call_stack_describe (LwModel *model, JsonBuilder *builder)
{
  LwCallStack *self = LW_CALL_STACK (model);
  const GPtrArray *frames = lw_call_stack_get_frames (self);
  const LwStackRow *row = (const LwStackRow *) self->rows->data;

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < frames->len; i++)
    {
      const LwFrame *frame = g_ptr_array_index (frames, i);
      g_autofree char *library =
          frame->library != NULL ? g_filename_display_basename (frame->library) : NULL;

      while (i == row->level + row->n_frames)
        row++;
      json_builder_begin_object (builder);
      lw_json_add_frame (builder, frame);
      lw_json_add_string (builder, "library", library);
      lw_json_add_boolean (builder, "launch", lw_call_stack_is_of_launch (self, i));
      lw_json_add_boolean (builder, "folded", row->n_frames > 1);
      lw_json_add_boolean (builder, "selected", frame->number == lw_call_stack_get_selected (self));
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
  lw_json_add_boolean (builder, "more", lw_call_stack_has_more (self));
}

static void
lw_call_stack_finalize (GObject *object)
{
  g_ptr_array_unref (LW_CALL_STACK (object)->frames);
  g_array_unref (LW_CALL_STACK (object)->rows);
  g_hash_table_unref (LW_CALL_STACK (object)->unfolded);
  g_free (LW_CALL_STACK (object)->trouble);
  g_free (LW_CALL_STACK (object)->site_key);
  g_clear_pointer (&LW_CALL_STACK (object)->site, lw_launch_site_free);

  G_OBJECT_CLASS (lw_call_stack_parent_class)->finalize (object);
}

static void
lw_call_stack_class_init (LwCallStackClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_call_stack_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_call_stack_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_call_stack_forget;
  LW_MODEL_CLASS (klass)->describe = lw_call_stack_describe;
}

static void
lw_call_stack_init (LwCallStack *self)
{
  self->frames = lw_frames_new ();
  self->rows = g_array_new (FALSE, FALSE, sizeof (LwStackRow));
  self->unfolded = g_hash_table_new (NULL, NULL);
}
