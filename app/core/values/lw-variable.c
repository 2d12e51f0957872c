#include "core/values/lw-variable.h"

#include "core/base/lw-text.h"

G_DEFINE_FINAL_TYPE (LwVariable, lw_variable, LW_TYPE_ROW)

LwVariable *
lw_variable_new (LwVariableRole role, const char *path)
{
  LwVariable *self = g_object_new (LW_TYPE_VARIABLE, NULL);

  self->role = role;
  self->path = g_strdup (path);
  return self;
}

static char *
describe_origin (const LwView *view)
{
  const LwFocus *f = &view->context.focus;

  return g_strdup_printf ("%d %d %u,%u,%u %u,%u,%u %d %s", f->on_device ? 0 : f->host_thread,
                          f->kernel, f->block.x, f->block.y, f->block.z, f->thread.x, f->thread.y,
                          f->thread.z, view->context.frame,
                          view->frame->function != NULL ? view->frame->function : "");
}

void
lw_variable_take_value (LwVariable *self, LwValue *value, const LwView *view)
{
  g_autofree char *origin = describe_origin (view);
  gboolean moved = lw_text_set (&self->origin, origin);
  gboolean differs = lw_text_set (&self->fingerprint, value->fingerprint);

  self->has_changed = !moved && value->error == NULL &&
                      (differs || (self->has_changed && self->stop_id == view->stop_id));
  self->stop_id = view->stop_id;
  g_clear_pointer (&self->value, lw_value_free);
  self->value = value;
}

void
lw_variable_forget_history (LwVariable *self)
{
  g_clear_pointer (&self->value, lw_value_free);
  g_clear_pointer (&self->origin, g_free);
}

gboolean
lw_variable_is_pager (LwVariable *self)
{
  return self->role == LW_VARIABLE_EARLIER || self->role == LW_VARIABLE_LATER;
}

gboolean
lw_variable_is_expandable (LwVariable *self)
{
  return self->is_expanded || (self->value != NULL && self->value->has_children);
}

gboolean
lw_variable_awaits_consent (LwVariable *self)
{
  return self->depth == 0 && self->value != NULL &&
         lw_value_failed_with (self->value, LW_ERROR_SIDE_EFFECT);
}

static void
lw_variable_finalize (GObject *object)
{
  LwVariable *self = LW_VARIABLE (object);

  g_free (self->path);
  g_free (self->name);
  g_free (self->range);
  g_clear_pointer (&self->value, lw_value_free);
  g_free (self->fingerprint);
  g_free (self->origin);

  G_OBJECT_CLASS (lw_variable_parent_class)->finalize (object);
}

static void
lw_variable_class_init (LwVariableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_variable_finalize;
}

static void
lw_variable_init (LwVariable *self)
{
}
