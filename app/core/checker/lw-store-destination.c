#include "core/checker/lw-store-destination.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/checker/lw-allocation-range.h"
#include "core/checker/lw-module-file.h"
#include "core/checker/lw-store-findings.h"
#include "core/checker/lw-store-type.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/sass/lw-flow.h"
#include "core/sass/lw-sass.h"

typedef struct
{
  LwDestination parent;

  LwInferior *inferior;
  LwGpuStore *store;
  LwCheck check;
  guint64 distance; /* from the start of the range to the store, modulo 2^64 */
  guint n_earlier;  /* times that the thread makes the same store before */

  guint64 address;       /* of the store in this run; 0 if it is not known */
  gboolean is_in_kernel; /* the instruction is in the kernel's own code */
  gboolean has_launched;
  gboolean has_arrived;
  char *difference; /* a sentence on how this run differs */
} Destination;

static char *
describe_launch (const char *symbol, LwDim3 grid, LwDim3 block)
{
  g_autofree char *name = lw_kernel_dup_name (symbol);
  g_autofree char *short_name = lw_kernel_shorten_name (name);
  g_autofree char *grid_text = lw_dim3_to_string (grid);
  g_autofree char *block_text = lw_dim3_to_string (block);

  return g_strdup_printf ("%s<<<%s, %s>>>", short_name, grid_text, block_text);
}

static gboolean
compare_launch (Destination *self, const char *symbol, const LwKernel *kernel)
{
  const LwStoreLaunch *launch = &self->store->launch;
  g_autofree char *found = describe_launch (symbol, kernel->grid_dim, kernel->block_dim);
  g_autofree char *expected = describe_launch (launch->kernel, launch->grid, launch->block);

  if (g_strcmp0 (symbol, launch->kernel) == 0 && lw_dim3_equal (kernel->grid_dim, launch->grid) &&
      lw_dim3_equal (kernel->block_dim, launch->block))
    return TRUE;
  self->difference = g_strdup_printf (_ ("Launch %u is %s, and in the search it was %s."),
                                      launch->number, found, expected);
  return FALSE;
}

static guint64
find_address (
    LwDestination *base, LwJob *job, const LwKernel *kernel, LwGpuModule *module, LwStop *stop)
{
  Destination *self = (Destination *) base;
  const LwCodeSection *code;
  guint64 start;

  self->has_launched = TRUE;
  if (kernel == NULL || module == NULL)
    {
      stop->remark =
          g_strdup (_ ("The kernel’s code cannot be read, so the store cannot be found."));
      return 0;
    }
  if (!compare_launch (self, lw_cubin_find_symbol (module->cubin, stop->frame->pc, &start), kernel))
    return 0;

  code = lw_cubin_find_named_code (module->cubin, self->store->function);
  if (code == NULL || self->store->offset >= code->bytes.size)
    {
      self->difference = g_strdup (_ ("The kernel’s code has changed since the search."));
      return 0;
    }

  self->is_in_kernel = self->store->offset < code->kernel_size;
  if (self->check.kind == LW_CHECK_WRITERS &&
      lw_allocation_range_locate (&self->check.range, self->inferior, &start))
    self->address = start + self->distance;
  return code->start + self->store->offset;
}

static gboolean
read_register (LwJob *job, const LwFocus *thread, int slot, guint32 *value)
{
  g_autofree char *name = slot != LW_SLOT_NONE ? lw_slot_to_string (slot) : NULL;
  g_autofree char *expression = g_strconcat ("(unsigned int) $", name, NULL);
  g_autofree char *text = name != NULL
                              ? lw_gdb_evaluate (job, &(LwContext){ *thread }, expression, NULL)
                              : g_strdup ("0");
  guint64 number = 0;
  gboolean is_read =
      text != NULL && g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT32, &number, NULL);

  *value = (guint32) number;
  return is_read;
}

static gboolean
read_value (Destination *self, LwJob *job, const LwFocus *thread, const char *text, guint8 *bytes)
{
  for (guint word = 0; 4 * word < self->store->size; word++)
    {
      gboolean is_store;
      int slot = lw_store_find_register (text, word, &is_store);
      guint32 value;

      if (!is_store || !read_register (job, thread, slot, &value))
        return FALSE;
      memcpy (bytes + 4 * (gsize) word, &value, sizeof value);
    }
  return TRUE;
}

/* Also if that cannot be told. */
static gboolean
may_store_to_address (Destination *self, LwJob *job, const LwFocus *thread, const char *text)
{
  guint32 parts[LW_N_PARTS];
  LwSassAccess access;

  if (self->address == 0 || !lw_sass_parse_access (text, &access))
    return TRUE;
  for (guint i = 0; i < LW_N_PARTS; i++)
    if (!read_register (job, thread, access.slots[i], &parts[i]))
      return TRUE;
  return lw_sass_access_get_address (&access, parts) == self->address;
}

static gboolean
is_guarded_off (LwJob *job, const LwFocus *thread, const char *text)
{
  guint32 value;
  LwSassOp op;

  lw_sass_parse (text, &op);
  return op.guard.kind == LW_OPERAND_REGISTER &&
         read_register (job, thread, (int) op.guard.value, &value) &&
         (value != 0) == (op.guard.sign == '!');
}

