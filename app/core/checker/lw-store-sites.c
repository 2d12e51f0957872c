#include "core/checker/lw-store-sites.h"

#include "core/checker/lw-module-file.h"
#include "core/cubin/lw-disassembler.h"
#include "core/sass/lw-flow.h"
#include "core/system/lw-toolkit.h"

#define N_WORDS (LW_PATCH_MAX_STORE_SIZE / 4)

typedef struct
{
  LwModuleFile *module;
  LwCodeSection *code; /* NULL if it was not found */
  const char *file;
  int line;
  LwStoreType declared;
  LwStoreType computed[N_WORDS];
  guint known_words; /* a bit for each of those */
} Site;

struct _LwStoreSites
{
  char *prefix;
  GHashTable *modules; /* by their numbers */
  GHashTable *sites;   /* by the module, function and offset */
  GHashTable *flows;   /* by the LwCodeSection; NULL for one that cannot be disassembled */
};

static void
flow_free (gpointer flow)
{
  if (flow != NULL)
    lw_value_flow_free (flow);
}

LwStoreSites *
lw_store_sites_new (const char *prefix)
{
  LwStoreSites *self = g_new (LwStoreSites, 1);

  self->prefix = g_strdup (prefix);
  self->modules = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) lw_module_file_free);
  self->sites = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->flows = g_hash_table_new_full (NULL, NULL, NULL, flow_free);
  return self;
}

void
lw_store_sites_free (LwStoreSites *self)
{
  g_hash_table_unref (self->flows);
  g_hash_table_unref (self->sites);
  g_hash_table_unref (self->modules);
  g_free (self->prefix);
  g_free (self);
}

static LwModuleFile *
get_module (LwStoreSites *self, guint number)
{
  LwModuleFile *module = g_hash_table_lookup (self->modules, GUINT_TO_POINTER (number));

  if (module == NULL)
    {
      g_autofree char *path = g_strdup_printf ("%s-%u.cubin", self->prefix, number);

      module = lw_module_file_open (path);
      g_hash_table_insert (self->modules, GUINT_TO_POINTER (number), module);
    }
  return module;
}

static Site *
get_site (LwStoreSites *self, const LwGpuStore *store)
{
  const char *function = store->function != NULL ? store->function : "";
  g_autofree char *key =
      g_strdup_printf ("%u %u %s", store->module, (guint) store->offset, function);
  Site *site = g_hash_table_lookup (self->sites, key);

  if (site != NULL)
    return site;

  site = g_new0 (Site, 1);
  site->module = get_module (self, store->module);
  site->code = lw_module_file_find_code (site->module, function);
  if (site->code != NULL)
    {
      site->file = lw_module_file_find_line (site->module, site->code, store->offset, &site->line);
      site->declared = lw_store_type_from_ptx (
          lw_module_file_find_ptx (site->module, site->code, store->offset), store->size);
    }
  g_hash_table_insert (self->sites, g_steal_pointer (&key), site);
  return site;
}

/* nvdisasm takes long to start, so it gets the @functions one behind the other. */
static void
disassemble (LwStoreSites *self, const GPtrArray *functions, GCancellable *cancellable)
{
  g_autofree char *nvdisasm = lw_toolkit_find_for (self->prefix, "nvdisasm");
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_auto (GStrv) texts = NULL;
  guint next = 0;

  for (guint i = 0; i < functions->len; i++)
    {
      const LwSection *code = &((LwCodeSection *) functions->pdata[i])->bytes;

      g_byte_array_append (bytes, code->data, (guint) (code->size & -LW_INSTRUCTION_SIZE));
    }
  if (nvdisasm != NULL && bytes->len > 0)
    texts = lw_disassemble (
        nvdisasm, lw_cubin_get_architecture (((LwCodeSection *) *functions->pdata)->cubin),
        (LwSection){ bytes->data, bytes->len }, cancellable);

  for (guint i = 0; texts != NULL && i < functions->len; i++)
    {
      g_autoptr (GArray) code = lw_code_new ();

      for (; code->len < ((LwCodeSection *) functions->pdata[i])->bytes.size / LW_INSTRUCTION_SIZE;
           next++)
        lw_code_append (
            code, (LwInstruction){ (guint64) next * LW_INSTRUCTION_SIZE, g_strdup (texts[next]) });
      g_hash_table_insert (self->flows, functions->pdata[i], lw_value_flow_new (code));
    }
}

void
lw_store_sites_prepare (LwStoreSites *self, const GPtrArray *stores, GCancellable *cancellable)
{
  g_autoptr (GHashTable) wanted =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  GHashTableIter iter;
  gpointer functions;

  for (guint i = 0; i < stores->len; i++)
    {
      const LwGpuStore *store = stores->pdata[i];
      const Site *site = get_site (self, store);
      gpointer architecture;

      if (site->code == NULL || site->declared.type != LW_NUMBER_NONE || !store->has_value ||
          g_hash_table_contains (self->flows, site->code))
        continue;

      architecture = GUINT_TO_POINTER (lw_cubin_get_architecture (site->code->cubin));
      if (!g_hash_table_contains (wanted, architecture))
        g_hash_table_insert (wanted, architecture, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (wanted, architecture), site->code);
      g_hash_table_insert (self->flows, site->code, NULL);
    }

  for (g_hash_table_iter_init (&iter, wanted); g_hash_table_iter_next (&iter, NULL, &functions);)
    disassemble (self, functions, cancellable);
}

LwStoreType
lw_store_sites_find_type (LwStoreSites *self, const LwGpuStore *store, guint offset)
{
  Site *site = get_site (self, store);
  LwValueFlow *flow = g_hash_table_lookup (self->flows, site->code);
  guint word = offset / 4;

  if (site->declared.type != LW_NUMBER_NONE || flow == NULL)
    return site->declared;

  if ((site->known_words & 1U << word) == 0)
    site->computed[word] =
        lw_value_flow_find_type (flow, (guint) (store->offset / LW_INSTRUCTION_SIZE), offset);
  site->known_words |= 1U << word;
  return site->computed[word];
}

const char *
lw_store_sites_find_line (LwStoreSites *self, const LwGpuStore *store, int *line)
{
  const Site *site = get_site (self, store);

  *line = site->line;
  return site->file;
}
