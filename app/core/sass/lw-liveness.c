#include "core/sass/lw-liveness.h"

#include "core/sass/lw-flow.h"

/* The cells that hold the value, with a bit for each of those that the variable ever has. */
typedef guint64 Holders;

#define MAX_CELLS (8 * sizeof (Holders))
#define KEEP_HIGH_HALF 0x7610

typedef struct
{
  int cell;
  int source; /* the cell that it is a copy of, or LW_SLOT_NONE */
} Write;

typedef struct
{
  guint first_write;
  guint n_writes;
  gint16 reads[LW_SASS_MAX_OPERANDS]; /* some of the registers that it reads */
  guint n_reads;
  int target; /* of a branch; else -1 */
  gboolean is_guarded;
  gboolean is_opaque; /* a call, or an instruction whose results are unknown */
  gboolean is_switch;
  gboolean falls_through;
} Step;

struct _LwLiveness
{
  GArray *allocations;
  GArray *steps;
  GArray *writes;
  GArray *cases; /* the instructions (guint) that only a switch can lead to */
};

/* One word of one variable. */
typedef struct
{
  const LwLiveness *function;
  const GArray *spans;
  GArray *allocations; /* in the order of their starts */
  int cells[MAX_CELLS];
  guint n_cells;
  gboolean takes_assignments; /* else it follows one value, whatever the variable becomes */
} Tracker;

static void
add_write (LwLiveness *self, int cell, int source)
{
  g_array_append_vals (self->writes, &(Write){ cell, source }, 1);
}

/* The first cell that a spill or a reload touches, or LW_SLOT_NONE. */
static int
find_stack_cell (const LwSassOp *op, const char *text)
{
  LwSassAccess access;

  if (!lw_sass_is (op, " LDL STL ") || !lw_sass_parse_access (text, &access) ||
      access.slots[LW_PART_LOW] != LW_SLOT_STACK_POINTER || access.offset < 0 ||
      access.offset > G_MAXUINT16 || access.slots[LW_PART_UNIFORM_LOW] != LW_SLOT_NONE)
    return LW_SLOT_NONE;
  return LW_CELL_STACK + (int) access.offset;
}

static void
add_writes (LwLiveness *self, const LwSassOp *op, const char *text)
{
  const LwSassOperand *second = &op->operands[1];
  int source =
      second->kind == LW_OPERAND_REGISTER && second->sign == 0 ? (int) second->value : LW_SLOT_NONE;
  int stack = find_stack_cell (op, text);

  if (lw_sass_is (op, " MOV UMOV ") && op->n_operands == 2 &&
      op->operands[0].kind == LW_OPERAND_REGISTER)
    for (int i = 0; i < (lw_sass_has (op, " 64 ") ? 2 : 1); i++)
      add_write (self, (int) op->operands[0].value + i,
                 source != LW_SLOT_NONE ? source + i : source);
  /* This is how a char or a short is moved. */
  else if (lw_sass_is (op, " PRMT ") && op->n_written == 1 &&
           op->operands[2].kind == LW_OPERAND_NUMBER && op->operands[2].value == KEEP_HIGH_HALF)
    add_write (self, op->written[0], source);
  else if (stack != LW_SLOT_NONE && lw_sass_is (op, " STL "))
    for (int i = 0; 4 * i < (int) lw_sass_get_size (op); i++)
      add_write (self, stack + 4 * i, source != LW_SLOT_NONE ? source + i : source);
  else
    for (int i = 0; i < (int) op->n_written; i++)
      add_write (self, op->written[i], stack != LW_SLOT_NONE ? stack + 4 * i : stack);
}

static void
add_reads (Step *step, const LwSassOp *op)
{
  for (guint i = 1; !op->writes_anything && i < op->n_operands; i++)
    if (op->operands[i].kind == LW_OPERAND_REGISTER)
      step->reads[step->n_reads++] = (gint16) op->operands[i].value;
}

static const Step *
get_step (const LwLiveness *self, guint index)
{
  return &g_array_index (self->steps, Step, index);
}

static void
find_cases (LwLiveness *self)
{
  g_autofree guint8 *is_target = g_malloc0 (self->steps->len);

  for (guint i = 0; i < self->steps->len; i++)
    if (get_step (self, i)->target >= 0)
      is_target[get_step (self, i)->target] = TRUE;
  for (guint i = 1; i < self->steps->len; i++)
    if (!is_target[i] && !get_step (self, i - 1)->falls_through)
      g_array_append_val (self->cases, i);
}

