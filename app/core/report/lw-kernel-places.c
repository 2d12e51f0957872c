#include "core/report/lw-kernel-places.h"

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/sass/lw-flow.h"

static void
place_clear (gpointer data)
{
  LwKernelPlace *self = data;

  g_free (self->file);
  g_free (self->label);
  g_clear_pointer (&self->frames, g_ptr_array_unref);
}

static LwKernelPlaces *
kernel_places_new (const char *name, const LwKernel *kernel)
{
  LwKernelPlaces *self = g_new0 (LwKernelPlaces, 1);

  self->name = g_strdup (name);
  self->places = g_array_new (FALSE, FALSE, sizeof (LwKernelPlace));
  g_array_set_clear_func (self->places, place_clear);
  if (kernel != NULL && kernel->grid_origin != LW_GRID_AT_LEAST)
    self->grid = kernel->grid_dim;
  if (kernel != NULL)
    self->block = kernel->block_dim;
  return self;
}

void
lw_kernel_places_free (LwKernelPlaces *self)
{
  g_array_unref (self->places);
  g_free (self->name);
  g_free (self);
}

static char *
name_instruction (const LwScope *scope, guint64 pc)
{
  LwGpuModule *module = lw_gpu_code_find_module (scope->view->caches->code, scope->job, NULL, pc);
  guint64 start = 0;
  const char *symbol = module != NULL ? lw_cubin_find_symbol (module->cubin, pc, &start) : NULL;
  g_autofree char *name = symbol != NULL ? lw_symbol_dup_name (symbol) : NULL;
  g_autofree char *brief = NULL;

  if (name == NULL)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", pc);
  brief = lw_name_shorten (name, NULL);
  return g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", brief, pc - start);
}

static LwKernelPlace *
get_place (LwKernelPlaces *self, const LwScope *scope, const char *file, int line, guint64 pc)
{
  g_autofree char *label =
      file != NULL ? lw_text_location (file, line) : name_instruction (scope, pc);

  for (guint i = 0; i < self->places->len; i++)
    if (g_str_equal (lw_kernel_place_at (self, i)->label, label))
      return lw_kernel_place_at (self, i);
  g_array_append_vals (self->places,
                       &(LwKernelPlace){ g_strdup (file), line, g_steal_pointer (&label) }, 1);
  return lw_kernel_place_at (self, self->places->len - 1);
}

/* The report of one dump names the focus too. */
static void
choose_place (LwKernelPlaces *self, const LwFrame *focus)
{
  g_autofree char *label = lw_text_location (focus->file, focus->line);

  for (guint i = 0; i < self->places->len; i++)
    if (i == 0 || g_str_equal (lw_kernel_place_at (self, i)->label, label))
      self->place = lw_kernel_place_at (self, i);
}

LwKernelPlaces *
lw_kernel_places_new_for_fault (const LwScope *scope, const LwKernel *kernel, const LwFault *fault)
{
  LwKernelPlaces *self = kernel_places_new (fault->kernel, kernel);
  guint64 pc = fault->pc != 0 ? fault->pc : fault->stop_pc;

  if (fault->file != NULL || pc != 0)
    get_place (self, scope, fault->file, fault->line, pc)->frames =
        fault->frames != NULL ? g_ptr_array_ref (fault->frames) : NULL;
  choose_place (self, scope->view->frame);
  return self;
}

/* Fills in what the threads of @group, which is of the whole kernel, wait on in any block. */
static void
find_waits (LwKernelPlace *place, const LwHang *hang, const LwThreadGroup *group)
{
  place->waits = group->wait.kind != LW_WAIT_NONE;
  for (guint i = 0; i < hang->patterns->len; i++)
    {
      const GArray *groups = ((const LwBlockPattern *) hang->patterns->pdata[i])->groups;

      for (guint j = 0; j < groups->len; j++)
        {
          const LwThreadGroup *part = &g_array_index (groups, LwThreadGroup, j);
          const LwBarrier *barrier = part->barrier;

          if (barrier == NULL || part->file != group->file || part->line != group->line ||
              part->pc != group->pc)
            continue;
          place->waits = TRUE;
          if (place->frames == NULL && lw_focus_equal (&part->first, &barrier->first))
            place->frames = barrier->frames;
          if (barrier->kind == LW_BARRIER_KIND_MBARRIER)
            place->lacks |= (barrier->missing > 0 ? LW_LACKS_ARRIVALS : 0) |
                            (barrier->missing_bytes > 0 ? LW_LACKS_BYTES : 0);
        }
    }
}

/* The branch that closes the shortest loop around @pc; 0 if there is none. */
static guint64
find_loop_end (const LwScope *scope, const LwFocus *thread, guint64 pc)
{
  const GArray *code = lw_gpu_code_get_function (scope->view->caches->code, scope->job, thread, pc);
  int index = code != NULL ? lw_flow_find (code, pc) : -1;
  guint shortest = G_MAXUINT;
  guint64 found = 0;

  for (guint end = (guint) index; index >= 0 && end < code->len; end++)
    {
      int start = lw_flow_is_loop_end (code, end) ? lw_flow_get_target (code, end) : G_MAXINT;

      if (start <= index && end - (guint) start < shortest &&
          lw_flow_leads (code, end, (guint) index, -1))
        {
          shortest = end - (guint) start;
          found = lw_code_at (code, end)->address;
        }
    }
  return found;
}

