#include "core/grid/lw-thread-search.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/grid/lw-block-scan.h"
#include "core/values/lw-condition.h"

#define ANNOUNCE_USEC 200000
/* Past so many threads a search is a long one, and waits for all else. */
#define QUICK_THREADS 2048
#define NO_THREAD G_MAXUINT

typedef struct
{
  LwThreadSearch *owner;
  LwJob *job;
  LwView *view;
  char *condition; /* cast to bool */
  gint64 announced;

  guint first, end; /* the threads to look at in the present block */
  guint64 total;    /* launched threads of the resident blocks; 0 until they are listed */
  guint64 n_passed; /* of those */
  guint64 n_tested; /* of those passed, the ones that have not exited */
  guint64 n_failed; /* of those tested, the ones in which the condition has no value */
  char *failure;    /* why, in the first of them */
  char *refusal;    /* why the condition will do in no thread */
  guint match;      /* the lowest thread of the present block that matches */
  LwContext found;
} Search;

struct _LwThreadSearch
{
  LwModel parent_instance;

  char *condition;
  Search *search; /* the one under way */
  char *outcome;
  guint epoch; /* that the outcome is true in */
};

enum
{
  PROP_CONDITION = 1
};

G_DEFINE_FINAL_TYPE (LwThreadSearch, lw_thread_search, LW_TYPE_MODEL)

const char *
lw_thread_search_get_condition (LwThreadSearch *self)
{
  return self->condition;
}

void
lw_thread_search_set_condition (LwThreadSearch *self, const char *condition)
{
  g_autofree char *text = lw_text_for_display (condition != NULL ? condition : "");

  if (lw_text_set (&self->condition, text))
    g_object_notify (G_OBJECT (self), "condition");
}

gboolean
lw_thread_search_get_progress (LwThreadSearch *self, guint64 *done, guint64 *total)
{
  *done = self->search != NULL ? self->search->n_passed : 0;
  *total = self->search != NULL ? self->search->total : 0;
  return self->search != NULL;
}

const char *
lw_thread_search_get_outcome (LwThreadSearch *self)
{
  return self->outcome;
}

/* Takes @outcome. */
static void
conclude (LwThreadSearch *self, char *outcome)
{
  g_free (self->outcome);
  self->outcome = outcome;
  self->search = NULL;
  lw_model_changed (self);
}

void
lw_thread_search_cancel (LwThreadSearch *self)
{
  if (self->search == NULL)
    return;
  lw_job_cancel (self->search->job);
  conclude (self, g_strdup (_ ("The search was stopped before its end.")));
}

/* A thread is tested on its own variables, whatever they shadow. */
static gboolean
test_thread (Search *search, const LwLaneCell *cell)
{
  search->n_tested++;
  if (lw_lane_cell_is_malformed (cell))
    lw_text_set (&search->refusal, cell->explanation);
  else if (cell->value == NULL || cell->value->error != NULL)
    {
      if (search->n_failed++ == 0)
        search->failure = g_strdup (cell->explanation);
    }
  else
    return g_str_equal (cell->value->fingerprint, "true");
  return FALSE;
}

static gboolean
take_warp (const LwWarp *warp, const LwLaneValues *values, gpointer data)
{
  Search *search = data;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      const LwLaneCell *cell = &values->cells[lane];
      guint thread = warp->index * LW_WARP_SIZE + lane;

      if (thread < search->first || thread >= MIN (search->end, search->match))
        continue;

      search->n_passed++;
      if (cell->text != NULL && test_thread (search, cell))
        {
          search->match = thread;
          search->found = (LwContext){ lw_warp_get_lane_focus (warp, lane), cell->frame };
        }
    }

  if (g_get_monotonic_time () - search->announced > ANNOUNCE_USEC)
    {
      search->announced = g_get_monotonic_time ();
      lw_model_changed (search->owner);
    }
  return search->match == NO_THREAD && search->refusal == NULL;
}

