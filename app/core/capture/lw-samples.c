/* Use of the processor says nothing, since CUDA, MPI and locks all spin while they wait. So a busy
 * thread is sampled. One that computes keeps coming to values that it has not had before, in its
 * registers or on its stack, and one that spins soon runs out of them. The libraries that wait do
 * count and read clocks, so there only the state of their caller is looked at. */

#include "core/capture/lw-samples.h"

#include <string.h>

#include "core/base/lw-text.h"
#include "core/capture/lw-job-process.h"

#define STACK_WORDS 2048
#define RED_ZONE 128
#define MAX_VALUES (1 << 16)
#define MAX_SMALL 65536
#define PYTHON_FRAMES 8
/* Enough to reach past a frame's variables, to the iterators of its loops. */
#define PYTHON_FRAME_WORDS 80

#define SYSTEM_LIBRARY "/lib(c|pthread|rt|lanewise-capture)[.-][^/]*$|^\\[vdso"
/* Whatever these call is their own. */
#define MESSAGE_LIBRARY "/lib(mpi|nccl|nvshmem)[^/]*$"
/* It also calls what does work, such as the compiler of PTX. */
#define DRIVER_LIBRARY "/libcuda\\.so"

struct _LwSamples
{
  GHashTable *values; /* hashes of those that it has had */
  guint64 call;       /* a hash of the stack, if it was in a call of MPI that blocks; else 0 */
  gboolean has_moved;
};

LwSamples *
lw_samples_new (void)
{
  LwSamples *self = g_new0 (LwSamples, 1);

  self->values = g_hash_table_new (NULL, NULL);
  return self;
}

void
lw_samples_free (LwSamples *self)
{
  g_hash_table_unref (self->values);
  g_free (self);
}

static guint64
mix (guint64 hash, guint64 number)
{
  hash = (hash ^ hash >> 31 ^ number) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

/* A small number is new if it is new in its place, since a counter may pass through those that
 * other places have. */
static void
note_values (LwSamples *self, guint64 first_place, const guint64 *values, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      guint64 place = values[i] < MAX_SMALL ? first_place + i * sizeof *values : 0;

      if (values[i] != 0)
        self->has_moved |=
            g_hash_table_add (self->values, GSIZE_TO_POINTER (mix (mix (1, place), values[i])));
    }
}

/* The kernel writes the time that is left of a @sleep, which may be NULL, to the caller's stack. */
static void
note_stack (LwSamples *self, int thread, guint64 start, const LwSleep *sleep)
{
  guint64 words[STACK_WORDS + 1];
  gsize count =
      lw_proc_read_memory (thread, start, words, STACK_WORDS * sizeof *words) / sizeof *words;

  for (guint i = 0; sleep != NULL && i < G_N_ELEMENTS (sleep->arguments); i++)
    {
      guint64 index = (sleep->arguments[i] - start) / sizeof *words;

      if (index < count)
        words[index] = words[index + 1] = 0;
    }
  note_values (self, start, words, count);
}

static void
note_caller (LwSamples *self, int thread, const LwNativeFrame *frame, const LwSleep *sleep)
{
  note_values (self, 0, frame->saved, G_N_ELEMENTS (frame->saved));
  note_stack (self, thread, frame->stack_pointer, sleep);
}

/* A number or an iterator has its value just after the header that all objects have. */
static void
note_python_frame (LwSamples *self, int thread, guint64 frame)
{
  guint64 words[PYTHON_FRAME_WORDS];
  gsize count = lw_proc_read_memory (thread, frame, words, sizeof words) / sizeof *words;

  note_values (self, frame, words, count);
  for (gsize i = 0; i < count; i++)
    {
      guint64 start = (words[i] & ~3UL) + LW_PYTHON_OBJECT_SIZE;
      guint64 content[2];

      note_values (self, start, content,
                   lw_proc_read_memory (thread, start, content, sizeof content) / sizeof *content);
    }
}

