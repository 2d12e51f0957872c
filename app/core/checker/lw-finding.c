#include "core/checker/lw-finding.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

G_DEFINE_FINAL_TYPE (LwFinding, lw_finding, LW_TYPE_ROW)

LwFinding *
lw_finding_new (void)
{
  return g_object_new (LW_TYPE_FINDING, NULL);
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

static int
compare_bad_accesses (gconstpointer first, gconstpointer second)
{
  const LwBadAccess *a = first;
  const LwBadAccess *b = second;
  int order = compare_indices (a->block, b->block);

  return order != 0 ? order : compare_indices (a->thread, b->thread);
}

void
lw_finding_sort (LwFinding *self)
{
  g_array_sort (self->bad_accesses, compare_bad_accesses);
  self->n_threads = MIN (self->bad_accesses->len, 1);
  for (guint i = 1; i < self->bad_accesses->len; i++)
    self->n_threads +=
        compare_bad_accesses (&g_array_index (self->bad_accesses, LwBadAccess, i - 1),
                              &g_array_index (self->bad_accesses, LwBadAccess, i)) != 0;
}

char *
lw_finding_dup_place (LwFinding *self)
{
  return self->file != NULL ? lw_text_location (self->file, self->line)
                            : lw_text_for_display (self->function);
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
}