/* Looks at the threads from @first to before @end. Returns whether the search should continue. */
static gboolean
search_block (Search *search, LwLaneReader *reader, guint64 block, guint first, guint end)
{
  guint32 warps = 0;

  for (guint thread = first; thread < end; thread++)
    warps |= 1U << (thread / LW_WARP_SIZE);
  if (search->n_passed >= QUICK_THREADS)
    lw_job_set_priority (search->job, LW_PRIORITY_BACKGROUND);

  search->first = first;
  search->end = end;
  lw_block_scan_run (&(LwBlockScan){ reader, search->condition,
                                     lw_dim3_unflatten (block, search->view->kernel->grid_dim),
                                     warps, take_warp, search });
  return search->match == NO_THREAD && search->refusal == NULL &&
         !lw_job_is_cancelled (search->job);
}

static void
search_kernel (Search *search, LwLaneReader *reader)
{
  const LwKernel *kernel = search->view->kernel;
  const LwFocus *focus = &search->view->context.focus;
  guint size = (guint) lw_dim3_volume (kernel->block_dim);
  guint next = (guint) lw_dim3_flatten (focus->thread, kernel->block_dim) + 1;
  guint64 own = lw_dim3_flatten (focus->block, kernel->grid_dim);
  g_autoptr (GArray) blocks = NULL;
  guint at = 0;

  /* The list of a full GPU's blocks takes a while, and the match may be next door. */
  if (!search_block (search, reader, own, next, size))
    return;

  blocks = lw_gdb_list_blocks (search->job, kernel);
  search->total = (guint64) blocks->len * size;
  while (at < blocks->len && g_array_index (blocks, guint64, at) != own)
    at++;
  if (at == blocks->len)
    {
      search->refusal = g_strdup (_ ("The kernel’s other blocks could not be listed."));
      return;
    }

  for (guint i = 1; i < blocks->len; i++)
    if (!search_block (search, reader, g_array_index (blocks, guint64, (at + i) % blocks->len), 0,
                       size))
      return;
  search_block (search, reader, own, 0, next);
}

static char *
describe_match (const Search *search)
{
  g_autofree char *block = lw_dim3_to_string (search->found.focus.block);
  g_autofree char *thread = lw_dim3_to_string (search->found.focus.thread);

  if (lw_focus_equal (&search->found.focus, &search->view->context.focus))
    return g_strdup_printf (_ ("Only block %s, thread %s matches."), block, thread);
  return g_strdup_printf (_ ("Block %s, thread %s matches."), block, thread);
}

/* Never claims more than was tested. */
static char *
describe_outcome (const Search *search)
{
  gulong n_failed = search->n_failed;
  gulong n_tested = search->n_tested;
  g_autofree char *result = NULL;
  g_autofree char *caveat = NULL;

  if (search->refusal != NULL)
    return g_strdup (search->refusal);
  if (search->match == NO_THREAD && n_failed > 0 && n_failed == n_tested)
    return g_strdup_printf (_ ("The condition has no value in any thread: %s"), search->failure);

  if (search->match != NO_THREAD)
    result = describe_match (search);
  else
    result = g_strdup_printf (
        ngettext ("No match in %'lu thread.", "No match in %'lu threads.", n_tested - n_failed),
        n_tested - n_failed);
  if (n_failed > 0)
    caveat = g_strdup_printf (ngettext ("%'lu other could not be tested: %s",
                                        "%'lu others could not be tested: %s", n_failed),
                              n_failed, search->failure);
  return g_strjoin (" ", result, caveat, NULL);
}

static void
run_search (LwJob *job, gpointer data)
{
  Search *search = data;
  LwThreadSearch *self = search->owner;
  g_auto (LwScope) scope = { 0 };
  g_auto (LwLaneReader) reader = { 0 };

  lw_scope_init (&scope, lw_model_get_inferior (self), job, search->view);
  lw_lane_reader_init (&reader, &scope);
  if (search->refusal == NULL)
    search_kernel (search, &reader);
  if (lw_job_is_cancelled (job))
    return;

  if (search->match != NO_THREAD && search->refusal == NULL)
    lw_inferior_set_context (lw_model_get_inferior (self), &search->found);
  conclude (self, describe_outcome (search));
}

