/* Which threads wait. The debugger does not say, so it is derived from the code, block by block. */

#include "core/places/lw-locator-private.h"

#include "core/gdb/lw-gdb-fault.h"
#include "core/sass/lw-barrier.h"
#include "core/sass/lw-sass.h"

#define MAX_DEPTH 32
/* In instructions. That of libcu++ has 23, as it backs off. */
#define LONGEST_RETRY_LOOP 32

/* An instruction, the calls that led there, and what lies behind it. Equal ones are the same. */
typedef struct
{
  guint depth;            /* the number of those calls */
  guint64 pcs[MAX_DEPTH]; /* where they return to, outermost first; then the instruction */
  guint64 barrier;        /* the address of the one in the state, or 0 */
  LwBarrierState state;
} Site;

typedef struct
{
  LwLocator *locator;
  LwJob *job;
  LwThreadSet **sets;
  guint n_sets;
  const Site **sites; /* of each set */
} Block;

typedef struct
{
  LwJob *job;
  const LwFocus *thread;
  gboolean was_asked;
} Registers;

static gboolean
read_register (int slot, guint32 *value, gpointer data)
{
  Registers *self = data;
  g_autofree char *name = slot < LW_SLOT_THREAD ? lw_slot_to_string (slot) : NULL;
  LwWord word = { name };

  self->was_asked = TRUE;
  if (name != NULL)
    lw_gdb_read_words (self->job, self->thread, &word, 1, NULL);
  *value = word.value;
  return word.is_known;
}

/* NULL if it cannot be disassembled. */
static const GArray *
find_code (const Block *self, guint64 pc, guint *index)
{
  const GArray *code =
      lw_gpu_code_get_function (self->locator->code, self->job, &self->sets[0]->first, pc);
  int found = code != NULL ? lw_flow_find (code, pc) : -1;

  *index = (guint) found;
  return found >= 0 ? code : NULL;
}

static void
read_calls (Site *site, LwJob *job, const LwThreadSet *set)
{
  g_autoptr (GArray) addresses = g_array_new (FALSE, FALSE, sizeof (guint64));

  lw_gdb_list_return_addresses (job, &set->first, MAX_DEPTH, addresses);
  for (; site->depth < addresses->len; site->depth++)
    site->pcs[site->depth] = g_array_index (addresses, guint64, site->depth);
}

static void
read_state (const Block *self, Site *site, Registers *registers)
{
  guint index;
  const GArray *borrowed = find_code (self, site->pcs[site->depth], &index);
  /* The program may move while the registers are read, and its code is then forgotten. */
  g_autoptr (GArray) code = borrowed != NULL ? g_array_ref ((GArray *) borrowed) : NULL;

  if (code == NULL)
    {
      site->state.id = site->state.n_threads = LW_BARRIER_UNKNOWN;
      return;
    }
  site->state = lw_barrier_read_state (code, index, read_register, registers);
  site->barrier = site->state.barrier >= 0 ? lw_code_at (code, site->state.barrier)->address : 0;
}

/* The site of any thread at @pc, if that alone decides it. */
static const Site *
get_usual_site (LwLocator *locator, guint64 pc)
{
  char key[20];

  g_snprintf (key, sizeof key, "%" G_GINT64_MODIFIER "x", pc);
  return g_hash_table_lookup (locator->sites, key);
}

static const Site *
intern_site (LwLocator *locator, const Site *site, gboolean is_usual)
{
  g_autoptr (GString) key = g_string_new (NULL);

  for (guint i = 0; i <= site->depth; i++)
    g_string_append_printf (key, "%s%" G_GINT64_MODIFIER "x", i > 0 ? " " : "", site->pcs[i]);
  if (!is_usual)
    g_string_append_printf (key, ":%d %d %d %d %" G_GINT64_MODIFIER "x", site->state.barrier,
                            site->state.is_sure, site->state.id, site->state.n_threads,
                            site->state.skipped);

  if (!g_hash_table_contains (locator->sites, key->str))
    g_hash_table_insert (locator->sites, g_strdup (key->str), g_memdup2 (site, sizeof *site));
  return g_hash_table_lookup (locator->sites, key->str);
}

static void
read_site (LwJob *job, guint index, gpointer data)
{
  Block *self = data;
  const LwThreadSet *set = self->sets[index];
  LwSurroundings around = lw_locator_look_at (self->locator, job, set->pc);
  Site site = { .barrier = around.barrier, .state.barrier = -1 };
  Registers registers = { job, &set->first };

  if (self->sites[index] != NULL)
    return;

  if (!around.is_in_kernel)
    read_calls (&site, job, set);
  site.pcs[site.depth] = set->pc;
  if (site.barrier != 0)
    read_state (self, &site, &registers);
  if (!lw_job_is_cancelled (job))
    self->sites[index] =
        intern_site (self->locator, &site, around.is_in_kernel && !registers.was_asked);
}

