#include "core/info/lw-focus-choice.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/run/lw-runner.h"

#define MAX_RUNS 4
#define MAX_NAME_LENGTH 24

struct _LwFocusChoice
{
  LwModel parent_instance;

  int kernel;
  char *block;
  char *thread;

  LwFocus focus;
  gboolean is_upcoming;
  char *error_text;
  char *residents;
};

G_DEFINE_FINAL_TYPE (LwFocusChoice, lw_focus_choice, LW_TYPE_MODEL)

LwFocusChoice *
lw_focus_choice_new (LwInferior *inferior)
{
  return g_object_new (LW_TYPE_FOCUS_CHOICE, "inferior", inferior, NULL);
}

void
lw_focus_choice_set (LwFocusChoice *self, int kernel, const char *block, const char *thread)
{
  self->kernel = kernel;
  lw_text_set (&self->block, block);
  lw_text_set (&self->thread, thread);
  lw_model_queue_refresh (self);
}

const LwFocus *
lw_focus_choice_get_focus (LwFocusChoice *self)
{
  return lw_model_is_current (self) && self->error_text == NULL ? &self->focus : NULL;
}

const LwFocus *
lw_focus_choice_get_upcoming (LwFocusChoice *self)
{
  return lw_model_is_current (self) && self->is_upcoming ? &self->focus : NULL;
}

const char *
lw_focus_choice_get_error (LwFocusChoice *self)
{
  return self->error_text;
}

const char *
lw_focus_choice_get_resident_text (LwFocusChoice *self)
{
  return self->residents;
}

static char *
describe_run (guint64 first, guint64 last, LwDim3 size)
{
  g_autofree char *from = lw_dim3_to_string (lw_dim3_unflatten (first, size));
  g_autofree char *to = lw_dim3_to_string (lw_dim3_unflatten (last, size));

  /* Translators: a range of coordinates, such as "(0,0,0) to (63,0,0)". */
  return first == last ? g_steal_pointer (&from) : g_strdup_printf (_ ("%s to %s"), from, to);
}

char *
lw_describe_range (LwDim3 size)
{
  return describe_run (0, lw_dim3_volume (size) - 1, size);
}

char *
lw_describe_focus (const LwView *view)
{
  g_autofree char *block = lw_dim3_to_string (view->context.focus.block);
  g_autofree char *thread = lw_dim3_to_string (view->context.focus.thread);
  g_autofree char *name = NULL;
  glong length;

  if (view->kernel == NULL)
    return g_strdup_printf (_ ("host thread %d"), view->context.focus.host_thread);

  length = g_utf8_strlen (view->kernel->name, -1);
  name = g_utf8_substring (view->kernel->name, 0, MIN (length, MAX_NAME_LENGTH));
  return g_strdup_printf (_ ("%s%s   block %s   thread %s   lane %u"), name,
                          length > MAX_NAME_LENGTH ? "…" : "", block, thread, view->lane);
}

static char *
describe_residents (const GArray *blocks, LwDim3 size)
{
  const guint64 *flat = (const guint64 *) blocks->data;
  g_autoptr (GString) runs = g_string_new (NULL);
  guint next = 0;

  if (blocks->len == 0)
    return g_strdup (_ ("No block is resident."));
  if (blocks->len == lw_dim3_volume (size))
    return g_strdup (_ ("Every block is resident."));

  for (guint count = 0; count < MAX_RUNS && next < blocks->len; count++)
    {
      guint first = next++;
      g_autofree char *run = NULL;

      while (next < blocks->len && flat[next] == flat[next - 1] + 1)
        next++;
      run = describe_run (flat[first], flat[next - 1], size);
      g_string_append_printf (runs, "%s%s", count > 0 ? ", " : "", run);
    }

  if (next < blocks->len)
    g_string_append (runs, ", …");
  return g_strdup_printf (
      ngettext ("%u block is resident: %s", "%u blocks are resident: %s", blocks->len), blocks->len,
      runs->str);
}

static gboolean
parse_coordinates (const char *text, LwDim3 *result, GError **error)
{
  return lw_dim3_parse (text, result, NULL) ||
         lw_fail (error, LW_ERROR_SYNTAX, _ ("Write coordinates as x, as x,y or as x,y,z."));
}

static void
lw_focus_choice_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwFocusChoice *self = LW_FOCUS_CHOICE (model);
  const LwKernel *kernel = lw_kernels_find (view->kernels, self->kernel);
  LwFocus focus = { .on_device = TRUE, .kernel = self->kernel };
  g_autoptr (GArray) blocks = NULL;
  g_autoptr (GError) error = NULL;
  gboolean is_upcoming =
      parse_coordinates (self->block, &focus.block, &error) &&
      parse_coordinates (self->thread, &focus.thread, &error) &&
      !lw_view_check_focus (view, job, &focus, &error) &&
      lw_runner_can_run_to_thread (lw_inferior_get_runner (lw_model_get_inferior (model))) &&
      lw_view_check_upcoming (view, job, &focus, NULL);

  if (kernel != NULL)
    blocks = lw_gdb_list_blocks (job, kernel);
  if (lw_job_is_cancelled (job))
    return;

  if (is_upcoming)
    {
      g_autofree char *block = lw_dim3_to_string (focus.block);

      g_clear_error (&error);
      lw_fail (&error, LW_ERROR_CONTEXT, _ ("Block %s is not resident yet."), block);
    }

  self->focus = focus;
  self->is_upcoming = is_upcoming;
  lw_text_set (&self->error_text, error != NULL ? error->message : NULL);
  g_free (self->residents);
  self->residents = kernel != NULL ? describe_residents (blocks, kernel->grid_dim) : NULL;
}

static void
lw_focus_choice_forget (LwModel *model)
{
  g_clear_pointer (&LW_FOCUS_CHOICE (model)->error_text, g_free);
  g_clear_pointer (&LW_FOCUS_CHOICE (model)->residents, g_free);
}

static void
lw_focus_choice_finalize (GObject *object)
{
  lw_focus_choice_forget (LW_MODEL (object));
  g_free (LW_FOCUS_CHOICE (object)->block);
  g_free (LW_FOCUS_CHOICE (object)->thread);

  G_OBJECT_CLASS (lw_focus_choice_parent_class)->finalize (object);
}

static void
lw_focus_choice_class_init (LwFocusChoiceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_focus_choice_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_focus_choice_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_focus_choice_forget;
}

static void
lw_focus_choice_init (LwFocusChoice *self)
{
}
