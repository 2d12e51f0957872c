/* The names of barriers, and the lines that threads wait on. */

#include "core/hangs/lw-hang-analysis.h"

#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/cubin/lw-cubin-variables.h"
#include "core/system/lw-toolkit.h"

#define MAX_FRAMES 64

typedef struct
{
  LwHangAnalysis *analysis;
  LwCodeSection *kernel; /* may be NULL */
  GHashTable *chains;    /* the frames of an instruction of the kernel itself, by the PC */
  GHashTable *names;     /* LwBarriers that have been named, by their instruction and address */
} Search;

/* The instruction that has the line of the wait. */
static guint64
get_address (const Search *self, const LwLaneSet *set)
{
  const LwScope *scope = self->analysis->scope;
  const LwThreadSet *threads = &set->threads;

  if (set->poll.kind == LW_POLL_NONE && threads->wait.address != 0)
    return threads->wait.address;
  return lw_locator_find_origin (scope->view->locator, scope->job, &threads->first,
                                 set->poll.kind != LW_POLL_NONE ? set->poll.instruction
                                                                : threads->pc);
}

static LwFrame *
get_frame (const GPtrArray *frames, guint index)
{
  return g_ptr_array_index (frames, index);
}

static gboolean
is_in_kernel (const Search *self, guint64 address)
{
  return self->kernel != NULL && address - self->kernel->start < self->kernel->kernel_size;
}

static void
add_chain (const Search *self, GPtrArray *frames, guint64 address)
{
  const LwScope *scope = self->analysis->scope;

  g_ptr_array_extend_and_steal (frames,
                                lw_locator_list_frames (scope->view->locator, scope->job, address));
}

/* Optimised code has inlined calls in its line table, and a debug build has frames for them. A
 * thread that polls may be at any line of its loop. */
static GPtrArray *
read_frames (const Search *self, const LwLaneSet *set)
{
  const LwScope *scope = self->analysis->scope;
  guint64 address = get_address (self, set);
  g_autoptr (GPtrArray) inlined =
      lw_locator_list_inlined (scope->view->locator, scope->job, address);
  g_autoptr (GPtrArray) stack = NULL;
  GPtrArray *frames = lw_frames_new ();

  if (inlined->len == 0 || !is_in_kernel (self, set->threads.pc))
    stack = lw_gdb_list_frames (scope->job, &set->threads.first, 0, MAX_FRAMES, NULL);
  if (stack == NULL || stack->len <= 1)
    {
      add_chain (self, frames, address);
      return frames;
    }

  for (guint i = 0; i < stack->len; i++)
    if (inlined->len == 0)
      g_ptr_array_add (frames, lw_frame_copy (get_frame (stack, i)));
    else
      add_chain (self, frames, i == 0 ? address : get_frame (stack, i)->pc - LW_INSTRUCTION_SIZE);

  /* A warp runs on from a barrier. */
  if (inlined->len == 0 && set->threads.wait.address != 0)
    {
      g_autoptr (GPtrArray) own = lw_frames_new ();

      add_chain (self, own, address);
      if (g_strcmp0 (get_frame (own, 0)->file, get_frame (frames, 0)->file) == 0)
        get_frame (frames, 0)->line = get_frame (own, 0)->line;
    }
  return frames;
}

static GPtrArray *
get_frames (const Search *self, const LwLaneSet *set)
{
  gpointer key = GSIZE_TO_POINTER (set->threads.pc | (set->threads.wait.address != 0));
  GPtrArray *frames;

  if (!is_in_kernel (self, set->threads.pc))
    return read_frames (self, set);

  frames = g_hash_table_lookup (self->chains, key);
  if (frames == NULL)
    {
      frames = read_frames (self, set);
      g_hash_table_insert (self->chains, key, frames);
    }
  return g_ptr_array_ref (frames);
}

static gboolean
is_helper (const LwFrame *frame)
{
  return !lw_toolkit_is_user_source (frame->file) || lw_function_is_wait_helper (frame->function);
}

static void
set_source (LwLaneSet *set, const GPtrArray *frames)
{
  g_autofree char *label = NULL;
  const LwFrame *frame;
  guint index = 0;

  while (index + 1 < frames->len && is_helper (get_frame (frames, index)))
    index++;
  /* The kernel itself may be a library's. */
  while (index > 0 && !lw_toolkit_is_user_source (get_frame (frames, index)->file))
    index--;

  frame = get_frame (frames, index);
  if (frame->file == NULL)
    return;
  label = lw_text_location (frame->file, frame->line);
  set->threads.source =
      (LwSourceLine){ g_intern_string (frame->file), frame->line, g_intern_string (label) };
}

static void
read_name (const Search *self, const LwLaneSet *set)
{
  LwBarrier *barrier = set->barrier;
  g_auto (LwVariablePlace) place = { 0 };
  g_autofree char *signature = NULL;
  const char *scope;
  const char *name;

  if (!lw_code_section_find_variable (self->kernel, set->poll.instruction, barrier->address,
                                      &place))
    return;

  signature = lw_signature_demangle (place.name);
  scope = signature != NULL ? g_strrstr (signature, "::") : NULL;
  name = scope != NULL ? scope + strlen ("::") : signature != NULL ? signature : place.name;
  barrier->is_inside = place.offset < 0 && place.size > barrier->size;
  barrier->name = place.offset >= 0 && place.size > barrier->size
                      ? g_strdup_printf ("%s+%" G_GINT64_FORMAT, name, place.offset)
                      : g_strdup (name);
}

static void
find_name (const Search *self, const LwLaneSet *set)
{
  LwBarrier *barrier = set->barrier;
  g_autofree char *key = g_strdup_printf ("%" G_GINT64_MODIFIER "x %" G_GINT64_MODIFIER "x",
                                          set->poll.instruction, barrier->address.offset);
  const LwBarrier *named = g_hash_table_lookup (self->names, key);

  if (named == NULL)
    {
      read_name (self, set);
      g_hash_table_insert (self->names, g_steal_pointer (&key), barrier);
      return;
    }
  barrier->name = g_strdup (named->name);
  barrier->is_inside = named->is_inside;
}

static void
find_source (const Search *self, LwLaneSet *set)
{
  LwBarrier *barrier = set->barrier;
  gboolean polls = set->poll.kind != LW_POLL_NONE;
  g_autoptr (GPtrArray) frames = NULL;

  if (barrier == NULL || (!polls && barrier->frames != NULL))
    return;

  frames = get_frames (self, set);
  if (polls)
    {
      set_source (set, frames);
      set->threads.wait = (LwWait){ 0 };
    }
  if (barrier->frames != NULL)
    return;

  barrier->frames = g_steal_pointer (&frames);
  if (self->kernel != NULL && barrier->address.space != LW_SPACE_NONE &&
      barrier->kind != LW_BARRIER_KIND_GRID)
    find_name (self, set);
}

void
lw_hang_analysis_find_sources (LwHangAnalysis *self)
{
  g_autoptr (GHashTable) chains =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Search search = { self,
                    self->hang->barriers->len > 0 ? lw_hang_analysis_find_kernel (self) : NULL,
                    chains, names };

  for (guint i = 0; i < self->blocks->len; i++)
    {
      LwResidentBlock *block = g_ptr_array_index (self->blocks, i);

      for (guint j = 0; j < block->sets->len; j++)
        find_source (&search, lw_resident_block_at (block, j));
    }
}
