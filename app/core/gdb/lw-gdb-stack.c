#include "core/gdb/lw-gdb-stack.h"

#include <string.h>

#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-answers.h"

GPtrArray *
lw_frames_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) lw_frame_free);
}

LwFrame *
lw_frames_add (GPtrArray *frames, const char *function, const char *file, int line)
{
  LwFrame *frame = g_new (LwFrame, 1);

  *frame = (LwFrame){ .number = (int) frames->len,
                      .function = g_strdup (function),
                      .file = g_strdup (file),
                      .line = line };
  g_ptr_array_add (frames, frame);
  return frame;
}

void
lw_frame_free (LwFrame *self)
{
  g_free (self->function);
  g_free (self->file);
  g_free (self->library);
  g_free (self);
}

LwFrame *
lw_frame_copy (const LwFrame *self)
{
  LwFrame *copy = g_memdup2 (self, sizeof *self);

  copy->function = g_strdup (self->function);
  copy->file = g_strdup (self->file);
  copy->library = g_strdup (self->library);
  return copy;
}

char *
lw_frame_dup_name (const LwFrame *self)
{
  if (self->function == NULL && self->is_unknown)
    return g_strdup ("???");
  return self->function != NULL ? g_strdup (self->function)
                                : g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", self->pc);
}

char *
lw_frame_dup_origin (const LwFrame *self)
{
  return self->file == NULL && self->library != NULL ? g_filename_display_basename (self->library)
                                                     : lw_text_location (self->file, self->line);
}

void
lw_json_add_frame (JsonBuilder *builder, const LwFrame *frame)
{
  g_autofree char *function = lw_frame_dup_name (frame);
  g_autofree char *file = frame->file != NULL ? g_path_get_basename (frame->file) : NULL;

  lw_json_add_string (builder, "function", function);
  lw_json_add_string (builder, "file", file);
  lw_json_add_int (builder, "line", frame->line);
}

void
lw_json_add_place (JsonBuilder *builder, const char *file, int line)
{
  g_autofree char *name = file != NULL ? g_path_get_basename (file) : NULL;

  lw_json_add_string (builder, "file", name);
  if (file != NULL)
    lw_json_add_int (builder, "line", line);
  else
    lw_json_add_string (builder, "line", NULL);
}

