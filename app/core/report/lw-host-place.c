#include "core/report/lw-host-place.h"

#include "core/base/lw-text.h"
#include "core/ranks/lw-merged-stack.h"

/* However a file is loaded, its addresses keep these bits. */
#define PAGE_OFFSET_MASK 0xfff

const LwCapturedThread *
lw_captured_process_choose_thread (const LwCapturedProcess *self)
{
  for (guint i = 0; i < self->threads->len; i++)
    if (((const LwCapturedThread *) self->threads->pdata[i])->is_faulting)
      return self->threads->pdata[i];
  return self->threads->len > 0 ? self->threads->pdata[0] : NULL;
}

static const LwFrame *
get_frame (const GPtrArray *frames, guint index)
{
  return &((const LwHostFrame *) g_ptr_array_index (frames, index))->frame;
}

static gboolean
is_in_program (const LwFrame *frame)
{
  g_autofree char *library = lw_frame_dup_origin (&(LwFrame){ .library = frame->library });

  /* CUDA's runtime is mostly linked in. */
  return *library != '\0' && strstr (library, ".so") == NULL && *library != '[' &&
         (frame->function == NULL ||
          !lw_text_matches (frame->function,
                            "^(libcudart_static_|__cuda|cudart::|cuda[A-Z]|_start$)"));
}

/* Without lines, the program's own file has to tell. */
static guint
find_own (const GPtrArray *frames, LwSourceMap *source_map)
{
  const LwHostFrame *own = lw_host_frames_find_own (frames, source_map);
  guint index = 0;

  g_ptr_array_find ((GPtrArray *) frames, own, &index);
  if (own->is_python || !lw_source_map_is_external (source_map, own->frame.file))
    return index;
  for (guint i = 0; i < frames->len; i++)
    if (is_in_program (get_frame (frames, i)))
      return i;
  while (index + 1 < frames->len && get_frame (frames, index)->function == NULL)
    index++;
  return index;
}

/* Python's decorators stand between a call and the function that it names. */
static const char *
find_callee (const GPtrArray *frames, guint own)
{
  while (own > 1 && get_frame (frames, own - 1)->function != NULL &&
         lw_text_matches (get_frame (frames, own - 1)->function,
                          "^(_?wrap|decorate_|inner$|_call_impl$)"))
    own--;
  return own > 0 ? get_frame (frames, own - 1)->function : NULL;
}

LwHostPlace *
lw_host_place_new (const LwCapturedThread *thread, LwSourceMap *source_map)
{
  const GPtrArray *frames = thread->python_frames->len > 0 ? thread->python_frames : thread->frames;
  LwHostPlace *self;
  GString *key;
  guint own;

  if (frames->len == 0)
    return NULL;

  own = find_own (frames, source_map);
  self = g_new0 (LwHostPlace, 1);
  self->frames = lw_frames_new ();
  self->callee = g_strdup (find_callee (frames, own));
  key = g_string_new (NULL);
  for (guint i = own; i < frames->len; i++)
    {
      const LwFrame *frame = get_frame (frames, i);
      g_autofree char *part = lw_frame_dup_key (frame);
      gboolean is_call = i > 0 && frame->file == NULL && is_in_program (frame);

      g_ptr_array_add (self->frames, lw_frame_copy (frame));
      g_string_append_printf (key, "%s %x\n", part,
                              is_call ? (guint) frame->pc & PAGE_OFFSET_MASK : 0);
    }
  self->key = g_string_free (key, FALSE);
  return self;
}

void
lw_host_place_free (LwHostPlace *self)
{
  g_ptr_array_unref (self->frames);
  g_free (self->callee);
  g_free (self->key);
  g_free (self);
}
