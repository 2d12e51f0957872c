#include "core/array/lw-array-owners.h"

#include <glib/gi18n.h>

#include "core/base/lw-fiber.h"
#include "core/memory-view/lw-memory-source.h"
#include "core/values/lw-describe.h"
#include "core/warp/lw-lane-frames.h"
#include "core/warp/lw-shadow.h"

typedef struct
{
  LwArrayOwners *owners;
  const LwScope *scope; /* of the focus lane */
  const LwArrayLayout *whole;
  const char *partition;
  LwLaneFrame frames[LW_WARP_SIZE];
  LwArrayLayout parts[LW_WARP_SIZE];
  guint32 found; /* the lanes that have one of those */
} Search;

void
lw_array_owners_free (LwArrayOwners *self)
{
  g_free (self->lanes);
  g_free (self);
}

LwOwner
lw_array_owners_get (const LwArrayOwners *self, guint index)
{
  if (self->lanes[index] >> self->focus_lane & 1)
    return LW_OWNER_FOCUS;
  return self->lanes[index] != 0 ? LW_OWNER_WARP : LW_OWNER_OTHER;
}

static guint
count_elements (const LwArrayLayout *layout)
{
  return layout->n_rows * layout->n_columns;
}

/* With the numbers of the whole, a partition of vectors has an address for each of those. */
static gboolean
find_part (Search *self, const LwScope *scope, guint lane, GError **error)
{
  LwArrayRequest request = { self->partition, "1", TRUE, self->whole->type, "" };
  g_autoptr (GHashTable) memo = lw_memo_new ();
  LwScope remembering = *scope;

  remembering.memo = memo;
  if (!lw_array_layout_find (&self->parts[lane], &remembering, &request, error))
    return FALSE;
  if (count_elements (&self->parts[lane]) > LW_MAX_OWNED_ELEMENTS)
    return lw_fail (error, LW_ERROR_FAILED, _ ("A partition can have at most %d elements."),
                    LW_MAX_OWNED_ELEMENTS);

  self->found |= 1U << lane;
  return TRUE;
}

static LwScope
get_lane_scope (const Search *self, guint lane)
{
  const LwWarp *warp = &self->scope->view->warp;
  LwScope scope = *self->scope;

  scope.context = (LwContext){ lw_warp_get_lane_focus (warp, lane), self->frames[lane].level };
  return scope;
}

/* Where a lane has diverged, a name may be another variable's. */
static gboolean
means_the_same (const Search *self, LwNameTable *names, guint lane)
{
  guint64 focus_place = self->frames[self->owners->focus_lane].place;
  g_autoptr (GPtrArray) expressions = g_ptr_array_new ();
  LwScope scope = get_lane_scope (self, lane);
  g_auto (LwShadow) shadow = { 0 };

  if (self->frames[lane].place == focus_place)
    return TRUE;

  g_ptr_array_add (expressions, (gpointer) self->partition);
  lw_name_table_learn (names, self->scope, focus_place, expressions);
  lw_name_table_learn (names, &scope, self->frames[lane].place, expressions);
  lw_name_table_find_shadow (names, focus_place, self->frames[lane].place, self->partition,
                             &shadow);
  return shadow.name == NULL;
}

/* One lane after the other, since each switch of the debugger's focus takes time. */
static void
find_other_parts (Search *self)
{
  const LwScope *scope = self->scope;
  const LwWarp *warp = &scope->view->warp;
  LwNameTable *names = lw_name_table_new ();
  LwFrameMatcher matcher;

  lw_frame_matcher_init (&matcher, scope->job, scope->view);
  lw_frame_matcher_match (&matcher, warp, self->frames);
  lw_frame_matcher_clear (&matcher);

  for (guint lane = 0; lane < LW_WARP_SIZE && !lw_job_is_cancelled (scope->job); lane++)
    {
      LwScope own = get_lane_scope (self, lane);

      if (lane != self->owners->focus_lane && lw_warp_lane_was_launched (warp, lane) &&
          !(warp->lanes[lane].exists && own.context.frame >= 0 &&
            means_the_same (self, names, lane) && find_part (self, &own, lane, NULL)))
        self->owners->unknown |= 1U << lane;
    }
  lw_name_table_free (names);
}

static gboolean
is_in_same_memory (const LwArrayLayout *a, const LwArrayLayout *b)
{
  return a->address.space == b->address.space &&
         lw_memory_is_same (a->address.space, &a->thread, &b->thread);
}

/* It runs on another thread. */
static void
match_addresses (gpointer data)
{
  const Search *self = data;
  LwArrayOwners *owners = self->owners;
  g_autoptr (GHashTable) lanes_at = g_hash_table_new (NULL, NULL);

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if ((self->found >> lane & 1) && is_in_same_memory (&self->parts[lane], self->whole))
      for (guint i = 0; i < count_elements (&self->parts[lane]); i++)
        {
          gpointer address = GSIZE_TO_POINTER (lw_array_layout_get_offset (&self->parts[lane], i));
          guint lanes = GPOINTER_TO_UINT (g_hash_table_lookup (lanes_at, address));

          g_hash_table_insert (lanes_at, address, GUINT_TO_POINTER (lanes | 1U << lane));
        }

  owners->lanes = g_new (guint32, count_elements (self->whole));
  for (guint i = 0; i < count_elements (self->whole); i++)
    {
      gpointer address = GSIZE_TO_POINTER (lw_array_layout_get_offset (self->whole, i));

      owners->lanes[i] = GPOINTER_TO_UINT (g_hash_table_lookup (lanes_at, address));
      owners->n_of_focus += lw_array_owners_get (owners, i) == LW_OWNER_FOCUS;
      owners->n_of_warp += owners->lanes[i] != 0;
    }
}

LwArrayOwners *
lw_array_owners_find (const LwScope *scope,
                      const LwArrayLayout *whole,
                      const char *partition,
                      GError **error)
{
  g_autoptr (LwArrayOwners) owners = g_new0 (LwArrayOwners, 1);
  g_autofree Search *search = g_new (Search, 1);
  LwScope focus = *scope;

  /* The whole may have been dragged out of another lane. */
  focus.context = scope->view->context;
  *search = (Search){ owners, &focus, whole, partition };
  owners->has_warp = scope->view->kernel != NULL;
  owners->focus_lane = owners->has_warp ? scope->view->lane : 0;
  if (!find_part (search, &focus, owners->focus_lane, error))
    return NULL;

  if (owners->has_warp)
    find_other_parts (search);
  if (!lw_job_check (scope->job, error))
    return NULL;

  lw_fiber_run_in_thread (match_addresses, search);
  return g_steal_pointer (&owners);
}
