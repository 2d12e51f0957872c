#include "core/inferior/lw-faults.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"

struct _LwFaults
{
  GObject parent_instance;

  LwFault *fault;
  GHashTable *warps; /* a set of LwWarpFault */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (LwFaults, lw_faults, G_TYPE_OBJECT)

LwFault *
lw_fault_new (void)
{
  LwFault *self = g_rc_box_new0 (LwFault);

  self->warps = g_array_new (FALSE, FALSE, sizeof (LwWarpFault));
  self->threads = g_array_new (FALSE, FALSE, sizeof (LwFaultingThread));
  return self;
}

LwFault *
lw_fault_ref (LwFault *self)
{
  return g_rc_box_acquire (self);
}

static void
fault_clear (gpointer data)
{
  LwFault *self = data;

  g_free (self->kernel);
  g_free (self->file);
  g_clear_pointer (&self->frames, g_ptr_array_unref);
  g_free (self->assertion.expression);
  g_free (self->assertion.file);
  g_free (self->assertion.function);
  g_free (self->instruction);
  g_array_unref (self->warps);
  g_array_unref (self->threads);
  g_free (self->summary);
  g_free (self->unknown_because);
  g_free (self->caveat);
}

void
lw_fault_unref (LwFault *self)
{
  g_rc_box_release_full (self, fault_clear);
}

/* Interned, and never NULL. English, like the debugger's names, as filters and scripts compare it.
 */
const char *
lw_fault_get_name (const LwFault *self)
{
  return self->exception != NULL ? self->exception : g_intern_string ("Memory Checker Error");
}

gboolean
lw_fault_is_assert (const LwFault *self)
{
  return self->exception != NULL && strstr (self->exception, "Assert") != NULL;
}

static guint
hash_warp (gconstpointer key)
{
  const LwWarpFault *fault = key;

  return ((fault->block.z * 1021 + fault->block.y) * 1021 + fault->block.x) * 32 +
         fault->warp_index;
}

static gboolean
is_same_warp (gconstpointer first, gconstpointer second)
{
  const LwWarpFault *a = first;
  const LwWarpFault *b = second;

  return a->kernel == b->kernel && lw_dim3_equal (a->block, b->block) &&
         a->warp_index == b->warp_index;
}

/* Takes @fault, which may be NULL. */
static void
replace (LwFaults *self, LwFault *fault, const LwWarpFault *faults, guint n_faults)
{
  g_clear_pointer (&self->fault, lw_fault_unref);
  self->fault = fault;
  g_hash_table_remove_all (self->warps);
  for (guint i = 0; i < n_faults; i++)
    g_hash_table_add (self->warps, g_memdup2 (&faults[i], sizeof faults[i]));
  g_signal_emit (self, changed_signal, 0);
}

/* Marks warps with nothing more to say about them, and forgets the fault that there was. */
void
lw_faults_set (LwFaults *self, const LwWarpFault *faults, guint n_faults)
{
  if (n_faults > 0 || self->fault != NULL || g_hash_table_size (self->warps) > 0)
    replace (self, NULL, faults, n_faults);
}

/* Marks the warps of @fault. Call it again when more is known. */
void
lw_faults_publish (LwFaults *self, LwFault *fault)
{
  replace (self, lw_fault_ref (fault), (const LwWarpFault *) fault->warps->data, fault->warps->len);
}

/* NULL if this stop has none. */
LwFault *
lw_faults_get_fault (LwFaults *self)
{
  return self->fault;
}

gboolean
lw_faults_is_pending (LwFaults *self)
{
  return self->fault != NULL && !self->fault->is_settled;
}

/* NULL if that warp is not at fault. */
const LwWarpFault *
lw_faults_find (LwFaults *self, int kernel, LwDim3 block, guint warp_index)
{
  return g_hash_table_lookup (
      self->warps, &(LwWarpFault){ .kernel = kernel, .block = block, .warp_index = warp_index });
}

void
lw_faults_correct_frame (LwFaults *self, const LwView *view, LwFrame *frame)
{
  const LwFault *fault = lw_faults_get_fault (self);

  if (fault != NULL && fault->file != NULL && view->kernel != NULL &&
      frame->level == fault->frame && view->top_frame->pc == fault->stop_pc &&
      lw_faults_find (self, view->warp.kernel, view->warp.block, view->warp.index) != NULL)
    {
      lw_text_set (&frame->file, fault->file);
      frame->line = fault->line;
      if (frame->level == 0 && fault->pc != 0 && !fault->is_late)
        frame->place = fault->pc;
    }
}

/* "Warp Illegal Address in out_of_bounds, lab.cu:78" */
char *
lw_fault_describe_place (const LwFault *self)
{
  g_autofree char *location = lw_text_location (self->file, self->line);
  g_autofree char *kernel = self->kernel != NULL ? lw_name_shorten (self->kernel, NULL) : NULL;

  if (kernel == NULL)
    return self->file != NULL ? g_strdup_printf (_ ("%s at %s"), lw_fault_get_name (self), location)
                              : g_strdup (lw_fault_get_name (self));
  if (self->file == NULL)
    return g_strdup_printf (_ ("%s in %s"), lw_fault_get_name (self), kernel);
  return g_strdup_printf (_ ("%s in %s, %s"), lw_fault_get_name (self), kernel, location);
}

static void
lw_faults_finalize (GObject *object)
{
  g_clear_pointer (&LW_FAULTS (object)->fault, lw_fault_unref);
  g_hash_table_unref (LW_FAULTS (object)->warps);

  G_OBJECT_CLASS (lw_faults_parent_class)->finalize (object);
}

static void
lw_faults_class_init (LwFaultsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_faults_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_faults_init (LwFaults *self)
{
  self->warps = g_hash_table_new_full (hash_warp, is_same_warp, g_free, NULL);
}
