#include "core/checker/lw-store-search.h"

#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/checker/lw-store-findings.h"

struct _LwStoreSearch
{
  LwCheck check;
  GStrv ignored;
  char *folder;
  GHashTable *sites; /* of each process, by the path of its log */
  gint64 size_read;
};

LwStoreSearch *
lw_store_search_new (const LwCheck *check, const char *const *ignored, const char *folder)
{
  LwStoreSearch *self = g_atomic_rc_box_new0 (LwStoreSearch);

  self->check = *check;
  self->ignored = g_strdupv ((GStrv) ignored);
  self->folder = g_strdup (folder);
  self->sites =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) lw_store_sites_free);
  return self;
}

LwStoreSearch *
lw_store_search_ref (LwStoreSearch *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
search_clear (gpointer data)
{
  LwStoreSearch *self = data;

  g_strfreev (self->ignored);
  g_free (self->folder);
  g_hash_table_unref (self->sites);
}

void
lw_store_search_unref (LwStoreSearch *self)
{
  g_atomic_rc_box_release_full (self, search_clear);
}

GStrv
lw_store_search_extend_environment (LwStoreSearch *self, GStrv environment, const char *library)
{
  const LwAllocationRange *range = &self->check.range;
  g_autofree char *numbers = g_strdup_printf (
      "%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
      range->allocation_size, range->ordinal, range->offset, range->length);

  environment = g_environ_setenv (environment, "CUDA_INJECTION64_PATH", library, TRUE);
  environment = g_environ_setenv (environment, LW_PATCH_FOLDER_VARIABLE, self->folder, TRUE);
  if (self->check.kind == LW_CHECK_WRITERS)
    environment = g_environ_setenv (environment, LW_PATCH_RANGE_VARIABLE, numbers, TRUE);
  if (self->check.wants_infinities)
    environment = g_environ_setenv (environment, LW_PATCH_INFINITIES_VARIABLE, "1", TRUE);
  return environment;
}

static GPtrArray *
list_logs (LwStoreSearch *self, gint64 *total_size)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) names = lw_file_list (self->folder);

  *total_size = 0;
  for (char **name = names; *name != NULL; name++)
    if (g_str_has_suffix (*name, LW_PATCH_SUFFIX))
      {
        g_ptr_array_add (paths, g_build_filename (self->folder, *name, NULL));
        *total_size += lw_file_stamp_get (paths->pdata[paths->len - 1]).size;
      }
  return paths;
}

gboolean
lw_store_search_has_news (LwStoreSearch *self)
{
  gint64 size;

  g_ptr_array_unref (list_logs (self, &size));
  return size != self->size_read;
}

static LwStoreSites *
get_sites (LwStoreSearch *self, const char *path)
{
  g_autofree char *prefix = g_strndup (path, strlen (path) - strlen (LW_PATCH_SUFFIX));

  if (!g_hash_table_contains (self->sites, path))
    g_hash_table_insert (self->sites, g_strdup (path), lw_store_sites_new (prefix));
  return g_hash_table_lookup (self->sites, path);
}

static void
read_process (LwStoreSearch *self,
              const char *path,
              LwSanitizerOutput *output,
              GCancellable *cancellable)
{
  g_autoptr (GBytes) content = lw_file_map (path);
  g_autoptr (GBytes) bytes = content != NULL ? g_bytes_ref (content) : g_bytes_new (NULL, 0);
  g_autoptr (LwStoreLog) log = lw_store_log_new (bytes);
  g_autoptr (GPtrArray) findings = NULL;

  lw_store_sites_prepare (get_sites (self, path), log->stores, cancellable);
  findings = lw_store_log_list_findings (log, get_sites (self, path), &self->check);
  for (guint i = 0; i < findings->len; i++)
    {
      LwFinding *finding = findings->pdata[i];
      g_autofree char *key = lw_finding_dup_key (finding);

      if (self->ignored != NULL && g_strv_contains ((const char *const *) self->ignored, key))
        output->n_ignored++;
      else
        g_ptr_array_add (output->findings, g_object_ref (finding));
    }

  output->n_errors = 0;
  output->n_processes += log->n_launches > 0;
  output->n_launches += log->n_launches;
  output->has_lost |= log->has_lost;
  output->range_start = MAX (output->range_start, log->range_start);
  if (output->unseen_kernel == NULL && log->unseen_kernel != NULL)
    {
      output->unseen_launch = log->unseen_launch;
      output->unseen_kernel = lw_kernel_dup_name (log->unseen_kernel);
    }
  if (output->complaint == NULL)
    output->complaint = g_steal_pointer (&log->complaint);
  if (output->damage == NULL)
    output->damage = g_steal_pointer (&log->damage);
}

/* A transfer comes after the launch whose number it has. */
static int
compare_findings (gconstpointer first, gconstpointer second)
{
  const LwFinding *a = *(LwFinding *const *) first;
  const LwFinding *b = *(LwFinding *const *) second;

  if (a->is_warning != b->is_warning)
    return a->is_warning - b->is_warning;
  if (a->launch != b->launch)
    return a->launch < b->launch ? -1 : 1;
  return (int) a->kind - (int) b->kind;
}

LwSanitizerOutput *
lw_store_search_read (LwStoreSearch *self, GCancellable *cancellable)
{
  LwSanitizerOutput *output = lw_sanitizer_output_new (NULL, NULL, NULL);
  g_autoptr (GPtrArray) paths = list_logs (self, &self->size_read);

  for (guint i = 0; i < paths->len; i++)
    read_process (self, paths->pdata[i], output, cancellable);

  g_ptr_array_sort (output->findings, compare_findings);
  for (guint i = 0; i < output->findings->len; i++)
    {
      const LwFinding *finding = output->findings->pdata[i];

      output->n_read += finding->count;
      output->n_warnings += finding->is_warning ? finding->count : 0;
    }
  return output;
}
