#include "core/via/lw-vias.h"

struct _LwVias
{
  GObject parent_instance;

  LwLog *log;
  GPtrArray *all;
  LwVia *chosen;
};

static guint added_signal;

G_DEFINE_FINAL_TYPE (LwVias, lw_vias, G_TYPE_OBJECT)

LwVias *
lw_vias_new (LwLog *log)
{
  LwVias *self = g_object_new (LW_TYPE_VIAS, NULL);

  self->log = g_object_ref (log);
  return self;
}

LwVia *
lw_vias_get (LwVias *self, const char *command)
{
  LwVia *via;

  if (command == NULL)
    return NULL;
  for (guint i = 0; i < self->all->len; i++)
    if (g_str_equal (lw_via_get_command (self->all->pdata[i]), command))
      return self->all->pdata[i];

  g_ptr_array_add (self->all, via = lw_via_new (command, self->log));
  g_signal_emit (self, added_signal, 0, via);
  return via;
}

LwVia *
lw_vias_find (LwVias *self, LwMachine *machine)
{
  for (guint i = 0; i < self->all->len; i++)
    if (lw_via_get_machine (self->all->pdata[i]) == machine)
      return self->all->pdata[i];
  return NULL;
}

void
lw_vias_choose (LwVias *self, const char *command)
{
  self->chosen = lw_vias_get (self, command);
}

LwVia *
lw_vias_get_chosen (LwVias *self)
{
  return self->chosen;
}

LwMachine *
lw_vias_get_chosen_machine (LwVias *self)
{
  return self->chosen != NULL ? lw_via_get_machine (self->chosen) : NULL;
}

gboolean
lw_vias_is_in_use (LwVias *self)
{
  for (guint i = 0; i < self->all->len; i++)
    if (lw_via_is_connecting (self->all->pdata[i]) ||
        lw_machine_is_connected (lw_via_get_machine (self->all->pdata[i])))
      return TRUE;
  return self->chosen != NULL;
}

void
lw_vias_disconnect (LwVias *self, gboolean ends_all)
{
  for (guint i = 0; i < self->all->len; i++)
    if (ends_all || lw_via_is_connecting (self->all->pdata[i]))
      lw_via_disconnect (self->all->pdata[i]);
}

void
lw_vias_finish (LwVias *self)
{
  lw_vias_disconnect (self, TRUE);
  for (guint i = 0; i < self->all->len; i++)
    while (lw_via_is_ending (self->all->pdata[i]))
      g_main_context_iteration (NULL, TRUE);
}

static void
lw_vias_finalize (GObject *object)
{
  g_ptr_array_unref (LW_VIAS (object)->all);
  g_object_unref (LW_VIAS (object)->log);

  G_OBJECT_CLASS (lw_vias_parent_class)->finalize (object);
}

static void
lw_vias_class_init (LwViasClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_vias_finalize;

  added_signal = g_signal_new ("added", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, LW_TYPE_VIA);
}

static void
lw_vias_init (LwVias *self)
{
  self->all = g_ptr_array_new_with_free_func (g_object_unref);
}
