#include "core/gdb/lw-read-ahead.h"

#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-backend-private.h"
#include "core/gdb/lw-repeat.h"

#define MAX_COMMANDS 2500
/* What nobody sees yet gets only the room that this leaves. */
#define MAX_COMMANDS_UNSEEN 1500
#define MAX_HABITS 256
/* A question is dropped when it has been sent in vain so many times in a row. */
#define MAX_IDLE_STOPS 3

/* A batch that has been sent at some stop, or the path of a file. */
typedef struct
{
  LwBatch *batch; /* it has no job */
  char *path;
  guint64 size;
  guint n_idle_stops;
  LwPriority priority; /* the highest of those who have last wanted it */

  /* Of one that has been sent ahead. */
  LwFiberLock pending; /* held until it has been answered */
  GBytes *content;
  gboolean is_used;
} Question;

/* What has been asked at one stop, in order. */
typedef struct
{
  GPtrArray *questions;
  guint n_commands;
  LwRepeatPlace place;
} Habit;

struct _LwReadAhead
{
  LwQueue *queue;
  GHashTable *habits;  /* by the kind of stop and its function */
  Habit *habit;        /* of the present stop; NULL if there is none */
  char *function;      /* of that stop */
  GHashTable *answers; /* GPtrArrays of the Questions that hold for it, by their keys */
  GHashTable *raw;     /* for lw_repeat_is_possible() */
};

static void
question_clear (gpointer data)
{
  Question *self = data;

  g_clear_pointer (&self->batch, lw_batch_free);
  g_free (self->path);
  g_clear_pointer (&self->content, g_bytes_unref);
}

static void
question_unref (Question *self)
{
  g_rc_box_release_full (self, question_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Question, question_unref)

static GPtrArray *
questions_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) question_unref);
}

static void
habit_free (gpointer data)
{
  g_ptr_array_unref (((Habit *) data)->questions);
  g_free (data);
}

static char *
dup_made_handle (const Question *question)
{
  return question->batch != NULL ? lw_repeat_dup_made_handle (question->batch) : NULL;
}

static void
keep_answer (LwReadAhead *self, Question *question)
{
  char *key =
      question->batch != NULL ? lw_repeat_dup_key (question->batch) : g_strdup (question->path);
  GPtrArray *alike = g_hash_table_lookup (self->answers, key);

  if (alike == NULL)
    g_hash_table_insert (self->answers, key, alike = questions_new ());
  else
    g_free (key);
  g_ptr_array_add (alike, g_rc_box_acquire (question));
}

static guint
count_commands (const Question *question)
{
  return question->batch != NULL ? question->batch->commands->len : 1;
}

static void
add_to_habit (LwReadAhead *self, Question *question)
{
  self->habit->n_commands += count_commands (question);
  g_ptr_array_add (self->habit->questions, g_rc_box_acquire (question));
}

static void
on_landed (gpointer data)
{
  g_autoptr (Question) question = data;

  lw_fiber_unlock (&question->pending);
}

static void
read_in_thread (gpointer data)
{
  Question *question = data;

  question->content = lw_file_read_range (question->path, 0, question->size);
}

static void
read_file (gpointer question)
{
  lw_fiber_run_in_thread (read_in_thread, question);
  on_landed (question);
}

static void
send_question (LwReadAhead *self, Question *question)
{
  question->pending.is_held = TRUE;
  keep_answer (self, question);
  if (question->batch == NULL)
    {
      lw_fiber_spawn (read_file, g_rc_box_acquire (question));
      return;
    }
  question->batch->landed = on_landed;
  question->batch->landed_data = g_rc_box_acquire (question);
  lw_queue_send_now (self->queue, question->batch);
}

/* It is asked once for all who want it, but each wants a variable object of their own. */
static gboolean
is_needless (LwReadAhead *self, const Question *question)
{
  g_autofree char *made = dup_made_handle (question);
  g_autofree char *key = question->batch != NULL ? lw_repeat_dup_key (question->batch) : NULL;

  return made == NULL && g_hash_table_contains (self->answers, key != NULL ? key : question->path);
}

static int
compare_priorities (gconstpointer a, gconstpointer b)
{
  return (int) (*(Question *const *) a)->priority - (int) (*(Question *const *) b)->priority;
}

