#pragma once

#include "core/session/lw-scope.h"

/* A name that means one variable in the focus lane, and another where some other lane stands. */
typedef struct
{
  char *name; /* NULL if there is no such name */
  char *type;
  char *focus_type;
} LwShadow;

void lw_shadow_clear (LwShadow *self);
void
lw_shadow_find (LwShadow *self, const LwScope *focus, const LwScope *lane, const char *expression);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwShadow, lw_shadow_clear)
