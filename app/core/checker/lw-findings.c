#include "core/checker/lw-findings.h"

#include <glib/gi18n.h>

#include "core/checker/lw-checker.h"

struct _LwFindings
{
  LwModel parent_instance;

  GSignalGroup *checker_signals;
  GListStore *rows;
  LwFinding *selected;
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

void
lw_findings_select (LwFindings *self, LwFinding *finding)
{
  if (g_set_object (&self->selected, finding))
    lw_model_changed (self);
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
      g_set_object (&self->selected, first);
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

  return summary != NULL ? summary
                         : _ ("CUDA > Start with Memory Checker runs the program with every GPU "
                              "memory access checked, and lists the invalid ones here.");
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
describe_finding (LwFinding *finding, gboolean is_selected, JsonBuilder *builder)
{
  g_autofree char *name =
      finding->file != NULL ? g_filename_display_basename (finding->file) : NULL;

  json_builder_begin_object (builder);
  lw_json_add_string (builder, "file", name);
  lw_json_add_int (builder, "line", finding->line);
  lw_json_add_string (builder, "function", finding->function);
  lw_json_add_string (builder, "text", finding->text);
  lw_json_add_int (builder, "count", finding->count);
  lw_json_add_boolean (builder, "selected", is_selected);
  json_builder_begin_array (json_builder_set_member_name (builder, "faulting"));
  for (guint i = 0; i < finding->bad_accesses->len; i++)
    describe_bad_access (&g_array_index (finding->bad_accesses, LwBadAccess, i), builder);
  json_builder_end_object (json_builder_end_array (builder));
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
