#include "core/inferior/lw-inferior-private.h"

typedef struct
{
  LwInferior *inferior; /* weak */
} LwAddinPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (LwAddin, lw_addin, G_TYPE_OBJECT)

static LwAddinPrivate *
get_private (gpointer self)
{
  return lw_addin_get_instance_private (LW_ADDIN (self));
}

LwInferior *
lw_addin_get_inferior (gpointer self)
{
  return get_private (self)->inferior;
}

void
lw_inferior_add_addin (LwInferior *self, gpointer addin)
{
  g_ptr_array_add (self->addins, LW_ADDIN (addin));
  g_set_weak_pointer (&get_private (addin)->inferior, self);
  if (LW_ADDIN_GET_CLASS (addin)->attach != NULL)
    LW_ADDIN_GET_CLASS (addin)->attach (addin, self);
}

gpointer
lw_inferior_find_addin (LwInferior *self, GType type)
{
  for (guint i = 0; i < self->addins->len; i++)
    if (G_TYPE_CHECK_INSTANCE_TYPE (self->addins->pdata[i], type))
      return self->addins->pdata[i];
  return NULL;
}

static void
lw_addin_finalize (GObject *object)
{
  g_clear_weak_pointer (&get_private (object)->inferior);

  G_OBJECT_CLASS (lw_addin_parent_class)->finalize (object);
}

static void
lw_addin_class_init (LwAddinClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_addin_finalize;
}

static void
lw_addin_init (LwAddin *self)
{
}
