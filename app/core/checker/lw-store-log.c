#include "core/checker/lw-store-log.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"

typedef struct
{
  guint module;
  GRefString *name;
} Function;

typedef struct
{
  LwStoreLog *log;
  GHashTable *functions; /* by their ids */
  GHashTable *launches;  /* by their numbers. The kernels belong to the functions */
  char *rest;            /* of the line */
  gboolean has_failed;
} Reader;

static void
function_free (gpointer function)
{
  g_ref_string_release (((Function *) function)->name);
  g_free (function);
}

static const char *
take_word (Reader *self)
{
  char *word = self->rest;

  self->rest += strcspn (word, " ");
  if (*self->rest != '\0')
    *self->rest++ = '\0';
  return word;
}

static guint64
take_in_base (Reader *self, guint base, guint64 max)
{
  guint64 number = 0;

  self->has_failed |= !g_ascii_string_to_unsigned (take_word (self), base, 0, max, &number, NULL);
  return number;
}

static guint
take_number (Reader *self, guint max)
{
  return (guint) take_in_base (self, 10, max);
}

static LwDim3
take_dim3 (Reader *self)
{
  LwDim3 result;

  result.x = take_number (self, G_MAXUINT);
  result.y = take_number (self, G_MAXUINT);
  result.z = take_number (self, G_MAXUINT);
  return result;
}

/* NULL for one that the library did not know. */
static const Function *
take_function (Reader *self)
{
  return g_hash_table_lookup (self->functions, GUINT_TO_POINTER (take_number (self, G_MAXUINT)));
}

static void
read_function (Reader *self)
{
  gpointer id = GUINT_TO_POINTER (take_number (self, G_MAXUINT));
  guint module = take_number (self, G_MAXUINT);

  self->has_failed |= *self->rest == '\0' || g_hash_table_contains (self->functions, id);
  if (!self->has_failed)
    g_hash_table_insert (
        self->functions, id,
        g_memdup2 (&(Function){ module, g_ref_string_new (self->rest) }, sizeof (Function)));
}

static void
read_launch (Reader *self)
{
  LwStoreLaunch launch = { take_number (self, G_MAXUINT) };
  const Function *kernel = take_function (self);

  launch.kernel = kernel != NULL ? kernel->name : NULL;
  launch.grid = take_dim3 (self);
  launch.block = take_dim3 (self);
  launch.node = take_number (self, G_MAXUINT);
  g_hash_table_insert (self->launches, GUINT_TO_POINTER (launch.number),
                       g_memdup2 (&launch, sizeof launch));
}

static void
read_value (Reader *self, LwGpuStore *store)
{
  static const LwNumberType types[] = { LW_NUMBER_NONE, LW_NUMBER_F16, LW_NUMBER_BF16,
                                        LW_NUMBER_F32, LW_NUMBER_F64 };
  LwNumberType type = types[take_number (self, LW_PATCH_N_TYPES - 1)];
  guint word = take_number (self, LW_PATCH_MAX_STORE_SIZE / 4 - 1);
  const char *hex = take_word (self);

  store->has_value = !g_str_equal (hex, "-");
  self->has_failed |= store->has_value ? strlen (hex) != 2 * (gsize) store->size ||
                                             hex[strspn (hex, "0123456789abcdef")] != '\0'
                                       : type != LW_NUMBER_NONE;
  for (gsize i = 0; store->has_value && !self->has_failed && i < store->size; i++)
    store->bytes[i] =
        (guint8) (g_ascii_xdigit_value (hex[2 * i]) << 4 | g_ascii_xdigit_value (hex[2 * i + 1]));
  if (type == LW_NUMBER_NONE)
    return;

  /* The patch names a double by its upper word. */
  store->element = type;
  store->element_offset = type == LW_NUMBER_F64 ? word / 2 * 8 : word * 4;
  self->has_failed |= store->element_offset + lw_number_type_get_size (type) > store->size;
}

