#include "core/hangs/lw-polling-thread.h"

#include "core/cubin/lw-kernel-info.h"
#include "core/cubin/lw-module-data.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/memory/lw-apertures.h"
#include "core/memory/lw-memory.h"

#define MAX_CALLS 64
#define STACK_CHUNK 128

void
lw_polling_thread_init (LwPollingThread *self,
                        LwHangAnalysis *analysis,
                        LwResidentBlock *block,
                        LwFocus focus,
                        guint64 pc)
{
  *self = (LwPollingThread){ analysis,
                             block,
                             pc,
                             *analysis->scope,
                             g_array_new (FALSE, FALSE, sizeof (LwInput)),
                             g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  self->scope.context = (LwContext){ focus };
  analysis->n_threads++;
}

void
lw_polling_thread_clear (LwPollingThread *self)
{
  g_array_unref (self->registers);
  g_hash_table_unref (self->stack);
}

void
lw_polling_thread_fetch (LwPollingThread *self, const LwInput *inputs, guint n_inputs)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree LwWord *words = g_new0 (LwWord, n_inputs);
  guint first = self->registers->len;

  for (guint i = 0; i < n_inputs; i++)
    if (inputs[i].cell < LW_SLOT_THREAD)
      {
        char *name = lw_slot_to_string ((int) inputs[i].cell);

        words[names->len].name = name;
        g_ptr_array_add (names, name);
        g_array_append_val (self->registers, inputs[i]);
      }

  if (names->len > 0)
    lw_gdb_read_words (self->scope.job, &self->scope.context.focus, words, names->len, NULL);
  for (guint i = 0; i < names->len; i++)
    {
      LwInput *input = &g_array_index (self->registers, LwInput, first + i);

      input->is_known = words[i].is_known;
      input->value = words[i].is_known ? words[i].value : 0;
    }
}

static gboolean
read_coordinate (const LwPollingThread *self, int slot, guint32 *value)
{
  const LwHangAnalysis *analysis = self->analysis;
  const LwFocus *focus = &self->scope.context.focus;
  gboolean has_cluster = lw_dim3_volume (analysis->cluster_dim) > 0;
  const guint coordinates[] = {
    focus->thread.x,
    focus->thread.y,
    focus->thread.z,
    focus->block.x,
    focus->block.y,
    focus->block.z,
    lw_lane_index_of (focus->thread, analysis->kernel->block_dim),
    has_cluster ? lw_block_rank_of (focus->block, analysis->cluster_dim) : 0,
  };

  if (slot > LW_SLOT_RANK || (slot == LW_SLOT_RANK && !has_cluster))
    return FALSE;
  *value = coordinates[slot - LW_SLOT_THREAD];
  return TRUE;
}

static gboolean
read_register (int slot, guint32 *value, gpointer data)
{
  LwPollingThread *self = data;
  guint index = 0;

  if (slot >= LW_SLOT_THREAD)
    return read_coordinate (self, slot, value);

  while (index < self->registers->len &&
         g_array_index (self->registers, LwInput, index).cell != (guint32) slot)
    index++;
  if (index == self->registers->len)
    lw_polling_thread_fetch (self, &(LwInput){ (guint32) slot }, 1);
  *value = g_array_index (self->registers, LwInput, index).value;
  return g_array_index (self->registers, LwInput, index).is_known;
}

static gboolean
read_constant (guint32 key, guint32 *value, gpointer data)
{
  return lw_hang_analysis_read_constant (((LwPollingThread *) data)->analysis, key, value);
}

static gboolean
read_memory (LwAddress address, guint size, guint64 *value, gpointer data)
{
  LwPollingThread *self = data;
  guint start = (guint) (address.offset % STACK_CHUNK);
  gpointer key = GSIZE_TO_POINTER (address.offset / STACK_CHUNK);
  guint8 *chunk;

  if (address.space != LW_SPACE_LOCAL)
    return lw_hang_analysis_read (self->analysis, self->block, address, size, value);

  chunk = g_hash_table_lookup (self->stack, key);
  if (chunk == NULL)
    {
      chunk = g_malloc (2 * STACK_CHUNK);
      address.offset -= start;
      lw_memory_read (&self->scope, address, STACK_CHUNK, chunk, chunk + STACK_CHUNK);
      g_hash_table_insert (self->stack, key, chunk);
    }

  *value = 0;
  for (guint i = 0; i < size; i++)
    {
      if (start + i >= STACK_CHUNK || !chunk[STACK_CHUNK + start + i])
        return FALSE;
      *value |= (guint64) chunk[start + i] << 8 * i;
    }
  return TRUE;
}

