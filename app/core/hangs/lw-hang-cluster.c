/* The barrier of a cluster. A thread arrives at it, and stands on another instruction to wait. */

#include "core/hangs/lw-hang-analysis.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-fault.h"

#define MAX_CALLS 32

typedef enum
{
  EFFECT_NONE,
  EFFECT_ARRIVES,
  EFFECT_WAITS,
} Effect;

typedef struct
{
  LwHangAnalysis *analysis;
  GHashTable *effects; /* the Effect of each instruction of a function, by its code */
  GHashTable *arrived; /* whether a thread of the kernel itself may have, by its PC */
} Search;

typedef struct
{
  const guint8 *effects;
  guint goal; /* G_MAXUINT for any return */
} Way;

static const guint8 *get_effects (Search *self, const GArray *code);

static gboolean
is_goal (const Way *way, const GArray *code, guint index)
{
  return lw_flow_is_lost (code, index) ||
         (way->goal == G_MAXUINT ? lw_flow_get_kind (code, index) == LW_FLOW_RETURN
                                 : index == way->goal);
}

static gboolean
ends_way (const GArray *code, guint index, gpointer data)
{
  const Way *way = data;

  return is_goal (way, code, index) ||
         (way->effects[index] == EFFECT_WAITS && !lw_flow_is_conditional (code, index));
}

/* Whether a thread at @goal may have arrived in this function, and not waited since. */
static gboolean
is_after_arrival (Search *self, const GArray *code, guint goal)
{
  Way way = { get_effects (self, code), goal };

  for (guint i = 0; i < code->len; i++)
    {
      g_autoptr (GArray) ends =
          way.effects[i] == EFFECT_ARRIVES ? lw_flow_find_frontier (code, i, ends_way, &way) : NULL;

      for (guint j = 0; ends != NULL && j < ends->len; j++)
        if (is_goal (&way, code, g_array_index (ends, guint, j)))
          return TRUE;
    }
  return FALSE;
}

static Effect
find_effect (Search *self, const GArray *code, guint index)
{
  const char *text = lw_flow_get_text (code, index);
  g_autoptr (GArray) barriers = NULL;
  const LwCodeSection *section;
  guint64 callee;

  if (strstr (text, "UCGABAR_") != NULL)
    return strstr (text, "UCGABAR_WAIT") != NULL ? EFFECT_WAITS : EFFECT_ARRIVES;
  if (lw_flow_get_kind (code, index) != LW_FLOW_CALL ||
      (section = lw_hang_analysis_find_callee (self->analysis, lw_code_at (code, index)->address,
                                               &callee)) == NULL)
    return EFFECT_NONE;

  barriers = lw_code_section_list_reached (section, LW_OPCODE_CLUSTER_BARRIER);
  if (barriers->len == 0)
    return EFFECT_NONE;
  code = lw_hang_analysis_find_code (self->analysis, callee, &index);
  return code == NULL || is_after_arrival (self, code, G_MAXUINT) ? EFFECT_ARRIVES : EFFECT_WAITS;
}

static const guint8 *
get_effects (Search *self, const GArray *code)
{
  guint8 *effects = g_hash_table_lookup (self->effects, code);

  if (effects != NULL)
    return effects;

  effects = g_malloc0 (code->len);
  g_hash_table_insert (self->effects, (gpointer) code, effects);
  for (guint i = 0; i < code->len; i++)
    effects[i] = (guint8) find_effect (self, code, i);
  return effects;
}

