#include "core/sass/lw-sass-paths.h"

#define NONE G_MAXUINT

typedef struct
{
  guint first_branch; /* of those that lead here */
  guint next_branch;  /* with the same target as this one */
  gboolean is_called;
  guint visit; /* the last search that has come here */
  guint note;  /* of that search */
} Node;

struct _LwPaths
{
  const GArray *code;
  Node *nodes;
  gboolean has_lost_branch;
  guint visit;
  GArray *queue; /* of guint: all that the search has come to */
};

LwPaths *
lw_paths_new (const GArray *code)
{
  LwPaths *self = g_new (LwPaths, 1);

  *self = (LwPaths){ code, g_new0 (Node, code->len),
                     .queue = g_array_new (FALSE, FALSE, sizeof (guint)) };
  for (guint i = 0; i < code->len; i++)
    self->nodes[i].first_branch = NONE;

  for (guint i = 0; i < code->len; i++)
    {
      int target = lw_flow_get_target (code, i);

      self->has_lost_branch |= lw_flow_is_lost (code, i);
      if (target >= 0 && lw_flow_get_kind (code, i) == LW_FLOW_CALL)
        self->nodes[target].is_called = TRUE;
      else if (target >= 0)
        {
          self->nodes[i].next_branch = self->nodes[target].first_branch;
          self->nodes[target].first_branch = i;
        }
    }
  return self;
}

void
lw_paths_free (LwPaths *self)
{
  g_array_unref (self->queue);
  g_free (self->nodes);
  g_free (self);
}

gboolean
lw_paths_is_open (const LwPaths *self, guint index)
{
  return self->has_lost_branch || self->nodes[index].is_called;
}

static void
start_search (LwPaths *self)
{
  self->visit++;
  g_array_set_size (self->queue, 0);
}

static gboolean
is_visited (const LwPaths *self, guint index)
{
  return self->nodes[index].visit == self->visit;
}

static void
visit (LwPaths *self, guint index, guint note)
{
  if (is_visited (self, index))
    return;
  self->nodes[index].visit = self->visit;
  self->nodes[index].note = note;
  g_array_append_val (self->queue, index);
}

static gboolean
falls_through (const GArray *code, guint index)
{
  return index + 1 < code->len &&
         (lw_flow_is_conditional (code, index) || !lw_flow_leaves (code, index));
}

static void
add_results (const LwPaths *self, guint index, LwSlotSet *written)
{
  LwEmulatorStep step;

  lw_emulator_step_init (&step, self->code, index);
  lw_slot_set_add_results (written, &step.op);
}

/* Goes backwards from what is in the queue, but not past @limit. */
static void
search_back (LwPaths *self, guint limit, GArray *sources)
{
  for (guint i = 0; i < self->queue->len; i++)
    {
      guint index = g_array_index (self->queue, guint, i);

      if (index == limit)
        continue;
      if (index > 0 && falls_through (self->code, index - 1))
        visit (self, index - 1, 0);
      for (guint j = self->nodes[index].first_branch; j != NONE; j = self->nodes[j].next_branch)
        if (j >= limit || sources == NULL)
          visit (self, j, 0);
        else
          g_array_append_val (sources, j);
      if (sources != NULL && lw_paths_is_open (self, index))
        g_array_append_vals (sources, &(guint){ NONE }, 1);
    }
}

gboolean
lw_paths_find_returns (LwPaths *self, guint index, LwSlotSet *written, GArray *sources)
{
  start_search (self);
  for (guint j = self->nodes[index].first_branch; j != NONE; j = self->nodes[j].next_branch)
    {
      LwEmulatorStep step;

      if (j < index)
        continue;
      lw_emulator_step_init (&step, self->code, j);
      if (!step.ends_turns)
        visit (self, j, 0);
    }

  search_back (self, index, sources);
  for (guint i = 0; i < self->queue->len; i++)
    add_results (self, g_array_index (self->queue, guint, i), written);
  return self->queue->len > 0;
}

guint8 *
lw_paths_find_leading (LwPaths *self, guint goal)
{
  guint8 *leading = g_malloc (self->code->len);

  start_search (self);
  visit (self, goal, 0);
  search_back (self, NONE, NULL);
  for (guint i = 0; i < self->code->len; i++)
    leading[i] = self->has_lost_branch || is_visited (self, i);
  return leading;
}

/* Goes forwards from what is in the queue from @first on, but not past a place that is marked in
 * @ends. Notes where it has come from. */
static void
search_on (LwPaths *self, guint first, const guint *ends)
{
  g_autoptr (GArray) next = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = first; i < self->queue->len; i++)
    {
      guint index = g_array_index (self->queue, guint, i);

      g_array_set_size (next, 0);
      if (i == first || ends[index] == 0)
        lw_flow_add_successors (self->code, index, next);
      for (guint j = 0; j < next->len; j++)
        visit (self, g_array_index (next, guint, j), index);
    }
}

/* Such an instruction lies on any one way. So that is followed, until nothing that has been passed
 * leads further along it. */
guint
lw_paths_find_meeting (
    LwPaths *self, guint branch, guint goal, LwSlotSet *written, gboolean *may_leave)
{
  g_autofree guint *distances = g_new0 (guint, self->code->len); /* along the way, from its end */
  g_autoptr (GArray) way = g_array_new (FALSE, FALSE, sizeof (guint));
  guint nearest;
  guint at;

  start_search (self);
  visit (self, branch, NONE);
  search_on (self, 0, distances);
  for (guint i = is_visited (self, goal) ? goal : branch; i != NONE; i = self->nodes[i].note)
    distances[i] = g_array_append_val (way, i)->len;

  start_search (self);
  nearest = way->len;
  for (at = way->len; at > 1 && (at > nearest || at == way->len); at--)
    {
      guint first = self->queue->len;

      /* It may have been reached already, as an end. */
      self->nodes[g_array_index (way, guint, at - 1)].visit = 0;
      visit (self, g_array_index (way, guint, at - 1), 0);
      search_on (self, first, distances);
      for (guint i = first; i < self->queue->len; i++)
        if (distances[g_array_index (self->queue, guint, i)] > 0)
          nearest = MIN (nearest, distances[g_array_index (self->queue, guint, i)]);
    }

  *may_leave = way->len == 1;
  for (guint i = 0; i < self->queue->len; i++)
    {
      guint index = g_array_index (self->queue, guint, i);
      LwFlowKind kind = lw_flow_get_kind (self->code, index);

      if (distances[index] == at)
        continue;
      add_results (self, index, written);
      *may_leave |=
          kind == LW_FLOW_EXIT || kind == LW_FLOW_RETURN || lw_flow_is_lost (self->code, index);
    }
  return way->len > 1 ? g_array_index (way, guint, at - 1) : goal;
}