static const GArray *
get_code (guint64 pc, gpointer data)
{
  LwPollingThread *self = data;
  guint index;

  if (lw_job_is_cancelled (self->scope.job))
    return NULL;
  if (self->code == NULL || lw_flow_find (self->code, pc) < 0)
    self->code = lw_hang_analysis_find_code (self->analysis, pc, &index);
  return self->code;
}

static guint64
find_callee (guint64 call, gpointer data)
{
  guint64 callee;

  return lw_hang_analysis_find_callee (((LwPollingThread *) data)->analysis, call, &callee) != NULL
             ? callee
             : 0;
}

static gboolean
read_loaded (guint64 pc, guint32 *value, gpointer data)
{
  const LwCodeSection *code =
      lw_hang_analysis_find_section (((LwPollingThread *) data)->analysis, pc);

  return code != NULL && lw_code_section_read_operand (code, pc, value);
}

static LwAddress
resolve (guint64 pointer, gpointer data)
{
  LwPollingThread *self = data;
  LwAddress address;

  if (lw_apertures_locate (&self->scope, pointer, &address))
    return address;

  /* A dump may lack the memory. Another block's shared memory is not followed. */
  address = (LwAddress){ LW_SPACE_GLOBAL, pointer };
  if (lw_apertures_find_foreign_block (&self->scope, pointer, NULL))
    address.space = LW_SPACE_GENERIC;
  return address;
}

static guint64
find_shared_aperture (gpointer data)
{
  LwAddress address = { LW_SPACE_SHARED };

  return lw_apertures_make_generic (&((LwPollingThread *) data)->scope, &address) ? address.offset
                                                                                  : 0;
}

static gboolean
read_phase (guint32 offset, guint32 *parity, gpointer data)
{
  LwPollingThread *self = data;
  LwMbarrier state;
  guint64 word;

  if (!lw_hang_analysis_knows_layout (self->analysis) ||
      !read_memory ((LwAddress){ LW_SPACE_SHARED, offset }, sizeof word, &word, self))
    return FALSE;
  lw_mbarrier_decode (word, &state);
  *parity = state.parity;
  return TRUE;
}

static const LwPollTarget target = {
  { read_register, read_constant, read_memory },
  get_code,
  find_callee,
  read_loaded,
  resolve,
  find_shared_aperture,
  read_phase,
};

/* Before sm_90, a wait on an mbarrier polls the upper half of its word. */
static void
find_mbarrier (LwHangAnalysis *analysis, LwPoll *poll)
{
  const LwCodeSection *code = lw_hang_analysis_find_section (analysis, poll->instruction);

  if (code != NULL && lw_code_section_uses_mbarrier (code, poll->instruction))
    {
      poll->kind = LW_POLL_MBARRIER;
      poll->size = sizeof (guint64);
      poll->address.offset -= poll->address.offset % poll->size;
    }
}

LwPoll *
lw_polling_thread_find_poll (LwPollingThread *self)
{
  g_autoptr (GArray) callers = g_array_new (FALSE, FALSE, sizeof (guint64));
  const GArray *code = get_code (self->pc, self);
  LwPoll *poll;

  if (code != NULL && !lw_flow_is_kernel (code))
    lw_gdb_list_return_addresses (self->scope.job, &self->scope.context.focus, MAX_CALLS, callers);
  poll = lw_poll_find (&target, self, self->pc, callers);
  if (poll->kind == LW_POLL_FLAG && poll->address.space == LW_SPACE_SHARED)
    find_mbarrier (self->analysis, poll);
  return poll;
}

gboolean
lw_polling_thread_has_inputs (LwPollingThread *self, const GArray *inputs)
{
  for (guint i = 0; i < inputs->len; i++)
    {
      const LwInput *expected = &g_array_index (inputs, LwInput, i);
      LwInput own = { expected->cell };

      lw_input_read (&own, &target.reader, self);
      if (own.is_known != expected->is_known || (own.is_known && own.value != expected->value))
        return FALSE;
    }
  return TRUE;
}