static gboolean
read_sites (Block *self)
{
  gboolean is_complete = TRUE;

  for (guint i = 0; i < self->n_sets; i++)
    {
      self->sites[i] = get_usual_site (self->locator, self->sets[i]->pc);
      is_complete &= self->sites[i] != NULL;
    }
  if (!is_complete)
    lw_job_for_each (self->job, self->n_sets, read_site, self);
  return !lw_job_is_cancelled (self->job);
}

/* The state of @site in its frame at @depth, whose function is @code. */
static gboolean
get_state (const Site *site, guint depth, const GArray *code, LwBarrierState *state)
{
  /* The PC of a caller is that behind its call. */
  int index = lw_flow_find (code, site->pcs[depth]) - (depth < site->depth);

  *state = site->state;
  state->index = (guint) index;
  if (depth < site->depth)
    {
      state->barrier = site->barrier != 0 ? index : -1;
      state->skipped = 0;
    }
  return index >= 0;
}

static gboolean
is_called_in_loop (const Block *self, const Site *site, guint depth)
{
  for (guint i = 0; i < depth; i++)
    {
      guint index;
      const GArray *code = find_code (self, site->pcs[i] - LW_INSTRUCTION_SIZE, &index);

      if (code == NULL || lw_flow_leads (code, index, index, -1))
        return TRUE;
    }
  return FALSE;
}

/* They are compared in the innermost function that both are in. */
static LwArrival
compare_sites (const Block *self, const Site *waiter, const Site *other)
{
  LwBarrierState states[2];
  LwArrival arrival;
  const GArray *code;
  guint depth = 0;
  guint index;

  while (depth < MIN (waiter->depth, other->depth) && waiter->pcs[depth] == other->pcs[depth])
    depth++;
  code = find_code (self, waiter->pcs[depth], &index);
  if (code == NULL || !get_state (waiter, depth, code, &states[0]) ||
      !get_state (other, depth, code, &states[1]) || states[0].barrier < 0)
    return waiter->barrier == other->barrier ? LW_ARRIVAL_PRESENT : LW_ARRIVAL_UNKNOWN;

  /* The other may be in the next call already. */
  arrival = lw_barrier_get_arrival (code, &states[0], &states[1]);
  return arrival != LW_ARRIVAL_PRESENT && is_called_in_loop (self, waiter, depth)
             ? LW_ARRIVAL_UNKNOWN
             : arrival;
}

static LwArrival
get_arrival (const Block *self, const Site *waiter, const Site *other)
{
  const Site *pair[] = { waiter, other };
  g_autoptr (GBytes) key = g_bytes_new (pair, sizeof pair);
  LwArrival arrival;
  gpointer known;

  if (g_hash_table_lookup_extended (self->locator->arrivals, key, NULL, &known))
    return (LwArrival) GPOINTER_TO_INT (known);

  arrival = compare_sites (self, waiter, other);
  if (!lw_job_is_cancelled (self->job))
    g_hash_table_insert (self->locator->arrivals, g_bytes_ref (key), GINT_TO_POINTER (arrival));
  return arrival;
}

static int
count_threads (guint32 warps)
{
  return __builtin_popcount (warps) * LW_WARP_SIZE;
}

/* A barrier counts whole warps, also those that are short of threads. */
static LwWaitKind
find_wait_kind (const Block *self, const Site *site)
{
  const LwKernel *kernel = lw_kernels_find (self->locator->kernels, self->sets[0]->first.kernel);
  int n_warps = (int) ((lw_dim3_volume (kernel->block_dim) + LW_WARP_SIZE - 1) / LW_WARP_SIZE);
  int wanted = site->state.n_threads;
  guint32 warps[LW_ARRIVAL_PASSED + 1] = { 0 };
  gboolean was_stepped = FALSE;
  gboolean is_short;

  for (guint i = 0; i < self->n_sets; i++)
    {
      const LwFocus *thread = &self->sets[i]->first;
      LwArrival arrival = get_arrival (self, site, self->sites[i]);

      warps[arrival] |= 1U << lw_locator_get_warp_index (self->locator, thread);
      was_stepped |= arrival == LW_ARRIVAL_PRESENT && lw_locator_has_moved (self->locator, thread);
    }

  is_short = wanted == LW_BARRIER_WHOLE_BLOCK
                 ? warps[LW_ARRIVAL_NOT_YET] != 0
                 : n_warps * LW_WARP_SIZE - count_threads (warps[LW_ARRIVAL_NOT_YET]) < wanted;
  if (is_short)
    return site->state.is_sure ? LW_WAIT_BARRIER : LW_WAIT_BARRIER_OR_PAST;

  if (warps[LW_ARRIVAL_PASSED] != 0 || was_stepped ||
      site->pcs[site->depth] == self->locator->breakpoint_pc)
    return LW_WAIT_NONE;
  return (wanted > 0 ? count_threads (warps[LW_ARRIVAL_PRESENT]) < wanted
                     : (warps[LW_ARRIVAL_NOT_YET] | warps[LW_ARRIVAL_UNKNOWN]) != 0)
             ? LW_WAIT_BARRIER_OR_PAST
             : LW_WAIT_NONE;
}