/* For the value in each lane, which an optimised build has no variable for. */
static char *
dup_expression (const LwGpuStore *store, const char *text)
{
  gboolean is_store;
  int slot = lw_store_find_register (text, store->element_offset / 4, &is_store);
  g_autofree char *name = slot != LW_SLOT_NONE ? lw_slot_to_string (slot) : NULL;
  const char *shift = store->element_offset % 4 != 0 ? " >> 16" : "";

  if (name == NULL)
    return NULL;
  switch (store->element)
    {
    case LW_NUMBER_F16:
      return g_strdup_printf ("__ushort_as_half($%s%s)", name, shift);
    case LW_NUMBER_BF16:
      return g_strdup_printf ("__ushort_as_bfloat16($%s%s)", name, shift);
    case LW_NUMBER_F32:
      return g_strdup_printf ("__int_as_float($%s)", name);
    case LW_NUMBER_F64:
      return g_strdup_printf ("__hiloint2double($R%d, $%s)", slot - LW_SLOT_R + 1, name);
    default:
      return lw_number_type_get_size (store->element) == 4 ? g_strconcat ("(int)$", name, NULL)
                                                           : NULL;
    }
}

/* A NaN's other bits may differ. */
static gboolean
is_same_value (Destination *self, const guint8 *bytes)
{
  const LwGpuStore *store = self->store;

  if (self->check.kind == LW_CHECK_NANS)
    return lw_gpu_store_is_special (store, bytes, self->check.wants_infinities);
  return lw_number_load (store->element, bytes + store->element_offset) ==
         lw_gpu_store_get_bits (store);
}

/* Takes @difference. A thread that cannot come to the instruction again stays there. */
static gboolean
differ (Destination *self, gboolean may_return, char *difference)
{
  g_free (self->difference);
  self->difference = difference;
  self->has_arrived = !may_return;
  return !may_return;
}

static gboolean
is_reached (LwDestination *base, LwJob *job, LwGpuCode *gpu_code, LwStop *stop)
{
  Destination *self = (Destination *) base;
  const LwFocus *thread = &stop->focus;
  const GArray *code = lw_gpu_code_get_function (gpu_code, job, thread, stop->frame->pc);
  int index = code != NULL ? lw_flow_find (code, stop->frame->pc) : -1;
  const char *text = index >= 0 ? lw_flow_get_text (code, (guint) index) : "";
  gboolean may_return =
      index >= 0 && (!self->is_in_kernel || lw_flow_leads (code, (guint) index, (guint) index, -1));
  g_autofree char *expected = lw_gpu_store_dup_value (self->store, NULL);
  guint8 bytes[LW_PATCH_MAX_STORE_SIZE];
  gboolean has_value = self->store->has_value && read_value (self, job, thread, text, bytes);
  g_autofree char *found = has_value ? lw_gpu_store_dup_value (self->store, bytes) : NULL;

  if (is_guarded_off (job, thread, text))
    return differ (self, may_return, g_strdup (_ ("The thread passes over the store.")));
  if (!may_store_to_address (self, job, thread, text))
    return differ (self, may_return, g_strdup (_ ("The thread stores to another address.")));
  if (self->address != 0 && self->n_earlier > 0 && may_return)
    {
      self->n_earlier--;
      return FALSE;
    }

  lw_text_set (&stop->result_name, _ ("Stored value"));
  g_free (stop->result);
  stop->result = dup_expression (self->store, text);
  if (has_value && !is_same_value (self, bytes))
    return differ (self, may_return && self->address == 0,
                   g_strdup_printf (_ ("The thread stores %s, and in the search it stored %s."),
                                    found, expected));

  g_clear_pointer (&self->difference, g_free);
  self->has_arrived = TRUE;
  stop->remark = has_value ? g_strdup_printf (_ ("This thread is about to store %s, in launch %u."),
                                              found, base->launch)
                           : g_strdup_printf (_ ("This thread is at the store, in launch %u. Its "
                                                 "value cannot be compared."),
                                              base->launch);
  return TRUE;
}

static char *
explain (LwDestination *base, const LwStop *stop)
{
  Destination *self = (Destination *) base;

  /* The user has paused it, or the stop says why it has come no further. */
  if (!self->has_arrived && stop->reason == LW_STOP_INTERRUPT)
    return g_strdup (stop->remark);
  if (self->difference == NULL && !self->has_launched)
    self->difference = g_strdup_printf (_ ("It has not come to launch %u."), base->launch);
  if (self->difference == NULL && !self->has_arrived && stop->reason != LW_STOP_KERNEL_LAUNCH)
    self->difference = g_strdup (_ ("The thread has not come to the store."));
  return self->difference != NULL
             ? g_strdup_printf (_ ("This run went differently from the search. %s"),
                                self->difference)
             : NULL;
}

static void
destination_free (LwDestination *base)
{
  g_object_unref (((Destination *) base)->store);
  g_free (((Destination *) base)->difference);
  g_free (base);
}

static guint
count_earlier (LwFinding *finding, const LwGpuStore *store)
{
  guint count = 0;

  for (guint i = 0; finding->stores->pdata[i] != store; i++)
    {
      const LwGpuStore *other = finding->stores->pdata[i];

      count += lw_gpu_store_compare (other, store) == 0 && other->function == store->function &&
               other->offset == store->offset && other->address == store->address;
    }
  return count;
}

LwDestination *
lw_store_destination_new (LwInferior *inferior,
                          LwFinding *finding,
                          LwGpuStore *store,
                          const LwCheck *check,
                          guint64 range_start,
                          GError **error)
{
  Destination destination = {
    { store->launch.number, store->launch.node, store->launch.kernel, store->block, store->thread,
      find_address, is_reached, explain, destination_free },
    inferior,
    store,
    *check,
    store->address - range_start,
    count_earlier (finding, store),
  };

  if (store->launch.kernel == NULL || store->function == NULL)
    lw_fail (error, LW_ERROR_FAILED,
             _ ("The search could not tell which code makes this store, so the debugger cannot "
                "run to it."));
  else
    {
      g_object_ref (store);
      return g_memdup2 (&destination, sizeof destination);
    }
  return NULL;
}
