/* A thread's stack as the user sees it. */

#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/inferior/lw-faults.h"

#define ANY_LEVEL (-1)

static LwFrame *
get_frame (const GPtrArray *frames, guint index)
{
  return g_ptr_array_index (frames, index);
}

/* A file can have several names, but its base name stays. */
static gboolean
is_on_line_of (gconstpointer first, gconstpointer second)
{
  const LwFrame *a = first;
  const LwFrame *b = second;
  g_autofree char *name = a->file != NULL ? g_path_get_basename (a->file) : NULL;
  g_autofree char *other = b->file != NULL ? g_path_get_basename (b->file) : NULL;

  return (b->level == ANY_LEVEL || a->level == b->level) && a->line == b->line &&
         g_strcmp0 (name, other) == 0;
}

/* The debugger names a function without lines by its signature, and one that lies in a kernel's
 * section as a clone of that. */
static void
trim_name (LwFrame *frame)
{
  char *clone = frame->function != NULL ? strstr (frame->function, " [clone ") : NULL;
  g_autofree char *signature = NULL;

  if (clone != NULL)
    *clone = '\0';
  if (clone != NULL || (frame->function != NULL && frame->file == NULL))
    {
      signature = frame->function;
      frame->function = lw_signature_dup_name (signature);
    }
}

/* Appends the inlined calls that @frame stands for, or else a copy of it. */
static void
expand (const LwView *view, LwJob *job, const LwFrame *frame, GPtrArray *stack)
{
  g_autoptr (GPtrArray) chain = frame->file != NULL
                                    ? lw_locator_list_inlined (view->locator, job, frame->place)
                                    : lw_frames_new ();
  guint shown;

  for (guint i = 0; i < chain->len; i++)
    {
      get_frame (chain, i)->level = frame->level;
      get_frame (chain, i)->pc = frame->pc;
    }
  if (!g_ptr_array_find_with_equal_func (chain, frame, is_on_line_of, &shown))
    {
      g_ptr_array_add (stack, lw_frame_copy (frame));
      return;
    }

  lw_text_set (&get_frame (chain, shown)->file, frame->file);
  lw_text_set (&get_frame (chain, chain->len - 1)->function, frame->function);
  g_ptr_array_extend_and_steal (stack, g_steal_pointer (&chain));
}

GPtrArray *
lw_view_list_stack (
    const LwView *self, LwJob *job, LwFaults *faults, int first, int count, GError **error)
{
  g_autoptr (GPtrArray) frames = NULL;
  GPtrArray *stack;

  if (self->kernel == NULL || first >= LW_MAX_GPU_DEPTH)
    return lw_view_list_frames (self, job, first, count, error);

  frames = lw_view_list_frames (self, job, 0, first + count, error);
  if (frames == NULL)
    return NULL;

  stack = lw_frames_new ();
  for (guint i = 0; i < frames->len; i++)
    {
      trim_name (get_frame (frames, i));
      lw_faults_correct_frame (faults, self, get_frame (frames, i));
      expand (self, job, get_frame (frames, i), stack);
    }
  for (guint i = 0; i < stack->len; i++)
    get_frame (stack, i)->number = (int) i;
  g_ptr_array_remove_range (stack, 0, MIN ((guint) first, stack->len));
  g_ptr_array_set_size (stack, MIN (count, (int) stack->len));
  return stack;
}

static void
select_frame_like (LwView *self, LwJob *job, LwFaults *faults, const LwFrame *wanted)
{
  g_autoptr (GPtrArray) stack =
      lw_view_list_stack (self, job, faults, 0, self->frame->level + LW_MAX_LIBRARY_FRAMES, NULL);
  guint index;

  if (stack != NULL && g_ptr_array_find_with_equal_func (stack, wanted, is_on_line_of, &index))
    {
      lw_frame_free (self->frame);
      self->frame = g_ptr_array_steal_index (stack, index);
      self->context.frame = self->frame->level;
    }
}

void
lw_view_settle_frame (LwView *self, LwJob *job, LwFaults *faults)
{
  lw_faults_correct_frame (faults, self, self->frame);
  if (self->kernel != NULL && self->frame->level < LW_MAX_GPU_DEPTH)
    select_frame_like (self, job, faults, self->frame);
}

void
lw_view_prefer_line (LwView *self, LwJob *job, LwFaults *faults, const char *file, int line)
{
  select_frame_like (self, job, faults,
                     &(LwFrame){ .level = ANY_LEVEL, .file = (char *) file, .line = line });
}