static void
note_python (LwSamples *self, const LwStoppedThread *thread, const LwInterpreter *interpreter)
{
  g_autoptr (GArray) frames = lw_interpreter_list_frames (interpreter, thread);

  for (guint i = 0; i < MIN (frames->len, PYTHON_FRAMES); i++)
    note_python_frame (self, thread->id, g_array_index (frames, guint64, i));
}

static void
begin (LwSamples *self, const LwStoppedThread *thread)
{
  self->has_moved = thread->frames->len == 0;
  if (g_hash_table_size (self->values) > MAX_VALUES)
    g_hash_table_remove_all (self->values);
}

static const LwNativeFrame *
get_frame (const LwStoppedThread *thread, guint index)
{
  return &g_array_index (thread->frames, LwNativeFrame, index);
}

/* How many of the innermost frames belong to a library's wait. */
static guint
count_waiting_frames (const LwStoppedThread *thread)
{
  guint count = 0;

  for (guint i = thread->frames->len; i-- > 0;)
    if (lw_text_matches (get_frame (thread, i)->library, MESSAGE_LIBRARY))
      return i + 1;
  for (guint i = 0; i < thread->frames->len; i++)
    if (lw_text_matches (get_frame (thread, i)->library, DRIVER_LIBRARY))
      count = i + 1;
    else if (!lw_text_matches (get_frame (thread, i)->library, SYSTEM_LIBRARY))
      break;
  return count;
}

/* A loop of short calls may never be caught with a new value, but it is caught outside the call. */
static guint64
identify_call (const LwStoppedThread *thread, guint n_waiting)
{
  const LwNativeFrame *entry = n_waiting > 0 ? get_frame (thread, n_waiting - 1) : NULL;
  const char *name;
  guint64 hash = 1;

  if (entry == NULL || strstr (entry->library, "/libmpi") == NULL)
    return 0;
  name = dwfl_module_addrname (entry->module, entry->address - !entry->is_exact);
  if (name != NULL && lw_text_matches (name, "(?i)test|i_?m?probe|get_status"))
    return 0;
  for (guint i = n_waiting; i < thread->frames->len; i++)
    hash = mix (hash, get_frame (thread, i)->address);
  return hash;
}

gboolean
lw_samples_add_busy (LwSamples *self,
                     const LwStoppedThread *thread,
                     const LwInterpreter *interpreter)
{
  guint n_waiting = count_waiting_frames (thread);
  guint64 call = identify_call (thread, n_waiting);

  begin (self, thread);
  self->has_moved |= self->call != 0 && call != self->call;
  self->call = call;
  if (n_waiting > 0)
    note_python (self, thread, interpreter);
  if (n_waiting > 0 && n_waiting < thread->frames->len)
    note_caller (self, thread->id, get_frame (thread, n_waiting), NULL);
  else if (n_waiting == 0 && thread->frames->len > 0)
    {
      note_values (self, 0, (guint64 *) thread->registers->data, thread->registers->len);
      note_stack (self, thread->id, get_frame (thread, 0)->stack_pointer - RED_ZONE, NULL);
    }
  return self->has_moved;
}

/* A loop that counts its turns will come to an end. Python's own stack has the clock on it. */
gboolean
lw_samples_add_sleeping (LwSamples *self,
                         const LwStoppedThread *thread,
                         const LwSleep *sleep,
                         const LwInterpreter *interpreter)
{
  guint n_waiting = count_waiting_frames (thread);

  begin (self, thread);
  note_python (self, thread, interpreter);
  while (n_waiting < thread->frames->len &&
         lw_text_matches (get_frame (thread, n_waiting)->library, SYSTEM_LIBRARY))
    n_waiting++;
  if (!interpreter->is_present && n_waiting < thread->frames->len)
    note_caller (self, thread->id, get_frame (thread, n_waiting), sleep);
  return self->has_moved;
}