LwLiveness *
lw_liveness_new (const GArray *code, GArray *allocations)
{
  LwLiveness *self = g_new (LwLiveness, 1);

  *self = (LwLiveness){ allocations, g_array_new (FALSE, FALSE, sizeof (Step)),
                        g_array_new (FALSE, FALSE, sizeof (Write)),
                        g_array_new (FALSE, FALSE, sizeof (guint)) };
  for (guint i = 0; code != NULL && i < code->len; i++)
    {
      Step step = { self->writes->len };
      LwSassOp op;

      lw_sass_parse (lw_flow_get_text (code, i), &op);
      add_writes (self, &op, lw_flow_get_text (code, i));
      add_reads (&step, &op);
      step.n_writes = self->writes->len - step.first_write;
      step.target =
          lw_flow_get_kind (code, i) == LW_FLOW_BRANCH ? lw_flow_get_target (code, i) : -1;
      step.is_guarded = lw_sass_is_guarded (&op);
      step.is_opaque = op.writes_anything;
      step.is_switch = lw_flow_is_lost (code, i);
      step.falls_through = step.is_guarded || !lw_flow_leaves (code, i);
      g_array_append_val (self->steps, step);
    }
  find_cases (self);
  return self;
}

void
lw_liveness_free (LwLiveness *self)
{
  g_array_unref (self->allocations);
  g_array_unref (self->steps);
  g_array_unref (self->writes);
  g_array_unref (self->cases);
  g_free (self);
}

guint
lw_liveness_count_words (LwLiveness *self, guint64 name)
{
  guint count = 0;

  for (guint i = 0; i < self->allocations->len; i++)
    if (g_array_index (self->allocations, LwAllocation, i).name == name)
      count = MAX (count, g_array_index (self->allocations, LwAllocation, i).word + 1);
  return count;
}

GArray *
lw_liveness_list_allocations (LwLiveness *self, guint64 name, guint index)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (LwAllocation));

  for (guint i = 0; i < self->allocations->len; i++)
    {
      const LwAllocation *allocation = &g_array_index (self->allocations, LwAllocation, i);

      if (allocation->name == name && allocation->first <= index && index <= allocation->last)
        g_array_append_val (found, *allocation);
    }
  return found;
}

static Holders
to_holder (const Tracker *self, int cell)
{
  for (guint i = 0; i < self->n_cells; i++)
    if (self->cells[i] == cell)
      return (Holders) 1 << i;
  return 0;
}

static gboolean
writes_to (const LwLiveness *self, guint index, int cell)
{
  const Step *step = get_step (self, index);

  for (guint i = step->first_write; i < step->first_write + step->n_writes; i++)
    if (g_array_index (self->writes, Write, i).cell == cell)
      return TRUE;
  return FALSE;
}

static gboolean
reads_from (const LwLiveness *self, guint index, int cell)
{
  const Step *step = get_step (self, index);

  for (guint i = 0; i < step->n_reads; i++)
    if (step->reads[i] == cell)
      return TRUE;
  for (guint i = step->first_write; i < step->first_write + step->n_writes; i++)
    if (g_array_index (self->writes, Write, i).source == cell)
      return TRUE;
  return FALSE;
}

/* Whether some way from @from, within the @allocation, reads what its cell holds there. */
static gboolean
is_still_needed (const LwLiveness *self, const LwAllocation *allocation, guint from)
{
  guint end = MIN (allocation->last + 1, self->steps->len);
  g_autofree guint8 *is_reached = g_malloc0 (self->steps->len);

  for (guint i = from; i < end; i++)
    {
      const Step *step = get_step (self, i);

      if ((i != from && !is_reached[i]) || writes_to (self, i, allocation->cell))
        continue;
      if (reads_from (self, i, allocation->cell))
        return TRUE;
      if (step->target >= 0)
        is_reached[step->target] = TRUE;
      if (step->falls_through && i + 1 < end)
        is_reached[i + 1] = TRUE;
    }
  return FALSE;
}

/* The compiler expands a division and its like from PTX of its own, and lists those registers under
 * the same names as the function's. An assignment would have ended the need for the old value. */
static gboolean
is_compiler_temporary (const LwLiveness *self, const GArray *others, const LwAllocation *allocation)
{
  for (guint i = 0; i < others->len; i++)
    {
      const LwAllocation *outer = &g_array_index (others, LwAllocation, i);

      if (outer->name == allocation->name && outer->cell != allocation->cell &&
          outer->first < allocation->first && outer->last > allocation->last &&
          is_still_needed (self, outer, allocation->first))
        return TRUE;
    }
  return FALSE;
}

