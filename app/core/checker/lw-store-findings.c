#include "core/checker/lw-store-findings.h"

#include <glib/gi18n.h>

#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/checker/lw-finding.h"
#include "core/recording/lw-host-stack.h"

static const LwNumberType float_types[] = { LW_NUMBER_F64, LW_NUMBER_F32, LW_NUMBER_F16,
                                            LW_NUMBER_BF16 };

typedef enum
{
  RANK_NONE,
  RANK_DOUBTFUL, /* an integer would explain it as well */
  RANK_LIKELY,
} Rank;

typedef struct
{
  char *name;
  guint types; /* a bit for each LwNumberType that its signature mentions */
} Function;

typedef struct
{
  LwStoreSites *sites;
  GPtrArray *findings;
  GHashTable *groups;    /* the findings, by their keys */
  GHashTable *functions; /* by their symbols */
  GHashTable *seen;      /* the set of the stores that are listed */
} Lister;

char *
lw_kernel_dup_name (const char *symbol)
{
  g_autofree char *signature = lw_symbol_demangle (symbol != NULL ? symbol : "?");
  g_autofree char *text = lw_text_for_display (signature);

  return lw_signature_dup_name (text);
}

static void
function_free (gpointer function)
{
  g_free (((Function *) function)->name);
  g_free (function);
}

static const Function *
get_function (Lister *self, const char *symbol)
{
  Function *function = g_hash_table_lookup (self->functions, symbol);
  g_autofree char *signature = NULL;

  if (function != NULL)
    return function;

  signature = lw_symbol_demangle (symbol != NULL ? symbol : "");
  function = g_new0 (Function, 1);
  function->name = lw_kernel_dup_name (symbol);
  for (guint i = 0; i < G_N_ELEMENTS (float_types); i++)
    function->types |= (guint) lw_signature_mentions (signature, float_types[i]) << float_types[i];
  g_hash_table_insert (self->functions, (gpointer) symbol, function);
  return function;
}

/* The patch names the word, which has two numbers of 16 bits. */
static void
choose_half (LwGpuStore *store, gboolean wants_infinities)
{
  if (lw_number_type_get_size (store->element) == 2 && store->size > 2 &&
      !lw_gpu_store_is_special (store, store->bytes, wants_infinities))
    store->element_offset += 2;
}

/* For a store whose instruction does not tell. Both halves of a float that is 0x7fffffff or
 * 0x7fc00000 would pass for a NaN too, so a word that is a usual float is taken for one. */
static Rank
rank_guess (Lister *self, const LwGpuStore *store)
{
  guint size = lw_number_type_get_size (store->element);
  guint named = get_function (self, store->function)->types;
  gboolean is_named = (named & 1U << store->element) != 0;
  gboolean is_natural = store->size == 2 ? size == 2 : size >= 4;
  guint64 word = lw_number_load (LW_NUMBER_U32, store->bytes + store->element_offset / 4 * 4);

  /* Two halves that are both the GPU's NaN, as from a library's kernel with a bare name. */
  if (named == 0 && store->element == LW_NUMBER_F16 && word == 0x7fff7fff)
    return RANK_LIKELY;
  if (named != 0 ? !is_named : !is_natural)
    return RANK_NONE;
  if (size == 2 && store->size > 2 && (named & 1U << LW_NUMBER_F32) != 0 &&
      lw_is_usual_special (LW_NUMBER_F32, word, TRUE))
    return RANK_NONE;
  if (lw_is_usual_special (store->element, lw_gpu_store_get_bits (store), is_named))
    return RANK_LIKELY;

  /* One in 32 of all numbers has the bits of a half that is a NaN. */
  return is_natural || named == 1U << store->element ? RANK_DOUBTFUL : RANK_NONE;
}

static Rank
rank_nan (Lister *self, LwGpuStore *store, gboolean wants_infinities)
{
  LwStoreType type;

  if (store->element == LW_NUMBER_NONE)
    return RANK_NONE;

  /* The sign and the exponent are in the last byte. */
  choose_half (store, wants_infinities);
  type = lw_store_sites_find_type (
      self->sites, store, store->element_offset + lw_number_type_get_size (store->element) - 1);
  store->is_guess = type.type == LW_NUMBER_NONE || type.is_guess;
  if (type.is_integer || !lw_gpu_store_is_special (store, store->bytes, wants_infinities))
    return RANK_NONE;
  if (type.type == LW_NUMBER_NONE)
    return rank_guess (self, store);
  return type.type == store->element ? RANK_LIKELY : RANK_NONE;
}

static LwNumberType
get_integer_type (guint64 size)
{
  return size >= 8   ? LW_NUMBER_I64
         : size >= 4 ? LW_NUMBER_I32
         : size >= 2 ? LW_NUMBER_I16
                     : LW_NUMBER_I8;
}

/* The value that is shown is the first one of the store that lies in the range. */
static void
choose_element (Lister *self, LwGpuStore *store, const LwCheck *check, guint64 range_start)
{
  guint offset = (guint) MIN (range_start - MIN (range_start, store->address), store->size - 1);
  LwStoreType type = lw_store_sites_find_type (self->sites, store, offset);

  store->element = check->element;
  if (store->element == LW_NUMBER_NONE || lw_number_type_get_size (store->element) > store->size)
    {
      store->element = type.type;
      store->is_guess = type.is_guess;
    }
  if (store->element == LW_NUMBER_NONE || lw_number_type_get_size (store->element) > store->size)
    {
      store->element = get_integer_type (MIN (store->size, MAX (check->range.length, 4)));
      store->shows_bits = !type.is_integer;
    }
  store->element_offset = offset - offset % lw_number_type_get_size (store->element);
}

