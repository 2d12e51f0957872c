#include "core/values/lw-launch-site.h"

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"

#define MAX_NAMED_RIVALS 4
#define MAX_FRAMES_IN_TEXT 16

/* Takes the first @count of @frames, which are LwHostFrames. */
static void
copy_frames (LwCallSite *self, LwInferior *inferior, const GPtrArray *frames, guint count)
{
  const LwHostFrame *own = lw_host_frames_find_own (frames, lw_inferior_get_source_map (inferior));

  *self = (LwCallSite){ lw_frames_new () };
  for (guint i = 0; i < count; i++)
    {
      const LwHostFrame *host = g_ptr_array_index (frames, i);

      g_ptr_array_add (self->frames, lw_frame_copy (&host->frame));
      if (host == own)
        self->own = g_ptr_array_index (self->frames, i);
    }
}

void
lw_call_site_init (LwCallSite *self,
                   LwInferior *inferior,
                   LwRecording *recording,
                   LwHostStack *stack)
{
  const GPtrArray *frames = lw_recording_get_frames (recording, stack);

  copy_frames (self, inferior, frames, frames->len);
}

void
lw_call_site_clear (LwCallSite *self)
{
  g_clear_pointer (&self->frames, g_ptr_array_unref);
  self->own = NULL;
}

void
lw_call_site_append (const LwCallSite *self, GString *text, const char *indent)
{
  guint first = 0;

  g_ptr_array_find (self->frames, self->own, &first);
  for (guint i = first; i < MIN (self->frames->len, first + MAX_FRAMES_IN_TEXT); i++)
    {
      const LwFrame *frame = g_ptr_array_index (self->frames, i);
      g_autofree char *name = lw_frame_dup_name (frame);
      g_autofree char *brief = lw_name_shorten (name, NULL);
      g_autofree char *origin = lw_frame_dup_origin (frame);

      g_string_append_printf (text, "%s%s%s%s\n", indent, brief, *origin != '\0' ? ", " : "",
                              origin);
    }
}

/* Calls on one line are one place to the user. */
static gboolean
is_same_place (gconstpointer first, gconstpointer second)
{
  const LwFrame *a = first;
  const LwFrame *b = second;

  return a->line == b->line && g_strcmp0 (a->file, b->file) == 0 &&
         g_strcmp0 (a->function, b->function) == 0 &&
         (a->file != NULL || a->function != NULL || a->pc == b->pc);
}

static guint
count_shared (const GPtrArray *a, const GPtrArray *b)
{
  guint count = 0;

  while (count < MIN (a->len, b->len) && is_same_place (a->pdata[count], b->pdata[count]))
    count++;
  return count;
}

/* Adds the user's innermost frame from @first on, unless that is there. */
static void
add_rival (GPtrArray *rivals, LwInferior *inferior, const GPtrArray *frames, guint first)
{
  g_autoptr (GPtrArray) rest = g_ptr_array_new ();
  const LwHostFrame *own;

  for (guint i = first; i < frames->len; i++)
    g_ptr_array_add (rest, frames->pdata[i]);
  own = lw_host_frames_find_own (rest, lw_inferior_get_source_map (inferior));
  if (own != NULL && !g_ptr_array_find_with_equal_func (rivals, own, is_same_place, NULL))
    g_ptr_array_add (rivals, lw_frame_copy (&own->frame));
}

static void
read_stacks (LwLaunchSite *self,
             LwInferior *inferior,
             LwRecording *recording,
             const GPtrArray *stacks)
{
  const GPtrArray *first;
  gboolean agree = TRUE;
  guint n_shared;

  lw_recording_resolve (recording, stacks);
  first = lw_recording_get_frames (recording, stacks->pdata[0]);
  n_shared = first->len;
  for (guint i = 1; i < stacks->len; i++)
    {
      const GPtrArray *other = lw_recording_get_frames (recording, stacks->pdata[i]);

      n_shared = MIN (n_shared, count_shared (first, other));
      agree &= n_shared == first->len && n_shared == other->len;
    }

  copy_frames (&self->launch, inferior, first, n_shared);
  for (guint i = 0; !agree && i < stacks->len; i++)
    add_rival (self->rivals, inferior, lw_recording_get_frames (recording, stacks->pdata[i]),
               n_shared);
}

static GArray *
match (LwRecording *recording, const LwKernel *kernel, const LwArguments *arguments)
{
  LwLaunchQuery query = { arguments->linker_name, .block = kernel->block_dim };

  if (kernel->grid_origin != LW_GRID_AT_LEAST)
    query.grid = kernel->grid_dim;
  if (arguments->bytes != NULL)
    query.arguments = g_bytes_get_data (arguments->bytes, &query.n_argument_bytes);
  return lw_recording_match_launches (recording, &query);
}

LwLaunchSite *
lw_launch_site_find (LwInferior *inferior, const LwKernel *kernel, const LwArguments *arguments)
{
  g_autoptr (LwRecording) recording =
      arguments != NULL ? lw_inferior_read_recording (inferior, NULL) : NULL;
  g_autoptr (GArray) matches = recording != NULL ? match (recording, kernel, arguments) : NULL;
  g_autoptr (GPtrArray) stacks = g_ptr_array_new ();
  const LwLaunchMatch *first;
  gboolean has_one_capture = TRUE;
  LwLaunchSite *self;

  if (matches == NULL || matches->len == 0)
    return NULL;

  first = &g_array_index (matches, LwLaunchMatch, 0);
  self = g_new0 (LwLaunchSite, 1);
  self->rivals = lw_frames_new ();
  self->n_launches = matches->len;
  self->is_graph = TRUE;
  for (guint i = 0; i < matches->len; i++)
    {
      const LwLaunchMatch *other = &g_array_index (matches, LwLaunchMatch, i);

      g_ptr_array_add (stacks, other->launch->life.stack);
      self->is_graph &= other->node != NULL;
      has_one_capture &= self->is_graph && other->node->life.stack == first->node->life.stack;
    }

  self->time = first->node != NULL ? first->node->captured : first->launch->life.time;
  self->last_time = g_array_index (matches, LwLaunchMatch, matches->len - 1).launch->life.time;
  read_stacks (self, inferior, recording, stacks);
  lw_call_site_init (&self->capture, inferior, recording,
                     has_one_capture ? first->node->life.stack : NULL);
  return self;
}

void
lw_launch_site_free (LwLaunchSite *self)
{
  lw_call_site_clear (&self->launch);
  lw_call_site_clear (&self->capture);
  g_ptr_array_unref (self->rivals);
  g_free (self);
}

char *
lw_launch_site_dup_caveat (const LwLaunchSite *self)
{
  g_autoptr (GString) places = g_string_new (NULL);

  if (self->rivals->len == 0)
    return NULL;

  for (guint i = 0; i < MIN (self->rivals->len, MAX_NAMED_RIVALS); i++)
    {
      const LwFrame *frame = g_ptr_array_index (self->rivals, i);
      g_autofree char *place = frame->file != NULL ? lw_text_location (frame->file, frame->line)
                                                   : lw_frame_dup_name (frame);

      g_string_append_printf (places, "%s%s", i > 0 ? ", " : "", place);
    }
  if (self->rivals->len > MAX_NAMED_RIVALS)
    g_string_append (places, ", …");
  return g_strdup_printf (
      _ ("This kernel can be any of %u launches with the same sizes and arguments, which came by "
         "way of %s. The host’s stack is shown as far as they agree."),
      self->n_launches, places->str);
}