/* Those of one @word of the registers that @spans name. */
static GArray *
list_candidates (const LwLiveness *function, const GArray *spans, guint word)
{
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (LwAllocation));

  for (guint i = 0; i < function->allocations->len; i++)
    {
      const LwAllocation *allocation = &g_array_index (function->allocations, LwAllocation, i);
      guint j = 0;

      while (j < spans->len && g_array_index (spans, LwSpan, j).name != allocation->name)
        j++;
      if (j < spans->len && allocation->word == word)
        g_array_append_val (candidates, *allocation);
    }
  return candidates;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  guint left = ((const LwAllocation *) a)->first;
  guint right = ((const LwAllocation *) b)->first;

  return (left > right) - (left < right);
}

static void
tracker_init (Tracker *self, const LwLiveness *function, const GArray *spans, guint word)
{
  g_autoptr (GArray) candidates = list_candidates (function, spans, word);

  *self = (Tracker){ function, spans, g_array_new (FALSE, FALSE, sizeof (LwAllocation)),
                     .takes_assignments = TRUE };
  for (guint i = 0; i < candidates->len; i++)
    {
      const LwAllocation *allocation = &g_array_index (candidates, LwAllocation, i);

      if (allocation->cell == LW_SLOT_NONE ||
          is_compiler_temporary (function, candidates, allocation))
        continue;

      g_array_append_val (self->allocations, *allocation);
      if (to_holder (self, allocation->cell) == 0 && self->n_cells < MAX_CELLS)
        self->cells[self->n_cells++] = allocation->cell;
    }
  g_array_sort (self->allocations, compare_starts);
}

static guint64
get_name (const Tracker *self, guint index)
{
  for (guint i = 0; i < self->spans->len; i++)
    {
      const LwSpan *span = &g_array_index (self->spans, LwSpan, i);

      if (span->first <= index && index < span->end)
        return span->name;
    }
  return 0;
}

/* The cells of @name, or of any name for 0, whose range starts before @after and reaches @last. */
static Holders
get_allotted (const Tracker *self, guint64 name, guint after, guint last)
{
  Holders holders = 0;

  for (guint i = 0; i < self->allocations->len; i++)
    {
      const LwAllocation *allocation = &g_array_index (self->allocations, LwAllocation, i);

      if ((name == 0 || allocation->name == name) && allocation->first < after &&
          allocation->last >= last)
        holders |= to_holder (self, allocation->cell);
    }
  return holders;
}

static Holders
get_written (const Tracker *self, guint index)
{
  const Step *step = get_step (self->function, index);
  Holders holders = step->is_opaque ? G_MAXUINT64 : 0;

  for (guint i = step->first_write; i < step->first_write + step->n_writes; i++)
    holders |= to_holder (self, g_array_index (self->function->writes, Write, i).cell);
  return holders;
}

/* The variable has become what is in @cells. Older copies stay good if it is the same value. */
static Holders
assign (Holders holders, Holders cells)
{
  return (holders & cells) != 0 ? holders | cells : cells;
}

/* Where the variable changes to another PTX register, the source has assigned to it. */
static Holders
arrive (const Tracker *self, guint index, Holders holders)
{
  guint64 name = get_name (self, index);

  if (!self->takes_assignments || (index > 0 && name == get_name (self, index - 1)))
    return holders;
  if (name == 0)
    return 0;
  return assign (holders,
                 get_allotted (self, name, index, index) |
                     (get_allotted (self, name, index + 1, index) & ~get_written (self, index)));
}

/* The cells whose range starts with this instruction. */
static Holders
get_started (const Tracker *self, guint64 name, guint index)
{
  const LwAllocation *all = (const LwAllocation *) self->allocations->data;
  Holders holders = 0;
  guint i;

  if (!g_array_binary_search (self->allocations, &(LwAllocation){ .first = index }, compare_starts,
                              &i))
    return 0;

  while (i > 0 && all[i - 1].first == index)
    i--;
  for (; i < self->allocations->len && all[i].first == index; i++)
    if (all[i].name == name)
      holders |= to_holder (self, all[i].cell);
  return holders;
}