/* With @is_borrowed, the habit is another function's, whose variables mean nothing here. */
static void
repeat (LwReadAhead *self, LwBackend *backend, const Habit *habit, gboolean is_borrowed)
{
  g_autoptr (GHashTable) handles = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  LwTranslation translation = { backend, habit->place, self->habit->place, handles };

  /* The debugger answers in order, and a whole warp takes it long. The sort is stable. */
  g_ptr_array_sort (habit->questions, compare_priorities);
  for (guint i = 0; i < habit->questions->len; i++)
    {
      const Question *old = habit->questions->pdata[i];
      g_autoptr (Question) question = g_rc_box_new0 (Question);

      question->n_idle_stops = old->is_used ? 0 : old->n_idle_stops + 1;
      if (question->n_idle_stops >= MAX_IDLE_STOPS ||
          (is_borrowed && old->batch != NULL &&
           !lw_text_matches (old->batch->commands->pdata[0], "^-(cuda|stack|thread)-|info ")))
        continue;
      question->path = g_strdup (old->path);
      question->size = old->size;
      question->priority = old->priority;
      question->batch = old->batch != NULL ? lw_repeat_make_batch (old->batch, &translation) : NULL;
      if ((question->batch == NULL && question->path == NULL) || is_needless (self, question))
        continue;
      add_to_habit (self, question);
      send_question (self, question);
    }
}

/* Sends what is likely to be asked, unless it is on its way. */
static void
guess (LwReadAhead *self, const LwContext *context, const char *command)
{
  g_autoptr (Question) question = g_rc_box_new0 (Question);

  question->batch = lw_batch_new (NULL, context, LW_BATCH_READS);
  lw_batch_add (question->batch, "%s", command);
  if (is_needless (self, question))
    return;
  question->n_idle_stops = MAX_IDLE_STOPS;
  add_to_habit (self, question);
  send_question (self, question);
}

/* Step Into and Step Out begin with these. */
static void
prepare_next_step (LwReadAhead *self, const LwFocus *thread)
{
  guess (self, &(LwContext){ *thread, 0 },
         "-stack-info-depth " G_STRINGIFY (LW_MAX_HOST_STEP_DEPTH));
  guess (self, &(LwContext){ *thread, 0 }, "-stack-list-frames --no-frame-filters 1 1");
}

void
lw_read_ahead_start (LwReadAhead *self,
                     LwBackend *backend,
                     const LwFocus *thread,
                     const LwFrame *frame,
                     gboolean is_step)
{
  g_autofree char *key = g_strdup_printf ("%d %d %s", is_step, thread->on_device,
                                          frame->function != NULL ? frame->function : "");
  const Habit *last = self->habit;
  const Habit *own;
  Habit *habit;

  if (self->queue == NULL || !lw_queue_is_clear (self->queue))
    return;

  lw_read_ahead_forget (self);
  own = g_hash_table_lookup (self->habits, key);
  self->habit = habit = g_new (Habit, 1);
  *habit = (Habit){ questions_new (), 0, { *thread, frame->pc } };
  if (own != NULL)
    repeat (self, backend, own, FALSE);
  else if (last != NULL && last->place.thread.on_device == thread->on_device)
    repeat (self, backend, last,
            !g_str_equal (self->function, frame->function != NULL ? frame->function : ""));
  if (!thread->on_device)
    prepare_next_step (self, thread);
  if (habit->questions->len > 0)
    lw_queue_enter (self->queue, &(LwContext){ *thread, 0 });

  lw_text_set (&self->function, frame->function != NULL ? frame->function : "");
  if (g_hash_table_size (self->habits) >= MAX_HABITS)
    g_hash_table_remove_all (self->habits);
  g_hash_table_insert (self->habits, g_steal_pointer (&key), habit);
}

static void
delete_made (LwReadAhead *self, const Question *question)
{
  g_autofree char *handle = dup_made_handle (question);
  g_autoptr (GPtrArray) clean_ups = g_ptr_array_new ();

  if (handle != NULL)
    g_ptr_array_add (clean_ups, g_strconcat ("-var-delete ", handle, NULL));
  lw_queue_add_clean_ups (self->queue, clean_ups);
}

