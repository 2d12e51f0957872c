#include "core/checker/lw-gpu-store.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/checker/lw-finding.h"

G_DEFINE_FINAL_TYPE (LwGpuStore, lw_gpu_store, LW_TYPE_ROW)

LwGpuStore *
lw_gpu_store_new (void)
{
  return g_object_new (LW_TYPE_GPU_STORE, NULL);
}

int
lw_gpu_store_compare (const LwGpuStore *a, const LwGpuStore *b)
{
  if (a->launch.number != b->launch.number)
    return a->launch.number < b->launch.number ? -1 : 1;
  return lw_bad_access_compare (&(LwBadAccess){ a->block, a->thread },
                                &(LwBadAccess){ b->block, b->thread });
}

char *
lw_gpu_store_dup_address (const LwGpuStore *self)
{
  if (self->is_staged)
    return g_strdup (_ ("shared memory"));
  return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", self->address + self->element_offset);
}

guint64
lw_gpu_store_get_bits (const LwGpuStore *self)
{
  return lw_number_load (self->element, self->bytes + self->element_offset);
}

char *
lw_gpu_store_dup_value (const LwGpuStore *self, const guint8 *bytes)
{
  guint64 bits;

  if (!self->has_value)
    return g_strdup (_ ("atomic"));
  bits =
      lw_number_load (self->element, (bytes != NULL ? bytes : self->bytes) + self->element_offset);
  return self->shows_bits ? lw_number_to_hex (self->element, bits)
                          : lw_number_to_string (self->element, bits);
}

gboolean
lw_gpu_store_is_special (const LwGpuStore *self, const guint8 *bytes, gboolean or_infinite)
{
  double value = lw_number_to_double (self->element,
                                      lw_number_load (self->element, bytes + self->element_offset));

  return isnan (value) || (or_infinite && isinf (value));
}

const char *
lw_gpu_store_get_type_name (const LwGpuStore *self)
{
  switch (self->element)
    {
    case LW_NUMBER_F16:
      return "half";
    case LW_NUMBER_BF16:
      return "bfloat16";
    case LW_NUMBER_F32:
      return "float";
    case LW_NUMBER_F64:
      return "double";
    default:
      return NULL;
    }
}

static void
lw_gpu_store_finalize (GObject *object)
{
  g_clear_pointer (&LW_GPU_STORE (object)->launch.kernel, g_ref_string_release);
  g_clear_pointer (&LW_GPU_STORE (object)->function, g_ref_string_release);

  G_OBJECT_CLASS (lw_gpu_store_parent_class)->finalize (object);
}

static void
lw_gpu_store_class_init (LwGpuStoreClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_gpu_store_finalize;
}

static void
lw_gpu_store_init (LwGpuStore *self)
{
}