static Holders
execute (const Tracker *self, guint index, Holders before)
{
  const Step *step = get_step (self->function, index);
  guint64 name = get_name (self, index + 1);
  Holders defined = self->takes_assignments ? get_started (self, name, index) : 0;
  Holders after = step->is_opaque ? before & get_allotted (self, 0, index, index + 1) : before;

  for (guint i = step->first_write; i < step->first_write + step->n_writes; i++)
    {
      const Write *write = &g_array_index (self->function->writes, Write, i);
      Holders cell = to_holder (self, write->cell);
      Holders source = to_holder (self, write->source);

      if ((before & source) == 0)
        after &= ~cell;
      else if (!step->is_guarded)
        after |= cell;
      /* A PTX register that is only moved is as good or as stale as it was. */
      if (defined != 0 && (get_allotted (self, name, index, index) & source) != 0)
        defined &= ~cell;
    }

  defined = defined != 0 ? defined & get_written (self, index) : 0;
  return defined != 0 ? assign (after, defined) : after;
}

typedef struct
{
  const Tracker *tracker;
  Holders *holders; /* before each instruction */
  guint8 *is_reached;
  GArray *pending;
  int avoided;
} Search;

static void
reach (Search *self, guint index, Holders holders)
{
  if (index >= self->tracker->function->steps->len || (int) index == self->avoided)
    return;

  holders = arrive (self->tracker, index, holders);
  if (self->is_reached[index] && (self->holders[index] & ~holders) == 0)
    return;

  self->holders[index] = self->is_reached[index] ? self->holders[index] & holders : holders;
  self->is_reached[index] = TRUE;
  g_array_append_val (self->pending, index);
}

/* What still holds at @to, on every path from @from. One value is followed by the ways that pass
 * neither again, which in a loop is the latest iteration. */
static Holders
follow (const Tracker *self, guint from, Holders holders, guint to)
{
  const LwLiveness *function = self->function;
  g_autofree Holders *all = g_new0 (Holders, function->steps->len);
  g_autofree guint8 *is_reached = g_malloc0 (function->steps->len);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint));
  Search search = { self, all, is_reached, pending, -1 };

  reach (&search, from, holders);
  search.avoided = self->takes_assignments ? -1 : (int) from;
  while (pending->len > 0)
    {
      guint index = g_array_index (pending, guint, pending->len - 1);
      const Step *step = get_step (function, index);

      g_array_set_size (pending, pending->len - 1);
      if (index == to && !self->takes_assignments)
        continue;

      holders = execute (self, index, all[index]);
      for (guint i = 0; step->is_switch && i < function->cases->len; i++)
        reach (&search, g_array_index (function->cases, guint, i), holders);
      if (step->target >= 0)
        reach (&search, (guint) step->target, holders);
      if (step->falls_through)
        reach (&search, index + 1, holders);
    }
  return all[to];
}

static Holders
find_holders (Tracker *self, const LwPosition *position)
{
  guint index = position->rewinds ? (guint) position->fault : position->index;
  guint64 name = get_name (self, index);
  Holders holders;

  if (name == 0)
    return 0;
  if (MAX (position->index, (guint) MAX (position->fault, 0)) >= self->function->steps->len)
    return get_allotted (self, name, MIN (index, position->index),
                         MAX (index, position->index + position->has_left));

  holders = follow (self, 0, 0, index) & get_allotted (self, name, index + 1, index);
  if (position->rewinds)
    {
      self->takes_assignments = FALSE;
      holders = follow (self, index, holders, position->index);
    }
  else if (position->fault >= 0)
    holders &= ~get_written (self, (guint) position->fault);
  return position->has_left ? holders & get_allotted (self, 0, position->index, position->index + 1)
                            : holders;
}

int
lw_liveness_find (LwLiveness *self, const GArray *spans, guint word, const LwPosition *position)
{
  Tracker tracker;
  Holders holders;

  tracker_init (&tracker, self, spans, word);
  holders = find_holders (&tracker, position);
  g_array_unref (tracker.allocations);
  return holders != 0 ? tracker.cells[g_bit_nth_lsf (holders, -1)] : LW_SLOT_NONE;
}

GArray *
lw_liveness_list_assignments (LwLiveness *self, const GArray *spans)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (guint));
  Tracker tracker;

  tracker_init (&tracker, self, spans, 0);
  for (guint i = 0; i < tracker.allocations->len; i++)
    g_array_append_val (places, g_array_index (tracker.allocations, LwAllocation, i).first);
  for (guint i = 0; i < spans->len; i++)
    g_array_append_vals (places, &(guint){ MAX (g_array_index (spans, LwSpan, i).first, 1) - 1 },
                         1);
  g_array_unref (tracker.allocations);
  return places;
}

gboolean
lw_liveness_is_in_loop (LwLiveness *self, guint index)
{
  for (guint i = index; i < self->steps->len; i++)
    if (get_step (self, i)->target >= 0 && (guint) get_step (self, i)->target <= index)
      return TRUE;
  return FALSE;
}