/* A variable object that somebody has taken is theirs to delete. */
void
lw_read_ahead_forget (LwReadAhead *self)
{
  GHashTableIter iter;
  GPtrArray *alike;

  g_hash_table_iter_init (&iter, self->answers);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &alike))
    for (guint i = 0; i < alike->len; i++)
      delete_made (self, alike->pdata[i]);
  g_hash_table_remove_all (self->answers);
  g_hash_table_remove_all (self->raw);
}

/* Returns a reference once it has been answered; or NULL, without waiting. */
static Question *
take_answer (LwReadAhead *self, const char *key, LwPriority priority)
{
  GPtrArray *alike = g_hash_table_lookup (self->answers, key);
  Question *question = alike != NULL && alike->len > 0 ? g_rc_box_acquire (alike->pdata[0]) : NULL;
  g_autofree char *handle = question != NULL ? dup_made_handle (question) : NULL;

  if (question == NULL)
    return NULL;
  if (handle != NULL)
    g_ptr_array_remove_index (alike, 0);
  question->priority = question->is_used ? MIN (question->priority, priority) : priority;
  question->is_used = TRUE;
  lw_fiber_lock (&question->pending);
  lw_fiber_unlock (&question->pending);
  return question;
}

/* The members of a structure are listed only after its definition has been read. */
static void
guess_definition (LwReadAhead *self, const LwBatch *batch)
{
  const char *quoted = strchr (batch->commands->pdata[0], '"');
  g_autofree char *command = NULL;

  if (quoted == NULL || !lw_text_matches (quoted, "^\"\\w+\"$") || !lw_queue_is_clear (self->queue))
    return;
  command = g_strconcat ("-interpreter-exec console \"ptype/mtr ", quoted + 1, NULL);
  guess (self, &batch->context, command);
}

gboolean
lw_read_ahead_answer (LwReadAhead *self, LwBatch *batch)
{
  g_autoptr (Question) question = NULL;
  g_autofree char *key = NULL;
  g_autofree char *made = NULL;
  LwPriority priority = lw_job_get_batch_priority (batch->job);

  if (self->habit == NULL || !lw_repeat_is_possible (batch, self->raw))
    return FALSE;

  if ((question = take_answer (self, key = lw_repeat_dup_key (batch), priority)) != NULL)
    {
      for (guint i = 0; i < batch->replies->len; i++)
        *(LwMiReply *) batch->replies->pdata[i] =
            lw_mi_reply_copy (question->batch->replies->pdata[i]);
      batch->n_answered = question->batch->n_answered;
      batch->refusal = g_strdup (question->batch->refusal);
      /* Its new owner will not learn the name. */
      if (lw_job_is_cancelled (batch->job) || batch->refusal != NULL)
        delete_made (self, question);
      return TRUE;
    }

  if ((made = lw_repeat_dup_made_handle (batch)) != NULL && !batch->context.focus.on_device)
    guess_definition (self, batch);
  if (self->habit->n_commands + batch->commands->len <=
      (priority <= LW_PRIORITY_VISIBLE ? MAX_COMMANDS : MAX_COMMANDS_UNSEEN))
    {
      question = g_rc_box_new0 (Question);
      *question =
          (Question){ lw_repeat_make_batch (batch, NULL), .priority = priority, .is_used = TRUE };
      add_to_habit (self, question);
    }
  return FALSE;
}

GBytes *
lw_read_ahead_read_file (LwReadAhead *self, const char *path, guint64 size)
{
  g_autoptr (Question) question = g_rc_box_new0 (Question);
  g_autoptr (Question) answered = NULL;

  question->path = g_strdup (path);
  question->size = size;
  if (self->queue == NULL)
    {
      read_in_thread (question);
      return g_steal_pointer (&question->content);
    }

  if (!is_needless (self, question))
    {
      send_question (self, question);
      if (self->habit != NULL)
        add_to_habit (self, question);
    }
  answered = take_answer (self, path, LW_PRIORITY_CONTROL);
  return answered->content != NULL ? g_bytes_ref (answered->content) : NULL;
}

LwReadAhead *
lw_read_ahead_new (LwQueue *queue)
{
  LwReadAhead *self = g_new0 (LwReadAhead, 1);

  self->queue = queue;
  self->habits = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, habit_free);
  self->answers =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  self->raw = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
lw_read_ahead_free (LwReadAhead *self)
{
  g_hash_table_unref (self->habits);
  g_hash_table_unref (self->answers);
  g_hash_table_unref (self->raw);
  g_free (self->function);
  g_free (self);
}