void
lw_json_add_frames (JsonBuilder *builder, const char *name, const GPtrArray *frames)
{
  json_builder_begin_array (json_builder_set_member_name (builder, name));
  for (guint i = 0; frames != NULL && i < frames->len; i++)
    {
      const LwFrame *frame = g_ptr_array_index (frames, i);

      lw_json_add_string (json_builder_begin_object (builder), "function", frame->function);
      lw_json_add_place (builder, frame->file, frame->line);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

gboolean
lw_gdb_parse_focus (const LwMiValue *results, LwFocus *focus)
{
  const LwMiValue *cuda = lw_mi_get (results, "CudaFocus");

  *focus = (LwFocus){ .on_device = cuda != NULL,
                      .host_thread = lw_mi_get_int (results, "thread-id", 0) };
  if (cuda == NULL)
    return focus->host_thread > 0;

  focus->kernel = lw_mi_get_int (cuda, "kernel", 0);
  return lw_dim3_parse (lw_mi_get_string (cuda, "blockIdx"), &focus->block, NULL) &&
         lw_dim3_parse (lw_mi_get_string (cuda, "threadIdx"), &focus->thread, NULL);
}

gboolean
lw_gdb_parse_focus_query (const LwMiReply *reply, LwFocus *focus)
{
  const char *kernel = reply->console != NULL ? g_strrstr (reply->console, "kernel ") : NULL;
  const char *block = kernel != NULL ? strstr (kernel, ", block ") : NULL;
  const char *thread = block != NULL ? strstr (block, ", thread ") : NULL;
  const char *end;

  *focus = (LwFocus){ .on_device = thread != NULL };
  if (thread == NULL)
    return FALSE;

  focus->kernel = (int) g_ascii_strtoll (kernel + strlen ("kernel "), NULL, 10);
  return lw_dim3_parse (block + strlen (", block "), &focus->block, &end) &&
         lw_dim3_parse (thread + strlen (", thread "), &focus->thread, &end);
}

char *
lw_gdb_dup_function_name (const char *name)
{
  /* The debugger leaves the longest names mangled. */
  g_autofree char *symbol = g_strndup (name, strcspn (name, "("));
  g_autofree char *demangled = lw_symbol_dup_name (symbol);
  g_autofree char *whole = g_strconcat (demangled, name + strlen (symbol), NULL);

  return lw_signature_remove_tags (g_utf8_make_valid (whole, -1));
}

LwFrame *
lw_gdb_parse_frame (const LwMiValue *frame)
{
  LwFrame *self = g_new0 (LwFrame, 1);
  const char *address = lw_mi_get_string (frame, "addr");
  const char *function = lw_mi_get_string (frame, "func");
  const char *file = lw_mi_get_string (frame, "fullname");

  self->is_unknown = !g_str_has_prefix (address != NULL ? address : "", "0x");
  self->number = self->level = lw_mi_get_int (frame, "level", 0);
  self->pc = lw_mi_get_address (frame, "addr");
  self->function = function != NULL && !g_str_equal (function, "??")
                       ? lw_gdb_dup_function_name (function)
                       : NULL;
  self->file = g_strdup (file != NULL ? file : lw_mi_get_string (frame, "file"));
  self->line = lw_mi_get_int (frame, "line", 0);
  self->library = g_strdup (lw_mi_get_string (frame, "from"));
  return self;
}

char *
lw_gdb_explain_stack_end (LwJob *job, const LwFocus *focus)
{
  static const char lead[] = "Backtrace stopped: ";
  g_autoptr (LwBatch) batch = lw_batch_new (job, &(LwContext){ *focus, 0 }, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add_console (batch, "backtrace -no-filters -1");
  const char *reason;

  if (!lw_batch_run_for (batch, reply, NULL) || reply->console == NULL ||
      (reason = strstr (reply->console, lead)) == NULL)
    return NULL;
  return g_strchomp (lw_text_for_display (reason + strlen (lead)));
}

gboolean
lw_gdb_enter (LwJob *job, const LwContext *context, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_READS);

  return lw_batch_run (batch, error);
}

static GPtrArray *
parse_frames (const LwMiValue *results, guint first, guint count)
{
  const LwMiValue *stack = lw_mi_get (results, "stack");
  GPtrArray *frames = lw_frames_new ();

  for (guint i = first; i < MIN (lw_mi_length (stack), first + count); i++)
    g_ptr_array_add (frames, lw_gdb_parse_frame (lw_mi_nth (stack, i)));
  return frames;
}

/* Always a range: the whole of a runaway recursion costs seconds and a gigabyte. A GPU thread's
 * stack is short, and many ask for parts of it, so one range serves them all. */
GPtrArray *
lw_gdb_list_frames (LwJob *job, const LwFocus *focus, int first, int count, GError **error)
{
  g_autoptr (LwMiValue) whole =
      focus->on_device && first <= LW_MAX_GPU_DEPTH + 1 - count
          ? lw_gdb_ask_once (
                job, &(LwContext){ *focus, 0 },
                "-stack-list-frames --no-frame-filters 0 " G_STRINGIFY (LW_MAX_GPU_DEPTH), NULL)
          : NULL;
  g_autoptr (LwBatch) batch = NULL;
  const LwMiReply *reply;

  if (whole != NULL)
    return parse_frames (whole, (guint) first, (guint) count);

  batch = lw_batch_new (job, &(LwContext){ *focus, 0 }, LW_BATCH_READS);
  reply =
      lw_batch_add (batch, "-stack-list-frames --no-frame-filters %d %d", first, first + count - 1);
  if (!lw_batch_run (batch, error))
    return NULL;
  if ((reply->error == NULL || strstr (reply->error, "Not enough frames") == NULL) &&
      !lw_reply_check (reply, error))
    return NULL;
  return parse_frames (reply->results, 0, (guint) count);
}

LwFrame *
lw_gdb_dup_top_frame (LwJob *job, const LwFocus *focus)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, &(LwContext){ *focus, 0 }, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-stack-info-frame");

  return lw_batch_run_for (batch, reply, NULL)
             ? lw_gdb_parse_frame (lw_mi_get (reply->results, "frame"))
             : NULL;
}

int
lw_gdb_get_depth (LwJob *job, const LwFocus *focus, int limit)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, &(LwContext){ *focus, 0 }, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-stack-info-depth %d", limit);

  lw_batch_run (batch, NULL);
  return lw_mi_get_int (reply->results, "depth", 0) % limit;
}

int
lw_gdb_get_current_host_thread (LwJob *job)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-thread-list-ids");
  g_autoptr (LwBatch) second = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *variable = lw_batch_add_evaluation (second, "$_thread");

  if (!lw_batch_run_for (batch, reply, NULL))
    return lw_batch_run (second, NULL) ? lw_mi_get_int (variable->results, "value", 0) : 0;
  return lw_mi_get_int (reply->results, "current-thread-id",
                        lw_mi_get_int (lw_mi_get (reply->results, "thread-ids"), "thread-id", 0));
}