/* A warp that waits can be on a breakpoint, but does not hit it. */
static gboolean
is_trapped (const Block *self, const LwThreadSet *set)
{
  if (set->pc != self->locator->breakpoint_pc)
    return FALSE;
  if (lw_focus_same_block (&set->first, &self->locator->trapped))
    return TRUE;

  for (guint i = 0; i < self->n_sets; i++)
    if (self->sets[i]->pc != set->pc)
      return FALSE;
  return TRUE;
}

static void
find_barrier_waits (Block *self)
{
  g_autofree const Site **sites = g_new0 (const Site *, self->n_sets);

  self->sites = sites;
  if (!read_sites (self))
    return;

  for (guint i = 0; i < self->n_sets; i++)
    {
      guint first = 0;
      LwWaitKind kind;

      if (sites[i]->barrier == 0 || is_trapped (self, self->sets[i]))
        continue;
      while (sites[first] != sites[i])
        first++;
      kind = first < i ? self->sets[first]->wait.kind : find_wait_kind (self, sites[i]);
      if (kind >= LW_WAIT_BARRIER_OR_PAST)
        self->sets[i]->wait = (LwWait){ kind, MAX (sites[i]->state.id, 0), sites[i]->barrier,
                                        sites[i]->state.id >= 0, sites[i]->state.n_threads };
    }
}

static void
find_block_waits (Block *self)
{
  gboolean has_candidate = FALSE;

  for (guint i = 0; i < self->n_sets; i++)
    {
      LwThreadSet *set = self->sets[i];
      LwSurroundings around = lw_locator_look_at (self->locator, self->job, set->pc);
      guint index;

      if (set->is_diverged &&
          (around.opcode == LW_OPCODE_RECONVERGE || around.opcode == LW_OPCODE_WARP_SYNC))
        set->wait.kind = LW_WAIT_RECONVERGENCE;

      /* The function is disassembled here, and not by many fibers at once. */
      if (around.barrier != 0 && !is_trapped (self, set))
        {
          find_code (self, set->pc, &index);
          has_candidate = TRUE;
        }
    }
  if (has_candidate && lw_kernels_find (self->locator->kernels, self->sets[0]->first.kernel))
    find_barrier_waits (self);
}

static int
compare_blocks (gconstpointer first, gconstpointer second)
{
  const LwFocus *a = &(*(LwThreadSet *const *) first)->first;
  const LwFocus *b = &(*(LwThreadSet *const *) second)->first;

  return a->kernel != b->kernel ? a->kernel - b->kernel
                                : memcmp (&a->block, &b->block, sizeof a->block);
}

void
lw_locator_find_waits (LwLocator *self, LwJob *job, GArray *sets)
{
  g_autoptr (GPtrArray) order = g_ptr_array_sized_new (sets->len);

  for (guint i = 0; i < sets->len; i++)
    g_ptr_array_add (order, &g_array_index (sets, LwThreadSet, i));
  g_ptr_array_sort (order, compare_blocks);

  for (guint first = 0, end = 0; first < order->len && !lw_job_is_cancelled (job); first = end)
    {
      while (end < order->len && compare_blocks (&order->pdata[first], &order->pdata[end]) == 0)
        end++;
      find_block_waits (&(Block){ self, job, (LwThreadSet **) &order->pdata[first], end - first });
    }
}

/* This spares most kernels their disassembly. */
static gboolean
is_near_mbarrier (const LwCodeSection *section, guint64 pc)
{
  for (guint64 i = 0; section != NULL && i <= LONGEST_RETRY_LOOP; i++)
    if (lw_code_section_get_opcode (section, pc + (i - 1) * LW_INSTRUCTION_SIZE) ==
        LW_OPCODE_MBARRIER)
      return TRUE;
  return FALSE;
}

static gboolean
is_in_retry_loop (const GArray *code, int index)
{
  for (int end = MAX (index, 1);
       index >= 0 && end < MIN (index + LONGEST_RETRY_LOOP, (int) code->len); end++)
    if (lw_flow_is_loop_end (code, (guint) end))
      {
        int start = lw_flow_get_target (code, (guint) end);

        return start <= index && end - start < LONGEST_RETRY_LOOP &&
               strstr (lw_flow_get_text (code, (guint) end - 1), "SYNCS.PHASECHK") != NULL;
      }
  return FALSE;
}

void
lw_locator_find_mbarriers (LwLocator *self, LwJob *job, GArray *sets)
{
  for (guint i = 0; i < sets->len && !lw_job_is_cancelled (job); i++)
    {
      LwThreadSet *set = &g_array_index (sets, LwThreadSet, i);
      const GArray *code =
          set->pc != 0 &&
                  is_near_mbarrier (lw_locator_look_at (self, job, set->pc).section, set->pc)
              ? lw_gpu_code_get_function (self->code, job, &set->first, set->pc)
              : NULL;

      set->is_at_mbarrier = code != NULL && is_in_retry_loop (code, lw_flow_find (code, set->pc));
    }
}
