#pragma once

#include <glib.h>

/* A node of a parsed MI record. Tuples and lists are alike here, because debuggers mix them up.
 *
 * Every accessor takes NULL and answers as if the field were missing: each field of each record
 * is optional in some version of some debugger. */
typedef struct
{
  char *name;          /* NULL for a bare value */
  char *text;          /* NULL for a tuple or list. Bytes, not always UTF-8 */
  GPtrArray *children; /* NULL for a string */

  /*< private >*/
  guint n_other_owners;
} LwMiValue;

LwMiValue *lw_mi_value_ref (LwMiValue *self);
void lw_mi_value_unref (LwMiValue *self);
/* This, lw_mi_get_string() and lw_mi_nth() borrow from @self, and give NULL for what is missing. */
const LwMiValue *lw_mi_get (const LwMiValue *self, const char *name);
const char *lw_mi_get_string (const LwMiValue *self, const char *name);
/* As UTF-8, for showing. NULL if there is no such string. */
char *lw_mi_dup_text (const LwMiValue *self, const char *name);
int lw_mi_get_int (const LwMiValue *self, const char *name, int fallback);
/* Gives 0 for a missing field and for placeholders such as "<PENDING>". */
guint64 lw_mi_get_address (const LwMiValue *self, const char *name);
guint lw_mi_length (const LwMiValue *self);
const LwMiValue *lw_mi_nth (const LwMiValue *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwMiValue, lw_mi_value_unref)
