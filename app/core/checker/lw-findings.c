#include "core/checker/lw-findings.h"

#include <glib/gi18n.h>

struct _LwFindings
{
  LwModel parent_instance;

  GSignalGroup *checker_signals;
  GListStore *rows;
  LwFinding *selected;
  LwGpuStore *store;
};

G_DEFINE_FINAL_TYPE (LwFindings, lw_findings, LW_TYPE_MODEL)

static LwChecker *
get_checker (LwFindings *self)
{
  return lw_inferior_get_checker (lw_model_get_inferior (self));
}

GListModel *
lw_findings_get_rows (LwFindings *self)
{
  return G_LIST_MODEL (self->rows);
}

LwFinding *
lw_findings_get_selected (LwFindings *self)
{
  return self->selected;
}

LwGpuStore *
lw_findings_get_store (LwFindings *self)
{
  return self->store;
}

static void
set_selection (LwFindings *self, LwFinding *finding, LwGpuStore *store)
{
  if (store == NULL && finding != NULL && finding->stores->len > 0)
    store = *finding->stores->pdata;
  g_set_object (&self->selected, finding);
  g_set_object (&self->store, store);
}

void
lw_findings_select (LwFindings *self, LwFinding *finding, LwGpuStore *store)
{
  if (finding == self->selected && (store == NULL || store == self->store))
    return;
  set_selection (self, finding, store);
  lw_model_changed (self);
}

/* A copy by the host cannot be debugged, so a kernel's store is preferred. */
static LwFinding *
choose_first (const GPtrArray *rows)
{
  for (guint i = 0; i < rows->len; i++)
    if (LW_FINDING (rows->pdata[i])->kind != LW_FINDING_TRANSFER)
      return rows->pdata[i];
  return rows->len > 0 ? rows->pdata[0] : NULL;
}

/* A checker's list is only ever replaced whole. */
static void
update (LwFindings *self)
{
  GListModel *findings = lw_checker_get_findings (get_checker (self));
  g_autoptr (LwFinding) first = g_list_model_get_item (findings, 0);
  g_autoptr (LwFinding) shown = g_list_model_get_item (G_LIST_MODEL (self->rows), 0);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);

  if (first != shown)
    {
      for (guint i = 0; i < g_list_model_get_n_items (findings); i++)
        g_ptr_array_add (rows, g_list_model_get_item (findings, i));
      g_list_store_splice (self->rows, 0, g_list_model_get_n_items (G_LIST_MODEL (self->rows)),
                           rows->pdata, rows->len);
      set_selection (self, choose_first (rows), NULL);
    }
  lw_model_changed (self);
}

static void
lw_findings_invalidate (LwModel *model, gboolean is_over)
{
  if (is_over)
    g_signal_group_set_target (LW_FINDINGS (model)->checker_signals,
                               get_checker (LW_FINDINGS (model)));
}

static const char *
lw_findings_get_notice (LwModel *model)
{
  const char *summary = lw_checker_get_summary (get_checker (LW_FINDINGS (model)));

  return summary != NULL
             ? summary
             : _ ("CUDA > Start with Memory Checker runs the program with every GPU "
                  "memory access checked, and lists the invalid ones here. The other checks, and "
                  "Find First NaN, are in the same menu.");
}

char *
lw_bad_access_dup_address (const LwBadAccess *bad_access)
{
  return bad_access->has_address
             ? g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", bad_access->address)
             : NULL;
}

static void
describe_bad_access (const LwBadAccess *bad_access, JsonBuilder *builder)
{
  g_autofree char *block = lw_dim3_to_string (bad_access->block);
  g_autofree char *thread = lw_dim3_to_string (bad_access->thread);
  g_autofree char *address = lw_bad_access_dup_address (bad_access);

  json_builder_begin_object (builder);
  lw_json_add_string (builder, "block", block);
  lw_json_add_string (builder, "thread", thread);
  lw_json_add_string (builder, "address", address);
  json_builder_end_object (builder);
}

static void
add_place (JsonBuilder *builder, const char *file, int line)
{
  g_autofree char *name = file != NULL ? g_filename_display_basename (file) : NULL;

  lw_json_add_string (builder, "file", name);
  lw_json_add_int (builder, "line", line);
}

static void
add_store (JsonBuilder *builder, const LwGpuStore *store)
{
  g_autofree char *block = lw_dim3_to_string (store->block);
  g_autofree char *thread = lw_dim3_to_string (store->thread);
  g_autofree char *address = lw_gpu_store_dup_address (store);
  g_autofree char *value = store->has_value ? lw_gpu_store_dup_value (store, NULL) : NULL;

  lw_json_add_int (builder, "launch", store->launch.number);
  lw_json_add_string (builder, "block", block);
  lw_json_add_string (builder, "thread", thread);
  lw_json_add_string (builder, "address", address);
  lw_json_add_string (builder, "value", value);
  lw_json_add_string (builder, "type",
                      store->has_value ? lw_gpu_store_get_type_name (store) : NULL);
  lw_json_add_boolean (builder, "guess", store->is_guess);
}