static void
search_free (gpointer data)
{
  Search *search = data;

  if (search->owner->search == search)
    lw_thread_search_cancel (search->owner);
  g_object_unref (search->owner);
  lw_view_unref (search->view);
  g_free (search->condition);
  g_free (search->failure);
  g_free (search->refusal);
  g_free (search);
}

gboolean
lw_thread_search_start (LwThreadSearch *self, GError **error)
{
  LwInferior *inferior = lw_model_get_inferior (self);
  LwView *view = lw_inferior_get_view (inferior);
  g_autofree char *text = g_strstrip (g_strdup (self->condition));
  g_autoptr (GError) problem = NULL;
  g_autoptr (LwNode) syntax = lw_condition_parse (NULL, text, &problem);

  if (view == NULL || view->kernel == NULL)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("Find Thread needs the focus on a GPU thread."));
  if (*text == '\0')
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("Find Thread needs a condition, such as “isnan(value)” or “i >= n”."));

  lw_thread_search_cancel (self);
  g_clear_pointer (&self->outcome, g_free);
  self->epoch = lw_inferior_get_epoch (inferior);
  self->search = g_new (Search, 1);
  *self->search = (Search){ .owner = g_object_ref (self),
                            .view = lw_view_ref (view),
                            .condition = g_strdup_printf ("(bool) (%s)", text),
                            .refusal = syntax == NULL ? g_strdup (problem->message) : NULL,
                            .announced = g_get_monotonic_time (),
                            .match = NO_THREAD };
  self->search->job =
      lw_inferior_start_job (inferior, LW_PRIORITY_VISIBLE, run_search, self->search, search_free);
  lw_model_changed (self);
  return TRUE;
}

static void
lw_thread_search_invalidate (LwModel *model, gboolean is_over)
{
  LwThreadSearch *self = LW_THREAD_SEARCH (model);

  lw_thread_search_cancel (self);
  if (self->outcome != NULL && self->epoch != lw_inferior_get_epoch (lw_model_get_inferior (self)))
    conclude (self, NULL);
}

static gboolean
lw_thread_search_is_busy (LwModel *model)
{
  return LW_THREAD_SEARCH (model)->search != NULL;
}

static void
lw_thread_search_describe (LwModel *model, JsonBuilder *builder)
{
  lw_json_add_string (builder, "found", LW_THREAD_SEARCH (model)->outcome);
}

static void
lw_thread_search_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_string (value, LW_THREAD_SEARCH (object)->condition);
}

static void
lw_thread_search_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  lw_thread_search_set_condition (LW_THREAD_SEARCH (object), g_value_get_string (value));
}

static void
lw_thread_search_finalize (GObject *object)
{
  LwThreadSearch *self = LW_THREAD_SEARCH (object);

  g_free (self->condition);
  g_free (self->outcome);

  G_OBJECT_CLASS (lw_thread_search_parent_class)->finalize (object);
}

static void
lw_thread_search_class_init (LwThreadSearchClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = lw_thread_search_get_property;
  object_class->set_property = lw_thread_search_set_property;
  object_class->finalize = lw_thread_search_finalize;
  LW_MODEL_CLASS (klass)->invalidate = lw_thread_search_invalidate;
  LW_MODEL_CLASS (klass)->is_busy = lw_thread_search_is_busy;
  LW_MODEL_CLASS (klass)->describe = lw_thread_search_describe;

  g_object_class_install_property (
      object_class, PROP_CONDITION,
      g_param_spec_string ("condition", NULL, NULL, "",
                           G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS));
}

static void
lw_thread_search_init (LwThreadSearch *self)
{
  self->condition = g_strdup ("");
}
