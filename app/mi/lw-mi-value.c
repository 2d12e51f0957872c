#include "mi/lw-mi-value.h"

LwMiValue *
lw_mi_value_ref (LwMiValue *self)
{
  self->n_other_owners++;
  return self;
}

void
lw_mi_value_unref (LwMiValue *self)
{
  if (self->n_other_owners-- > 0)
    return;

  g_clear_pointer (&self->children, g_ptr_array_unref);
  g_free (self);
}

guint
lw_mi_length (const LwMiValue *self)
{
  return self != NULL && self->children != NULL ? self->children->len : 0;
}

const LwMiValue *
lw_mi_nth (const LwMiValue *self, guint index)
{
  return index < lw_mi_length (self) ? g_ptr_array_index (self->children, index) : NULL;
}

const LwMiValue *
lw_mi_get (const LwMiValue *self, const char *name)
{
  for (guint i = 0; i < lw_mi_length (self); i++)
    {
      const LwMiValue *child = g_ptr_array_index (self->children, i);

      if (g_strcmp0 (child->name, name) == 0)
        return child;
    }
  return NULL;
}

const char *
lw_mi_get_string (const LwMiValue *self, const char *name)
{
  const LwMiValue *child = lw_mi_get (self, name);

  return child != NULL ? child->text : NULL;
}

char *
lw_mi_dup_text (const LwMiValue *self, const char *name)
{
  const char *text = lw_mi_get_string (self, name);

  return text != NULL ? g_utf8_make_valid (text, -1) : NULL;
}

int
lw_mi_get_int (const LwMiValue *self, const char *name, int fallback)
{
  const char *text = lw_mi_get_string (self, name);
  gint64 number;

  if (text != NULL && g_ascii_string_to_signed (text, 10, G_MININT, G_MAXINT, &number, NULL))
    return (int) number;
  return fallback;
}

guint64
lw_mi_get_address (const LwMiValue *self, const char *name)
{
  const char *text = lw_mi_get_string (self, name);

  return text != NULL ? g_ascii_strtoull (text, NULL, 16) : 0;
}