static void
read_store (Reader *self, gboolean is_staged)
{
  g_autoptr (LwGpuStore) store = lw_gpu_store_new ();
  guint number = take_number (self, G_MAXUINT);
  const LwStoreLaunch *launch = g_hash_table_lookup (self->launches, GUINT_TO_POINTER (number));
  const Function *function = take_function (self);

  store->launch = launch != NULL ? *launch : (LwStoreLaunch){ number };
  if (store->launch.kernel != NULL)
    g_ref_string_acquire (store->launch.kernel);
  store->module = function != NULL ? function->module : 0;
  store->function = function != NULL ? g_ref_string_acquire (function->name) : NULL;
  store->offset = take_in_base (self, 16, G_MAXUINT32);
  store->block = take_dim3 (self);
  store->thread = take_dim3 (self);
  store->is_staged = is_staged;
  store->address = take_in_base (self, 16, G_MAXUINT64);
  store->size = take_number (self, LW_PATCH_MAX_STORE_SIZE);
  self->has_failed |= store->size == 0 || (store->size & (store->size - 1)) != 0;
  read_value (self, store);

  if (self->has_failed)
    return;
  self->log->n_launches = MAX (self->log->n_launches, number);
  g_ptr_array_add (self->log->stores, g_steal_pointer (&store));
}

static void
read_unseen (Reader *self)
{
  guint launch = take_number (self, G_MAXUINT);

  if (self->log->unseen_kernel == NULL)
    {
      self->log->unseen_launch = launch;
      self->log->unseen_kernel = g_strdup (self->rest);
    }
}

static void
read_line (Reader *self)
{
  LwStoreLog *log = self->log;
  const char *kind = take_word (self);

  if (g_str_equal (kind, "store") || g_str_equal (kind, "stage"))
    read_store (self, g_str_equal (kind, "stage"));
  else if (g_str_equal (kind, "launch"))
    read_launch (self);
  else if (g_str_equal (kind, "function"))
    read_function (self);
  else if (g_str_equal (kind, "copy") || g_str_equal (kind, "fill"))
    {
      LwTransfer transfer = { *kind == 'f', take_number (self, G_MAXUINT) };

      if (!self->has_failed)
        g_array_append_val (log->transfers, transfer);
    }
  else if (g_str_equal (kind, "unseen"))
    read_unseen (self);
  else if (g_str_equal (kind, "range"))
    log->range_start = take_in_base (self, 16, G_MAXUINT64);
  else if (g_str_equal (kind, "count"))
    {
      guint count = take_number (self, G_MAXUINT);

      log->n_launches = MAX (log->n_launches, count);
    }
  else if (g_str_equal (kind, "lost"))
    log->has_lost = TRUE;
  else if (!g_str_equal (kind, "error"))
    self->has_failed = TRUE;
  else if (log->complaint == NULL)
    log->complaint = lw_text_for_display (self->rest);
}

LwStoreLog *
lw_store_log_new (GBytes *bytes)
{
  LwStoreLog *self = g_new0 (LwStoreLog, 1);
  g_autoptr (GHashTable) functions = g_hash_table_new_full (NULL, NULL, NULL, function_free);
  g_autoptr (GHashTable) launches = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Reader reader = { self, functions, launches };
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  const char *end;

  self->stores = g_ptr_array_new_with_free_func (g_object_unref);
  self->transfers = g_array_new (FALSE, FALSE, sizeof (LwTransfer));
  for (guint number = 1; size > 0 && (end = memchr (data, '\n', size)) != NULL; number++)
    {
      g_autofree char *line = g_strndup (data, (gsize) (end - data));

      size -= (gsize) (end + 1 - data);
      data = end + 1;
      reader.rest = line;
      if (number > 1)
        read_line (&reader);
      else
        reader.has_failed = !g_str_equal (line, LW_PATCH_MAGIC " " G_STRINGIFY (LW_PATCH_VERSION));

      if (reader.has_failed)
        self->damage = g_strdup_printf (_ ("Line %u makes no sense."), number);
      self->has_lost |= self->stores->len == LW_STORE_LOG_MAX_STORES;
      if (reader.has_failed || self->stores->len == LW_STORE_LOG_MAX_STORES)
        break;
    }
  return self;
}

void
lw_store_log_free (LwStoreLog *self)
{
  g_ptr_array_unref (self->stores);
  g_array_unref (self->transfers);
  g_free (self->unseen_kernel);
  g_free (self->complaint);
  g_free (self->damage);
  g_free (self);
}