static gboolean
may_have_arrived (Search *self, const LwThreadSet *set)
{
  g_autoptr (GArray) callers = g_array_new (FALSE, FALSE, sizeof (guint64));
  gpointer key = GSIZE_TO_POINTER (set->pc);
  const GArray *code;
  gboolean has_arrived;
  guint index;

  if (g_hash_table_contains (self->arrived, key))
    return g_hash_table_lookup (self->arrived, key) != NULL;

  code = lw_hang_analysis_find_code (self->analysis, set->pc, &index);
  has_arrived = code == NULL || is_after_arrival (self, code, index);
  if (code == NULL || lw_flow_is_kernel (code))
    g_hash_table_insert (self->arrived, key, GINT_TO_POINTER (has_arrived));
  else
    lw_gdb_list_return_addresses (self->analysis->scope->job, &set->first, MAX_CALLS, callers);

  for (guint i = 0; !has_arrived && i < callers->len; i++)
    {
      code = lw_hang_analysis_find_code (
          self->analysis, g_array_index (callers, guint64, i) - LW_INSTRUCTION_SIZE, &index);
      has_arrived = code == NULL || is_after_arrival (self, code, index);
    }
  return has_arrived;
}

static gboolean
is_at_wait (const Search *self, const LwLaneSet *set)
{
  guint index;
  const GArray *code = lw_hang_analysis_find_code (self->analysis, set->threads.pc, &index);

  return code != NULL && g_str_has_prefix (lw_flow_get_text (code, index), "UCGABAR_WAIT");
}

/* Threads that have exited count as arrived. @sets are all of one cluster's. */
static void
find_barrier (Search *self, const GPtrArray *sets)
{
  g_autoptr (GPtrArray) waiting = g_ptr_array_new ();
  g_autoptr (GPtrArray) others = g_ptr_array_new ();
  LwBarrier *barrier;
  gboolean is_counted = TRUE;
  int missing = 0;

  for (guint i = 0; i < sets->len; i++)
    g_ptr_array_add (is_at_wait (self, sets->pdata[i]) ? waiting : others, sets->pdata[i]);
  if (waiting->len == 0 || others->len == 0)
    return;

  barrier =
      lw_hang_analysis_add_barrier (self->analysis, LW_BARRIER_KIND_CLUSTER, waiting->pdata[0]);
  for (guint i = 0; i < waiting->len; i++)
    lw_lane_set_wait_on (waiting->pdata[i], barrier);

  /* Threads that run may as well have been let through just now. */
  barrier->is_certain = FALSE;
  barrier->expected = (int) barrier->n_threads;
  for (guint i = 0; i < others->len; i++)
    {
      LwLaneSet *set = others->pdata[i];

      barrier->expected += (int) set->threads.n_threads;
      if (may_have_arrived (self, &set->threads))
        {
          is_counted = FALSE;
          continue;
        }
      missing += (int) set->threads.n_threads;
      barrier->is_certain |= set->barrier != NULL;
      set->awaited_by = set->awaited_by != NULL ? set->awaited_by : barrier;
    }

  if (!is_counted)
    barrier->unknown_because = _ ("How many threads have arrived at the cluster’s barrier without "
                                  "waiting cannot be seen.");
  else
    barrier->missing = missing;
}

void
lw_hang_analysis_find_cluster_barriers (LwHangAnalysis *self)
{
  g_autoptr (GHashTable) effects = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) arrived = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) by_block = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) clusters =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  Search search = { self, effects, arrived };
  LwDim3 size = self->cluster_dim;

  for (guint i = 0; lw_dim3_volume (size) > 1 && i < self->blocks->len; i++)
    {
      LwResidentBlock *block = g_ptr_array_index (self->blocks, i);
      LwDim3 own = block->index;
      gpointer first = GSIZE_TO_POINTER (lw_dim3_flatten (
          (LwDim3){ own.x - own.x % size.x, own.y - own.y % size.y, own.z - own.z % size.z },
          self->kernel->grid_dim));
      GPtrArray *sets = g_hash_table_lookup (by_block, first);

      if (sets == NULL)
        {
          sets = g_ptr_array_new ();
          g_ptr_array_add (clusters, sets);
          g_hash_table_insert (by_block, first, sets);
        }
      for (guint j = 0; j < block->sets->len; j++)
        g_ptr_array_add (sets, lw_resident_block_at (block, j));
    }

  for (guint i = 0; i < clusters->len; i++)
    find_barrier (&search, g_ptr_array_index (clusters, i));
}
