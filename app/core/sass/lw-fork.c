/* A branch is a fork for two places if it has a way to each, and the two ways share no instruction.
 * That is so unless there is a bottleneck: one instruction on every way to either. */

#include "core/sass/lw-fork.h"

#include <string.h>

/* Instructions times branches: about a second. */
#define MAX_WORK 50000000

#define NOWHERE G_MAXUINT

typedef struct
{
  guint length;
  GArray *edges;      /* the successors of each place, one after the other */
  guint *first_edges; /* where those of a place begin */
  guint8 *is_end;     /* the function may end there */
} Graph;

typedef struct
{
  const Graph *graph;
  guint from;
  guint a, b;     /* NOWHERE to make for the function's end */
  guint dead_end; /* leads nowhere; may be NOWHERE */
} Search;

static void
graph_init (Graph *self, const GArray *code)
{
  *self = (Graph){ code->len, g_array_new (FALSE, FALSE, sizeof (guint)),
                   g_new (guint, code->len + 1), g_malloc (code->len) };

  for (guint i = 0; i < code->len; i++)
    {
      LwFlowKind kind = lw_flow_get_kind (code, i);

      self->first_edges[i] = self->edges->len;
      self->is_end[i] = kind == LW_FLOW_EXIT || kind == LW_FLOW_RETURN;
      lw_flow_add_successors (code, i, self->edges);
    }
  self->first_edges[code->len] = self->edges->len;
}

static void
graph_clear (Graph *self)
{
  g_array_unref (self->edges);
  g_free (self->first_edges);
  g_free (self->is_end);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Graph, graph_clear)

static guint
count_successors (const Graph *self, guint place)
{
  return self->first_edges[place + 1] - self->first_edges[place];
}

static guint
get_successor (const Graph *self, guint place, guint index)
{
  return g_array_index (self->edges, guint, self->first_edges[place] + index);
}

static gboolean
is_goal (const Search *self, guint place)
{
  return self->a == NOWHERE ? self->graph->is_end[place] : place == self->a || place == self->b;
}

/* A way does not take the branch a second time. */
static guint
count_ways_on (const Search *self, guint place)
{
  return place == self->from || place == self->dead_end || is_goal (self, place)
             ? 0
             : count_successors (self->graph, place);
}

/* A shortest way from the branch to a goal, backwards, and without the branch; or empty. */
static GArray *
find_way (const Search *self)
{
  const Graph *graph = self->graph;
  g_autofree guint *before = g_new (guint, graph->length);
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint));
  GArray *way = g_array_new (FALSE, FALSE, sizeof (guint));

  memset (before, 0xff, graph->length * sizeof *before);
  g_array_append_val (open, self->from);
  for (guint i = 0; i < open->len; i++)
    {
      guint place = g_array_index (open, guint, i);
      guint count = i == 0 ? count_successors (graph, place) : count_ways_on (self, place);

      if (i > 0 && is_goal (self, place))
        {
          for (; i > 0; i = before[g_array_index (open, guint, i)])
            g_array_append_val (way, g_array_index (open, guint, i));
          break;
        }

      for (guint j = 0; j < count; j++)
        {
          guint next = get_successor (graph, place, j);

          if (before[next] == NOWHERE)
            {
              before[next] = i;
              g_array_append_val (open, next);
            }
        }
    }
  return way;
}

/* The first place of @way that no detour gets around; NOWHERE if one leads to another goal. */
static guint
find_bottleneck (const Search *self, const GArray *way)
{
  const Graph *graph = self->graph;
  g_autofree guint *marks = g_new0 (guint, graph->length); /* how far along the way; or NOWHERE */
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint));
  guint furthest = 0;

  for (guint i = 0; i < way->len; i++)
    marks[g_array_index (way, guint, i)] = way->len - i;

  for (guint step = 0; step < way->len; step++)
    {
      g_array_set_size (open, 0);
      g_array_append_vals (
          open, step == 0 ? &self->from : &g_array_index (way, guint, way->len - step), 1);

      for (guint i = 0; i < open->len; i++)
        {
          guint place = g_array_index (open, guint, i);
          guint count = i == 0 ? count_successors (graph, place) : count_ways_on (self, place);

          if (i > 0 && is_goal (self, place))
            return NOWHERE;

          for (guint j = 0; j < count; j++)
            {
              guint next = get_successor (graph, place, j);

              if (marks[next] == 0)
                {
                  marks[next] = NOWHERE;
                  g_array_append_val (open, next);
                }
              else if (marks[next] != NOWHERE)
                furthest = MAX (furthest, marks[next]);
            }
        }

      if (furthest == step + 1)
        return g_array_index (way, guint, way->len - furthest);
    }
  return NOWHERE;
}

static gboolean
is_fork (const Search *self)
{
  g_autoptr (GArray) way = find_way (self);

  return way->len > 0 && find_bottleneck (self, way) == NOWHERE;
}

/* Threads that part at a branch wait for each other where its ways meet, or in the straight code
 * after that, and no later than just past a BSYNC. Gives the last such place, or NOWHERE if the
 * ways do not meet. */
static guint
find_end_of_wait (const GArray *code, const Graph *graph, guint branch)
{
  Search search = { graph, branch, NOWHERE, NOWHERE, NOWHERE };
  g_autoptr (GArray) way = find_way (&search);
  guint place = find_bottleneck (&search, way);

  for (guint i = 0; place != NOWHERE && i < graph->length && count_successors (graph, place) == 1;
       i++)
    {
      if (g_str_has_prefix (lw_flow_get_text (code, place), "BSYNC"))
        return get_successor (graph, place, 0);
      place = get_successor (graph, place, 0);
    }
  return place;
}

GArray *
lw_flow_find_forks (const GArray *code, guint a, guint b)
{
  g_autoptr (GArray) possible = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) likely = g_array_new (FALSE, FALSE, sizeof (guint));
  g_auto (Graph) graph;
  guint64 n_branches = 0;

  graph_init (&graph, code);
  for (guint i = 0; i < graph.length; i++)
    n_branches += count_successors (&graph, i) > 1;
  if (a == b || n_branches * graph.edges->len > MAX_WORK)
    return g_steal_pointer (&possible);

  for (guint i = 0; i < graph.length; i++)
    if (count_successors (&graph, i) > 1 && is_fork (&(Search){ &graph, i, a, b, NOWHERE }))
      {
        g_array_append_val (possible, i);
        if (is_fork (&(Search){ &graph, i, a, b, find_end_of_wait (code, &graph, i) }))
          g_array_append_val (likely, i);
      }
  return likely->len > 0 ? g_steal_pointer (&likely) : g_steal_pointer (&possible);
}