static void
describe_parts (LwFinding *finding, JsonBuilder *builder)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "faulting"));
  for (guint i = 0; i < finding->bad_accesses->len; i++)
    describe_bad_access (&g_array_index (finding->bad_accesses, LwBadAccess, i), builder);
  json_builder_end_array (builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "places"));
  for (guint i = 0; i < finding->places->len; i++)
    {
      const LwFindingPlace *place = finding->places->pdata[i];

      lw_json_add_string (json_builder_begin_object (builder), "role",
                          lw_place_role_get_name (place->role));
      add_place (builder, place->file, place->line);
      lw_json_add_string (builder, "function", place->function);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "stores"));
  for (guint i = 0; i < finding->stores->len; i++)
    {
      add_store (json_builder_begin_object (builder), finding->stores->pdata[i]);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
describe_finding (LwFinding *finding, gboolean is_selected, JsonBuilder *builder)
{
  static const char *const kinds[] = {
    [LW_FINDING_THREAD] = "thread", [LW_FINDING_RACE] = "race",
    [LW_FINDING_CALL] = "call",     [LW_FINDING_LEAK] = "leak",
    [LW_FINDING_STORE] = "store",   [LW_FINDING_TRANSFER] = "transfer",
  };

  json_builder_begin_object (builder);
  lw_json_add_string (builder, "kind", kinds[finding->kind]);
  lw_json_add_boolean (builder, "warning", finding->is_warning);
  add_place (builder, finding->file, finding->line);
  lw_json_add_string (builder, "function", finding->function);
  lw_json_add_string (builder, "text", finding->text);
  lw_json_add_int (builder, "count", finding->count);
  lw_json_add_boolean (builder, "selected", is_selected);
  describe_parts (finding, builder);
  json_builder_end_object (builder);
}

void
lw_findings_describe_selected (LwFindings *self, JsonBuilder *builder)
{
  LwFinding *finding = self->selected;
  gboolean is_on_device =
      finding != NULL && (finding->kind == LW_FINDING_STORE || finding->kind <= LW_FINDING_RACE);
  const LwBadAccess *first = finding != NULL && finding->bad_accesses->len > 0
                                 ? &g_array_index (finding->bad_accesses, LwBadAccess, 0)
                                 : NULL;
  g_autofree char *block = first != NULL ? lw_dim3_to_string (first->block) : NULL;
  g_autofree char *thread = first != NULL ? lw_dim3_to_string (first->thread) : NULL;

  lw_json_add_string (builder, "kernel", is_on_device ? finding->function : NULL);
  add_place (builder, finding != NULL ? finding->file : NULL, finding != NULL ? finding->line : 0);
  lw_json_add_string (builder, "text", finding != NULL ? finding->text : NULL);
  if (self->store != NULL)
    add_store (builder, self->store);
  else
    {
      lw_json_add_string (builder, "launch", NULL);
      lw_json_add_string (builder, "block", block);
      lw_json_add_string (builder, "thread", thread);
    }
}

static void
lw_findings_describe (LwModel *model, JsonBuilder *builder)
{
  LwFindings *self = LW_FINDINGS (model);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->rows)); i++)
    {
      g_autoptr (LwFinding) finding = g_list_model_get_item (G_LIST_MODEL (self->rows), i);

      describe_finding (finding, finding == self->selected, builder);
    }
  json_builder_end_array (builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "offers"));
  for (LwCheckKind kind = 0; kind < LW_N_SANITIZER_CHECKS; kind++)
    if (lw_checker_offers (get_checker (self), kind))
      json_builder_add_string_value (builder, lw_check_kind_get_name (kind));
  json_builder_end_array (builder);
}

static void
lw_findings_constructed (GObject *object)
{
  G_OBJECT_CLASS (lw_findings_parent_class)->constructed (object);

  lw_findings_invalidate (LW_MODEL (object), TRUE);
}

static void
lw_findings_finalize (GObject *object)
{
  LwFindings *self = LW_FINDINGS (object);

  g_object_unref (self->checker_signals);
  g_object_unref (self->rows);
  g_clear_object (&self->selected);
  g_clear_object (&self->store);

  G_OBJECT_CLASS (lw_findings_parent_class)->finalize (object);
}

static void
lw_findings_class_init (LwFindingsClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_findings_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_findings_finalize;
  LW_MODEL_CLASS (klass)->invalidate = lw_findings_invalidate;
  LW_MODEL_CLASS (klass)->get_notice = lw_findings_get_notice;
  LW_MODEL_CLASS (klass)->describe = lw_findings_describe;
}

static void
lw_findings_init (LwFindings *self)
{
  self->rows = g_list_store_new (LW_TYPE_FINDING);
  self->checker_signals = g_signal_group_new (LW_TYPE_CHECKER);
  g_signal_group_connect_swapped (self->checker_signals, "changed", G_CALLBACK (update), self);
  g_signal_connect_swapped (self->checker_signals, "bind", G_CALLBACK (update), self);
}
