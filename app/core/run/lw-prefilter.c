#include "core/run/lw-prefilter.h"

#include "core/values/lw-condition.h"

#define ALWAYS "1"
/* A kernel's stub is host code too, but is passed only once for each launch. */
#define MAX_INVALID_STOPS 8

typedef struct
{
  guint64 address;
  char *expression; /* NULL if the condition is not valid here */
  guint n_stops;
  gboolean on_device;
} Location;

struct _LwPrefilter
{
  LwNode *condition;
  GArray *launches;
  gboolean trusts_coordinates;
  gboolean hides_coordinates;
  char *guess;
  GArray *locations;
  GStrv installed; /* the debugger stops where any of these holds */
};

static void
location_clear (gpointer data)
{
  g_free (((Location *) data)->expression);
}

LwPrefilter *
lw_prefilter_new (const char *condition, GError **error)
{
  g_autoptr (LwNode) node = lw_condition_parse (NULL, condition, error);
  g_autofree char *guess = NULL;
  LwPrefilter *self;

  if (node == NULL)
    return NULL;

  guess = lw_condition_spell_prefilter (NULL, node, FALSE);
  self = g_new0 (LwPrefilter, 1);
  self->guess = g_strdup (guess != NULL ? guess : ALWAYS);
  self->condition = g_steal_pointer (&node);
  self->launches = g_array_new (FALSE, FALSE, sizeof (guint));
  lw_condition_list_launches (self->condition, self->launches);
  self->locations = g_array_new (FALSE, FALSE, sizeof (Location));
  self->installed = g_new0 (char *, 1);
  g_array_set_clear_func (self->locations, location_clear);
  return self;
}

void
lw_prefilter_free (LwPrefilter *self)
{
  lw_node_free (self->condition);
  g_array_unref (self->launches);
  g_free (self->guess);
  g_array_unref (self->locations);
  g_strfreev (self->installed);
  g_free (self);
}

static Location *
find (LwPrefilter *self, guint64 address)
{
  for (guint i = 0; i < self->locations->len; i++)
    if (g_array_index (self->locations, Location, i).address == address)
      return &g_array_index (self->locations, Location, i);
  return NULL;
}

static GStrv
list_expressions (LwPrefilter *self)
{
  GPtrArray *expressions = g_ptr_array_new ();

  for (guint i = 0; i < self->locations->len; i++)
    {
      const Location *location = &g_array_index (self->locations, Location, i);

      if (location->expression != NULL && !location->on_device &&
          !g_ptr_array_find_with_equal_func (expressions, location->expression, g_str_equal, NULL))
        g_ptr_array_add (expressions, g_strdup (location->expression));
    }

  if (expressions->len == 0)
    g_ptr_array_add (expressions, g_strdup (self->guess));
  g_ptr_array_add (expressions, NULL);
  return (GStrv) g_ptr_array_free (expressions, FALSE);
}

static gboolean
is_installed (LwPrefilter *self, const char *expression)
{
  return g_strv_contains ((const char *const *) self->installed, expression);
}

char *
lw_prefilter_install (LwPrefilter *self)
{
  g_strfreev (self->installed);
  self->installed = list_expressions (self);
  return is_installed (self, ALWAYS) ? NULL : g_strjoinv (" || ", self->installed);
}

gboolean
lw_prefilter_is_outdated (LwPrefilter *self)
{
  g_auto (GStrv) wanted = list_expressions (self);

  return !g_strv_equal ((const char *const *) wanted, (const char *const *) self->installed);
}

gboolean
lw_prefilter_is_for_host (LwPrefilter *self)
{
  for (guint i = 0; i < self->locations->len; i++)
    {
      const Location *location = &g_array_index (self->locations, Location, i);

      if (!location->on_device &&
          (location->expression != NULL || location->n_stops > MAX_INVALID_STOPS))
        return TRUE;
    }
  return FALSE;
}

gboolean
lw_prefilter_count_stop (LwPrefilter *self, guint64 address)
{
  Location *location = find (self, address);

  if (location == NULL)
    return TRUE;
  location->n_stops++;
  return !location->on_device && (location->n_stops & (location->n_stops - 1)) == 0;
}

static void
set_expression (LwPrefilter *self, guint64 address, const char *expression, gboolean on_device)
{
  Location *location;

  if (find (self, address) == NULL)
    g_array_append_vals (self->locations, &(Location){ address, NULL, 1, on_device }, 1);
  location = find (self, address);
  g_free (location->expression);
  location->expression = g_strdup (expression);
}

void
lw_prefilter_learn (LwPrefilter *self, guint64 address, const char *expression)
{
  set_expression (self, address, expression != NULL ? expression : ALWAYS, FALSE);
}

void
lw_prefilter_rule_out (LwPrefilter *self, guint64 address, gboolean on_device)
{
  set_expression (self, address, NULL, on_device);
}

gboolean
lw_prefilter_covers (LwPrefilter *self, guint64 address)
{
  const Location *location = find (self, address);

  return location != NULL && !location->on_device && location->expression != NULL &&
         is_installed (self, location->expression);
}

gboolean
lw_prefilter_is_ruled_out (LwPrefilter *self, guint64 address)
{
  return find (self, address) != NULL && find (self, address)->expression == NULL;
}

gboolean
lw_prefilter_is_ruled_out_everywhere (LwPrefilter *self)
{
  for (guint i = 0; i < self->locations->len; i++)
    if (g_array_index (self->locations, Location, i).expression != NULL)
      return FALSE;
  return self->locations->len > 0;
}

void
lw_prefilter_learn_on_device (LwPrefilter *self, guint64 address, gboolean hides_coordinates)
{
  set_expression (self, address, ALWAYS, TRUE);
  self->hides_coordinates |= hides_coordinates;
  self->trusts_coordinates = !self->hides_coordinates;
}

gboolean
lw_prefilter_is_on_device (LwPrefilter *self, guint64 address)
{
  return find (self, address) != NULL && find (self, address)->on_device;
}

gboolean
lw_prefilter_passes (LwPrefilter *self, const LwCoordinates *threads)
{
  return lw_condition_may_hold (
      self->condition, self->trusts_coordinates ? threads : &(LwCoordinates){ threads->launch });
}

const GArray *
lw_prefilter_get_launches (LwPrefilter *self)
{
  return self->launches;
}
