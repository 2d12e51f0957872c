#include "core/checker/lw-finding.h"

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"

static const struct
{
  const char *name;
  const char *label;
} roles[] = {
  [LW_ROLE_NONE] = { "access", N_ ("Access") },
  [LW_ROLE_READ] = { "read", N_ ("Read") },
  [LW_ROLE_WRITE] = { "write", N_ ("Write") },
  [LW_ROLE_ALLOCATION] = { "allocation", N_ ("Allocated") },
  [LW_ROLE_CALLER] = { "caller", N_ ("Called from") },
};

G_DEFINE_FINAL_TYPE (LwFindingPlace, lw_finding_place, LW_TYPE_ROW)
G_DEFINE_FINAL_TYPE (LwFinding, lw_finding, LW_TYPE_ROW)

const char *
lw_place_role_get_name (LwPlaceRole role)
{
  return roles[role].name;
}

const char *
lw_place_role_get_label (LwPlaceRole role)
{
  return _ (roles[role].label);
}

char *
lw_kernel_shorten_name (const char *name)
{
  g_autoptr (GRegex) pattern = g_regex_new ("^(?:[^<]*::)?(\\w+)<(?:[-\\d(][^,]*, |true, |false, "
                                            ")*(?:\\w+::|\\(anonymous namespace\\)::)*(\\w+).*",
                                            0, 0, NULL);
  g_autofree char *text = lw_text_for_display (name);
  g_autofree char *shorter = lw_name_shorten (text, NULL);

  return g_str_has_suffix (shorter, "<…>") && g_regex_match (pattern, text, 0, NULL)
             ? g_regex_replace (pattern, text, -1, 0, "\\1<… \\2 …>", 0, NULL)
             : g_steal_pointer (&shorter);
}

static char *
describe_place (const char *function, const char *file, int line)
{
  return file != NULL ? lw_text_location (file, line) : lw_kernel_shorten_name (function);
}

LwFindingPlace *
lw_finding_place_new (LwPlaceRole role, const char *function, const char *file, int line)
{
  LwFindingPlace *self = g_object_new (LW_TYPE_FINDING_PLACE, NULL);

  self->role = role;
  self->function = g_strdup (function);
  self->file = line > 0 ? g_strdup (file) : NULL;
  self->line = file != NULL ? line : 0;
  return self;
}

char *
lw_finding_place_describe (LwFindingPlace *self)
{
  return describe_place (self->function, self->file, self->line);
}

static void
lw_finding_place_finalize (GObject *object)
{
  g_free (LW_FINDING_PLACE (object)->function);
  g_free (LW_FINDING_PLACE (object)->file);

  G_OBJECT_CLASS (lw_finding_place_parent_class)->finalize (object);
}

static void
lw_finding_place_class_init (LwFindingPlaceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_finding_place_finalize;
}

static void
lw_finding_place_init (LwFindingPlace *self)
{
}

LwFinding *
lw_finding_new (LwFindingKind kind, const char *function, const char *file, int line)
{
  LwFinding *self = g_object_new (LW_TYPE_FINDING, NULL);

  self->kind = kind;
  self->function = g_strdup (function);
  self->file = line > 0 ? g_strdup (file) : NULL;
  self->line = file != NULL ? line : 0;
  return self;
}

static int
compare_indices (LwDim3 a, LwDim3 b)
{
  if (a.z != b.z)
    return a.z < b.z ? -1 : 1;
  if (a.y != b.y)
    return a.y < b.y ? -1 : 1;
  return (a.x > b.x) - (a.x < b.x);
}

int
lw_bad_access_compare (gconstpointer first, gconstpointer second)
{
  const LwBadAccess *a = first;
  const LwBadAccess *b = second;
  int order = compare_indices (a->block, b->block);

  return order != 0 ? order : compare_indices (a->thread, b->thread);
}

void
lw_finding_sort (LwFinding *self)
{
  g_array_sort (self->bad_accesses, lw_bad_access_compare);
  self->n_threads = MIN (self->bad_accesses->len, 1);
  for (guint i = 1; i < self->bad_accesses->len; i++)
    self->n_threads +=
        lw_bad_access_compare (&g_array_index (self->bad_accesses, LwBadAccess, i - 1),
                               &g_array_index (self->bad_accesses, LwBadAccess, i)) != 0;
}

char *
lw_finding_dup_place (LwFinding *self)
{
  return describe_place (self->function, self->file, self->line);
}

char *
lw_finding_dup_key (LwFinding *self)
{
  return g_strdup_printf ("%s\n%s:%d", self->function != NULL ? self->function : "",
                          self->file != NULL ? self->file : "", self->line);
}

char *
lw_finding_describe (LwFinding *self)
{
  g_autofree char *place = lw_finding_dup_place (self);
  GString *text = g_string_new (place);

  g_string_append_printf (text, "%s%s", text->len > 0 ? ": " : "", self->text);
  if (self->n_threads > 0)
    g_string_append_printf (text, ngettext (" (%u thread)", " (%u threads)", self->n_threads),
                            self->n_threads);
  return g_string_free (text, FALSE);
}

static void
lw_finding_finalize (GObject *object)
{
  LwFinding *self = LW_FINDING (object);

  g_free (self->text);
  g_free (self->function);
  g_free (self->file);
  g_array_unref (self->bad_accesses);
  g_ptr_array_unref (self->places);
  g_ptr_array_unref (self->stores);

  G_OBJECT_CLASS (lw_finding_parent_class)->finalize (object);
}

static void
lw_finding_class_init (LwFindingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_finding_finalize;
}

static void
lw_finding_init (LwFinding *self)
{
  self->bad_accesses = g_array_new (FALSE, FALSE, sizeof (LwBadAccess));
  self->places = g_ptr_array_new_with_free_func (g_object_unref);
  self->stores = g_ptr_array_new_with_free_func (g_object_unref);
}
