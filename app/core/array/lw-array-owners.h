#pragma once

#include "core/array/lw-array-layout.h"

/* Of one thread's partition. */
#define LW_MAX_OWNED_ELEMENTS 65536

typedef enum
{
  LW_OWNER_OTHER,
  LW_OWNER_WARP, /* another lane of the focus warp */
  LW_OWNER_FOCUS,
} LwOwner;

/* Which lanes of the focus warp have each element of an array in their partition of it. A host
 * thread counts as the only lane. */
typedef struct
{
  guint32 *lanes; /* a bit for each, by the element's index */
  guint focus_lane;
  gboolean has_warp;
  guint32 unknown; /* the lanes that were launched, and whose partition could not be found */
  guint n_of_focus;
  guint n_of_warp; /* with those of the focus thread */
} LwArrayOwners;

/* Evaluates @partition in each lane, and looks for the addresses of its elements in @whole. It is
 * anything that Array can show, or one element. Fails if it is not so in the focus lane. May wait.
 */
LwArrayOwners *lw_array_owners_find (const LwScope *scope,
                                     const LwArrayLayout *whole,
                                     const char *partition,
                                     GError **error);
void lw_array_owners_free (LwArrayOwners *self);
LwOwner lw_array_owners_get (const LwArrayOwners *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwArrayOwners, lw_array_owners_free)
