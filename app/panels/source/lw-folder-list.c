#include "panels/source/lw-folder-list.h"

#include "core/base/lw-file-access.h"

#define KEY "lw-folder"
#define SETTLE_MSEC 100
/* For a folder of another machine. */
#define POLL_MSEC 2000

typedef struct
{
  GListStore *store;
  GFile *folder;
  GFileMonitor *monitor;
  guint timeout;
  gboolean is_loading;
  gboolean is_stale;
  gboolean is_polling; /* what is shown is not known to be out of date */
} Folder;

static void on_changed (GListStore *store);
static void load (gpointer data);

static int
compare_files (gconstpointer a, gconstpointer b)
{
  GFileInfo *first = *(GFileInfo *const *) a;
  GFileInfo *second = *(GFileInfo *const *) b;
  int order = (g_file_info_get_file_type (second) == G_FILE_TYPE_DIRECTORY) -
              (g_file_info_get_file_type (first) == G_FILE_TYPE_DIRECTORY);

  if (order == 0)
    order = g_ascii_strcasecmp (g_file_info_get_name (first), g_file_info_get_name (second));
  return order != 0 ? order : strcmp (g_file_info_get_name (first), g_file_info_get_name (second));
}

/* .vscode and .clang-format belong to a project; a repository's store, our own half-written
 * files and what a compiler leaves do not. */
static gboolean
is_listed (const char *name)
{
  return !g_str_equal (name, ".git") && !g_str_has_prefix (name, ".lanewise-") &&
         !g_str_has_suffix (name, ".o") && !g_str_equal (name, "__pycache__");
}

static GFileInfo *
new_info (GFile *folder, const char *name, LwEntryType type)
{
  g_autoptr (GFile) file = g_file_get_child (folder, name);
  GFileInfo *info = g_file_info_new ();

  g_file_info_set_name (info, name);
  g_file_info_set_file_type (info, type == LW_ENTRY_IS_FOLDER || type == LW_ENTRY_IS_FOLDER_LINK
                                       ? G_FILE_TYPE_DIRECTORY
                                       : G_FILE_TYPE_REGULAR);
  g_file_info_set_attribute_object (info, "standard::file", G_OBJECT (file));
  return info;
}

static void
read_folder (GTask *task, gpointer source, gpointer folder, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) lists = lw_file_list_many (&(const char *){ g_file_peek_path (folder) }, 1);
  GPtrArray *infos = g_ptr_array_new_with_free_func (g_object_unref);

  for (char **entry = lists->pdata[0]; *entry != NULL; entry++)
    if (is_listed (*entry + 1))
      g_ptr_array_add (infos, new_info (folder, *entry + 1, (LwEntryType) * *entry));
  g_ptr_array_sort (infos, compare_files);
  g_task_return_pointer (task, infos, (GDestroyNotify) g_ptr_array_unref);
}

/* Items that stay are left alone, so that their rows stay selected and expanded. */
static void
merge (GListStore *store, GPtrArray *infos)
{
  guint at = 0;

  while (at < infos->len)
    {
      g_autoptr (GFileInfo) old = g_list_model_get_item (G_LIST_MODEL (store), at);
      guint end = at;

      while (end < infos->len && (old == NULL || compare_files (&infos->pdata[end], &old) < 0))
        end++;
      if (end > at)
        g_list_store_splice (store, at, 0, &infos->pdata[at], end - at);
      else if (compare_files (&infos->pdata[at], &old) == 0)
        end++;
      else
        g_list_store_remove (store, at);
      at = end;
    }
  g_list_store_splice (store, at, g_list_model_get_n_items (G_LIST_MODEL (store)) - at, NULL, 0);
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GListStore) store = data;
  g_autoptr (GPtrArray) infos = g_task_propagate_pointer (G_TASK (result), NULL);
  Folder *self = g_object_get_data (data, KEY);
  g_autoptr (LwMachine) machine = lw_path_dup_machine (g_file_peek_path (self->folder));

  self->is_loading = FALSE;
  self->is_polling = machine != NULL;
  if (lw_machine_is_connected (machine))
    merge (store, infos);
  if (machine != NULL)
    self->timeout = g_timeout_add_once (POLL_MSEC, load, self);
  else if (self->is_stale)
    on_changed (store);
}

static void
load (gpointer data)
{
  Folder *self = data;
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_read, g_object_ref (self->store));

  self->timeout = 0;
  self->is_stale = FALSE;
  self->is_loading = TRUE;
  g_task_set_task_data (task, g_object_ref (self->folder), g_object_unref);
  g_task_run_in_thread (task, read_folder);
}

static void
on_changed (GListStore *store)
{
  Folder *self = g_object_get_data (G_OBJECT (store), KEY);

  self->is_stale = TRUE;
  if (!self->is_loading && self->timeout == 0)
    self->timeout = g_timeout_add_once (SETTLE_MSEC, load, self);
}

static void
on_event (GListStore *store, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CREATED || event == G_FILE_MONITOR_EVENT_DELETED)
    on_changed (store);
}

static void
folder_free (gpointer data)
{
  Folder *self = data;

  if (self->monitor != NULL)
    g_file_monitor_cancel (self->monitor);
  g_clear_object (&self->monitor);
  g_clear_handle_id (&self->timeout, g_source_remove);
  g_object_unref (self->folder);
  g_free (self);
}

GListModel *
lw_folder_list_new (GFile *folder)
{
  Folder *self = g_new (Folder, 1);

  *self = (Folder){ g_list_store_new (G_TYPE_FILE_INFO), g_object_ref (folder),
                    lw_path_is_far (g_file_peek_path (folder))
                        ? NULL
                        : g_file_monitor_directory (folder, G_FILE_MONITOR_NONE, NULL, NULL) };
  g_object_set_data_full (G_OBJECT (self->store), KEY, self, folder_free);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_event), self->store,
                             G_CONNECT_SWAPPED);
  load (self);
  return G_LIST_MODEL (self->store);
}

gboolean
lw_folder_list_is_loading (GListModel *list)
{
  const Folder *self = g_object_get_data (G_OBJECT (list), KEY);

  return self->is_loading && !self->is_polling;
}
