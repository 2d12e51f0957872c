#pragma once

#include "core/inferior/lw-scope.h"

/* A name that means one variable in the focus lane, and another where some other lane is. */
typedef struct
{
  char *name; /* NULL if there is no such name */
  char *type;
  char *focus_type;
  gboolean hides_focus; /* the lane's is declared further in than the focus lane's */
} LwShadow;

/* What names stand for at the places where lanes are. Each is asked about once a place. */
typedef struct _LwNameTable LwNameTable;

void lw_shadow_clear (LwShadow *self);

LwNameTable *lw_name_table_new (void);
void lw_name_table_free (LwNameTable *self);
/* Asks what the names in @expressions stand for in @scope, which is at @place. May wait. */
void lw_name_table_learn (LwNameTable *self,
                          const LwScope *scope,
                          guint64 place,
                          const GPtrArray *expressions);
/* Finds a name in @expression that stands for one variable at @focus_place and another at @place.
 * The table has learnt both. */
void lw_name_table_find_shadow (LwNameTable *self,
                                guint64 focus_place,
                                guint64 place,
                                const char *expression,
                                LwShadow *shadow);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwShadow, lw_shadow_clear)