/* FALSE if it has been listed, as another type or for another word. */
static gboolean
is_new (Lister *self, const LwGpuStore *store)
{
  return g_hash_table_add (
      self->seen,
      g_strdup_printf ("%u %u %u %u %u %u %u %u %" G_GUINT64_FORMAT, store->launch.number,
                       store->block.x, store->block.y, store->block.z, store->thread.x,
                       store->thread.y, store->thread.z, (guint) store->offset, store->address));
}

static void
add_store (Lister *self, LwGpuStore *store, Rank rank)
{
  int line;
  const char *file = lw_store_sites_find_line (self->sites, store, &line);
  g_autoptr (LwFinding) candidate = lw_finding_new (
      LW_FINDING_STORE, get_function (self, store->launch.kernel)->name, file, line);
  g_autofree char *key = lw_finding_dup_key (candidate);
  LwFinding *finding = g_hash_table_lookup (self->groups, key);

  if (finding == NULL)
    {
      finding = g_steal_pointer (&candidate);
      finding->is_warning = rank == RANK_DOUBTFUL;
      g_ptr_array_add (self->findings, finding);
      g_hash_table_insert (self->groups, g_steal_pointer (&key), finding);
    }
  if (finding->is_warning == (rank == RANK_DOUBTFUL))
    g_ptr_array_add (finding->stores, g_object_ref (store));
}

static int
compare_stores (gconstpointer a, gconstpointer b)
{
  return lw_gpu_store_compare (*(LwGpuStore *const *) a, *(LwGpuStore *const *) b);
}

static char *
describe_store (LwFinding *finding, const LwGpuStore *store, const LwCheck *check)
{
  g_autofree char *kernel = lw_kernel_shorten_name (finding->function);
  g_autofree char *value = lw_gpu_store_dup_value (store, NULL);
  const char *type = lw_gpu_store_get_type_name (store);

  if (!store->has_value)
    return g_strdup_printf (_ ("%s changes it with an atomic"), kernel);
  if (check->kind == LW_CHECK_WRITERS && !store->is_guess)
    return g_strdup_printf (finding->count > 1 ? _ ("%s stores %s, the first time")
                                               : _ ("%s stores %s"),
                            kernel, value);
  if (finding->is_warning)
    {
      g_autofree char *integer =
          lw_number_to_string (get_integer_type (lw_number_type_get_size (store->element)),
                               lw_gpu_store_get_bits (store));

      return g_strdup_printf (_ ("%s stores the integer %s, or %s if it is a %s (a guess)"), kernel,
                              integer, value, type);
    }
  return g_strdup_printf (store->is_guess ? _ ("%s stores %s, if it is a %s (a guess)")
                                          : _ ("%s stores %s, as a %s"),
                          kernel, value, type);
}

static void
finish (LwFinding *finding, const LwCheck *check)
{
  g_ptr_array_sort (finding->stores, compare_stores);
  finding->count = finding->stores->len;
  finding->launch = LW_GPU_STORE (*finding->stores->pdata)->launch.number;
  finding->text = describe_store (finding, *finding->stores->pdata, check);
}

static void
add_transfers (Lister *self, const GArray *transfers)
{
  LwFinding *findings[2] = { 0 };

  for (guint i = 0; i < transfers->len; i++)
    {
      const LwTransfer *transfer = &g_array_index (transfers, LwTransfer, i);
      LwFinding **finding = &findings[transfer->is_fill];

      if (*finding == NULL)
        {
          *finding = lw_finding_new (LW_FINDING_TRANSFER,
                                     transfer->is_fill ? "cudaMemset" : "cudaMemcpy", NULL, 0);
          (*finding)->launch = transfer->n_launches;
          (*finding)->text = g_strdup_printf (
              transfer->is_fill ? _ ("The host sets it, first before launch %u")
                                : _ ("The host copies to it, first before launch %u"),
              transfer->n_launches + 1);
          g_ptr_array_add (self->findings, *finding);
        }
      (*finding)->count++;
    }
}

GPtrArray *
lw_store_log_list_findings (LwStoreLog *log, LwStoreSites *sites, const LwCheck *check)
{
  g_autoptr (GHashTable) groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) functions = g_hash_table_new_full (NULL, NULL, NULL, function_free);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) doubtful = g_ptr_array_new ();
  Lister self = { sites, g_ptr_array_new_with_free_func (g_object_unref), groups, functions, seen };

  for (guint i = 0; i < log->stores->len; i++)
    {
      LwGpuStore *store = log->stores->pdata[i];
      Rank rank = RANK_LIKELY;

      if (check->kind == LW_CHECK_WRITERS)
        choose_element (&self, store, check, log->range_start);
      else
        rank = rank_nan (&self, store, check->wants_infinities);

      if (rank == RANK_DOUBTFUL)
        g_ptr_array_add (doubtful, store);
      else if (rank == RANK_LIKELY && (check->kind == LW_CHECK_WRITERS || is_new (&self, store)))
        add_store (&self, store, rank);
    }

  /* These count only where there is nothing better. */
  for (guint i = 0; i < doubtful->len; i++)
    if (is_new (&self, doubtful->pdata[i]))
      add_store (&self, doubtful->pdata[i], RANK_DOUBTFUL);

  for (guint i = 0; i < self.findings->len; i++)
    finish (self.findings->pdata[i], check);
  add_transfers (&self, log->transfers);
  return self.findings;
}
