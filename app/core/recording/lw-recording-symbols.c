/* A thread reads the debug information. It gets no more than the entries, which never change. */

#include <string.h>

#include "core/base/lw-fiber.h"
#include "core/base/lw-file.h"
#include "core/base/lw-text.h"
#include "core/recording/lw-recording-private.h"

/* The recorder writes an object again whenever any has been unloaded. */
#define MAX_OBJECTS_BACK 4096

typedef struct
{
  const LwObjectEntry *object;
  guint64 address;
  const GPtrArray *frames;
} Lookup;

typedef struct
{
  LwRecording *recording;
  GArray *lookups;
} Work;

static const guint64 *
get_addresses (const LwHostStack *stack)
{
  return (const guint64 *) ((const LwStackEntry *) stack->entry + 1);
}

static const LwObjectEntry *
find_object (LwRecording *self, const LwHostStack *stack, guint64 address)
{
  for (guint i = stack->n_objects; i-- > 0 && stack->n_objects - i < MAX_OBJECTS_BACK;)
    {
      const LwObjectEntry *object = self->objects->pdata[i];

      if (address >= object->start && address < object->end)
        return object;
    }
  return NULL;
}

static void
run_lookups (gpointer data)
{
  const Work *work = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&work->recording->lock);

  for (guint i = 0; i < work->lookups->len; i++)
    {
      Lookup *lookup = &g_array_index (work->lookups, Lookup, i);

      if (lookup->object != NULL)
        lookup->frames =
            lw_symbolizer_look_up (work->recording->symbolizer, lookup->object, lookup->address);
    }
}

/* A Lookup for each address of @stacks, in order. */
static GArray *
look_up (LwRecording *self, const GPtrArray *stacks)
{
  Work work = { self, g_array_new (FALSE, FALSE, sizeof (Lookup)) };

  for (guint i = 0; i < stacks->len; i++)
    {
      const LwHostStack *stack = stacks->pdata[i];
      const guint64 *addresses = get_addresses (stack);

      for (guint j = 0; j < ((const LwStackEntry *) stack->entry)->n_addresses; j++)
        g_array_append_val (work.lookups,
                            ((Lookup){ find_object (self, stack, addresses[j]), addresses[j] }));
    }
  if (work.lookups->len > 0)
    lw_fiber_run_in_thread (run_lookups, &work);
  return work.lookups;
}

static LwHostFrame *
make_python_frame (LwRecording *self, const LwPythonFrameEntry *entry)
{
  const char *name = lw_recording_look_up (self, entry->code, LW_ENTRY_PYTHON_CODE);
  LwHostFrame *host = g_new0 (LwHostFrame, 1);

  host->is_python = TRUE;
  host->frame.is_unknown = TRUE;
  if (name == NULL)
    return host;
  host->frame.function = lw_text_for_display (name);
  host->frame.file = g_strdup (name + strlen (name) + 1);
  host->frame.line = (int) (entry->line & G_MAXINT);
  return host;
}

static GPtrArray *
make_frames (LwRecording *self, const LwHostStack *stack, const GArray *lookups, guint first)
{
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_host_frame_free);
  const LwStackEntry *entry = stack->entry;
  const LwPythonFrameEntry *python = (gconstpointer) (get_addresses (stack) + entry->n_addresses);

  for (guint i = 0; i < entry->n_addresses; i++)
    {
      const Lookup *lookup = &g_array_index (lookups, Lookup, first + i);

      if (lookup->frames == NULL)
        g_ptr_array_add (frames, lw_host_frame_copy (&(LwHostFrame){ { .pc = lookup->address } }));
      for (guint j = 0; lookup->frames != NULL && j < lookup->frames->len; j++)
        g_ptr_array_add (frames, lw_host_frame_copy (lookup->frames->pdata[j]));
    }
  for (guint i = 0; i < entry->n_python_frames; i++)
    g_ptr_array_add (frames, make_python_frame (self, &python[i]));

  lw_host_frames_trim (frames);
  for (guint i = 0; i < frames->len; i++)
    ((LwFrame *) frames->pdata[i])->level = (int) i;
  return frames;
}

void
lw_recording_resolve (LwRecording *self, const GPtrArray *stacks)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();
  g_autoptr (GArray) lookups = NULL;
  guint first = 0;

  for (guint i = 0; i < stacks->len; i++)
    {
      LwHostStack *stack = stacks->pdata[i];

      if (stack != NULL && stack->frames == NULL && g_hash_table_add (seen, stack))
        g_ptr_array_add (wanted, stack);
    }
  lookups = look_up (self, wanted);

  for (guint i = 0; i < wanted->len; i++)
    {
      LwHostStack *stack = wanted->pdata[i];

      if (stack->frames == NULL)
        stack->frames = make_frames (self, stack, lookups, first);
      first += ((const LwStackEntry *) stack->entry)->n_addresses;
      if (i % 256 == 255)
        lw_fiber_yield ();
    }
}

const GPtrArray *
lw_recording_get_frames (LwRecording *self, LwHostStack *stack)
{
  static const GPtrArray none;

  lw_recording_resolve (self, &(GPtrArray){ (gpointer *) &stack, 1 });
  return stack != NULL ? stack->frames : &none;
}

static void
append_frame (GString *out, guint64 id, const Lookup *lookup, const LwFrame *frame)
{
  const char *function = frame->function != NULL ? frame->function : "";
  const char *file = frame->file != NULL ? frame->file : "";
  gsize size = (sizeof (LwFrameEntry) + strlen (function) + strlen (file) + 2 + 7) / 8 * 8;
  LwFrameEntry entry = {
    { LW_ENTRY_FRAME, size, id }, lookup->object->entry.id, lookup->address, frame->line
  };
  gsize end = out->len + size;

  g_string_append_len (out, (const char *) &entry, sizeof entry);
  g_string_append_len (out, function, (gssize) strlen (function) + 1);
  g_string_append (out, file);
  while (out->len < end)
    g_string_append_c (out, '\0');
}

typedef struct
{
  const char *path;
  const GString *content;
  GError **error;
  gboolean is_written;
} Writing;

static void
write_file (gpointer data)
{
  Writing *self = data;

  self->is_written =
      lw_file_write_private (self->path, self->content->str, self->content->len, self->error);
}

gboolean
lw_recording_save (LwRecording *self, const char *path, GError **error)
{
  g_autoptr (GArray) lookups = look_up (self, self->stacks);
  g_autoptr (GHashTable) written = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) out = g_string_new_len ((const char *) &self->header, sizeof self->header);
  Writing writing = { path, out, error };
  guint64 id = self->last_id;

  for (guint i = 0; i < self->chunks->len; i++)
    g_string_append_len (out, g_bytes_get_data (self->chunks->pdata[i], NULL),
                         (gssize) g_bytes_get_size (self->chunks->pdata[i]));
  for (guint i = 0; i < lookups->len; i++)
    {
      const Lookup *lookup = &g_array_index (lookups, Lookup, i);

      if (lookup->frames != NULL && g_hash_table_add (written, (gpointer) lookup->frames))
        for (guint j = 0; j < lookup->frames->len; j++)
          append_frame (out, ++id, lookup, lookup->frames->pdata[j]);
    }
  ((LwFileHeader *) out->str)->length = out->len;
  lw_fiber_run_in_thread (write_file, &writing);
  return writing.is_written;
}