/* The same for the innermost frame of @group that is in one. */
static guint64
find_loop (const LwScope *scope, const LwThreadGroup *group)
{
  g_autoptr (GPtrArray) frames =
      lw_gdb_list_frames (scope->job, &group->first, 0, LW_MAX_LIBRARY_FRAMES, NULL);
  guint64 end = 0;

  for (guint i = 0; frames != NULL && end == 0 && i < frames->len; i++)
    end = find_loop_end (scope, &group->first, ((const LwFrame *) frames->pdata[i])->pc);
  return end;
}

/* Where in its loop a dump catches a thread is chance. Such threads are at the place of others that
 * poll in that loop, if they were too many to examine, and else at its end: a wait that also
 * stores, such as one that counts its turns, is not recognised as one. */
static LwThreadGroup
settle_running (const LwScope *scope, const LwHang *hang, const LwThreadGroup *group)
{
  gboolean is_trapped = lw_inferior_get_stop (scope->inferior)->signal != NULL;
  guint64 end = !is_trapped || hang->n_skipped_blocks > 0 ? find_loop (scope, group) : 0;
  LwSourceLine source;

  for (guint i = 0; end != 0 && hang->n_skipped_blocks > 0 && i < hang->groups->len; i++)
    {
      const LwThreadGroup *other = &g_array_index (hang->groups, LwThreadGroup, i);
      LwKernelPlace found = { 0 };

      find_waits (&found, hang, other);
      if (found.waits && other->wait.kind == LW_WAIT_NONE && find_loop (scope, other) == end)
        return *other;
    }
  if (end == 0 || is_trapped)
    return *group;

  source = lw_locator_find_line (scope->view->locator, scope->job, end);
  return (LwThreadGroup){ source.file, source.line, .pc = end };
}

static int
compare_places (gconstpointer first, gconstpointer second)
{
  const LwKernelPlace *a = first;
  const LwKernelPlace *b = second;
  g_autofree char *one = g_path_get_basename (a->file != NULL ? a->file : a->label);
  g_autofree char *other = g_path_get_basename (b->file != NULL ? b->file : b->label);

  return g_str_equal (one, other) ? a->line - b->line : strcmp (one, other);
}

LwKernelPlaces *
lw_kernel_places_new (const LwScope *scope, const LwKernel *kernel, const LwHang *hang)
{
  LwKernelPlaces *self = kernel_places_new (kernel->name, kernel);

  for (guint i = 0; hang != NULL && i < hang->groups->len && !lw_job_is_cancelled (scope->job); i++)
    {
      LwThreadGroup group = g_array_index (hang->groups, LwThreadGroup, i);
      LwKernelPlace found = { .n_threads = group.n_threads };
      LwKernelPlace *place;

      find_waits (&found, hang, &group);
      if (!found.waits)
        group = settle_running (scope, hang, &group);

      place = get_place (self, scope, group.file, group.line, group.pc);
      place->n_threads += found.n_threads;
      place->waits |= found.waits;
      place->lacks |= found.lacks;
      if (place->frames == NULL && found.frames != NULL)
        place->frames = g_ptr_array_ref (found.frames);
    }
  g_array_sort (self->places, compare_places);
  choose_place (self, scope->view->frame);
  return self;
}

char *
lw_kernel_places_dup_key (const LwKernelPlaces *self, gboolean with_sizes)
{
  GString *key = g_string_new (self->name);

  if (with_sizes)
    g_string_append_printf (key, "\t%u,%u,%u %u,%u,%u", self->grid.x, self->grid.y, self->grid.z,
                            self->block.x, self->block.y, self->block.z);
  for (guint i = 0; i < self->places->len; i++)
    g_string_append_printf (key, "\t%s %d", lw_kernel_place_at (self, i)->label,
                            lw_kernel_place_at (self, i)->lacks);
  return g_string_free (key, FALSE);
}

GPtrArray *
lw_kernel_places_list_frames (const LwKernelPlaces *self)
{
  const LwKernelPlace *first = self->places->len > 0 ? lw_kernel_place_at (self, 0) : NULL;
  GPtrArray *frames;

  if (first != NULL && first->frames != NULL)
    return g_ptr_array_ref (first->frames);
  frames = lw_frames_new ();
  if (first != NULL)
    lw_frames_add (frames, first->file != NULL ? self->name : first->label, first->file,
                   first->line);
  return frames;
}

gboolean
lw_kernel_places_all_wait (const LwKernelPlaces *self)
{
  for (guint i = 0; i < self->places->len; i++)
    if (!lw_kernel_place_at (self, i)->waits)
      return FALSE;
  return self->places->len > 0;
}

char *
lw_kernel_places_dup_launch (const LwKernelPlaces *self)
{
  g_autofree char *name = lw_name_shorten (self->name != NULL ? self->name : "???", NULL);
  g_autofree char *grid = self->grid.x != 0 ? lw_dim3_to_string (self->grid) : g_strdup ("???");
  g_autofree char *block = lw_dim3_to_string (self->block);

  return self->block.x != 0 ? g_strdup_printf ("%s<<<%s, %s>>>", name, grid, block)
                            : g_steal_pointer (&name);
}

const char *
lw_lacks_describe (LwLacks self)
{
  static const char *const texts[] = { NULL, N_ ("bytes"), N_ ("arrivals"),
                                       N_ ("arrivals and bytes") };

  return self != 0 ? _ (texts[self]) : NULL;
}
