#include "core/low-level/lw-registers.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-number.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-registers.h"

/* All registers of one thread at one stop. */
typedef struct
{
  guint stop_id;
  LwFocus focus;
  GHashTable *values; /* by name; NULL if there was no such reading */
} Reading;

struct _LwRegisters
{
  LwModel parent_instance;

  GListStore *store;
  LwRegisterGroup group;
  LwBackend *run; /* weak: the one that the readings are from */
  Reading earlier;
  Reading latest;
};

G_DEFINE_FINAL_TYPE (LwRegister, lw_register, LW_TYPE_ROW)
G_DEFINE_FINAL_TYPE (LwRegisters, lw_registers, LW_TYPE_MODEL)

static void
clear_texts (LwRegister *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->value, g_free);
  g_clear_pointer (&self->as_integer, g_free);
  g_clear_pointer (&self->as_float, g_free);
}

static void
lw_register_finalize (GObject *object)
{
  clear_texts (LW_REGISTER (object));

  G_OBJECT_CLASS (lw_register_parent_class)->finalize (object);
}

static void
lw_register_class_init (LwRegisterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_register_finalize;
}

static void
lw_register_init (LwRegister *self)
{
}

GListModel *
lw_registers_get_rows (LwRegisters *self)
{
  return G_LIST_MODEL (self->store);
}

LwRegisterGroup
lw_registers_get_group (LwRegisters *self)
{
  return self->group;
}

void
lw_registers_set_group (LwRegisters *self, LwRegisterGroup group)
{
  if (self->group == group)
    return;
  self->group = group;
  lw_model_queue_refresh (self);
}

static guint
count_bits (const char *hex)
{
  return hex != NULL ? 4 * (guint) (strlen (hex) - strlen ("0x")) : 0;
}

static LwRegisterGroup
classify (const LwRegisterValue *value)
{
  if (*value->name == 'U')
    return LW_REGISTERS_UNIFORM;
  if (*value->name == 'P')
    return LW_REGISTERS_PREDICATE;
  return count_bits (value->hex) > 64 ? LW_REGISTERS_VECTOR : LW_REGISTERS_GENERAL;
}

static void
fill_row (LwRegister *row, const LwRegisterValue *value, gboolean on_device)
{
  guint size = count_bits (value->hex);
  guint64 bits = size > 0 && size <= 64 ? g_ascii_strtoull (value->hex, NULL, 16) : 0;

  clear_texts (row);
  row->name = g_strdup (value->name);
  row->group = classify (value);

  if (value->hex == NULL)
    row->value = g_strdup ("??");
  else if (on_device && strchr (value->name, 'P') != NULL)
    row->value = g_strdup (bits != 0 ? "1" : "0");
  else
    {
      row->value = g_strdup (value->hex);
      if (size == 32 || (size == 64 && !on_device))
        row->as_integer = lw_number_to_string (size == 32 ? LW_NUMBER_I32 : LW_NUMBER_I64, bits);
      if (size == 32 && on_device)
        row->as_float = lw_number_to_string (LW_NUMBER_F32, bits);
    }
}

static void
remember (LwRegisters *self, LwBackend *run, const LwView *view, const GArray *values)
{
  if (g_set_weak_pointer (&self->run, run))
    {
      g_clear_pointer (&self->earlier.values, g_hash_table_unref);
      g_clear_pointer (&self->latest.values, g_hash_table_unref);
    }
  if (self->latest.stop_id != view->stop_id)
    {
      g_clear_pointer (&self->earlier.values, g_hash_table_unref);
      self->earlier = self->latest;
    }
  else
    g_clear_pointer (&self->latest.values, g_hash_table_unref);

  self->latest = (Reading){ view->stop_id, view->context.focus,
                            g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };
  for (guint i = 0; i < values->len; i++)
    {
      const LwRegisterValue *value = &g_array_index (values, LwRegisterValue, i);

      g_hash_table_insert (self->latest.values, g_strdup (value->name), g_strdup (value->hex));
    }
}

static gboolean
has_changed (LwRegisters *self, const LwRegisterValue *value)
{
  const char *before =
      self->earlier.values != NULL && lw_focus_equal (&self->earlier.focus, &self->latest.focus)
          ? g_hash_table_lookup (self->earlier.values, value->name)
          : NULL;

  return before != NULL && value->hex != NULL && !g_str_equal (before, value->hex);
}

static void
show_values (LwRegisters *self, const LwView *view, const GArray *values)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < values->len; i++)
    {
      const LwRegisterValue *value = &g_array_index (values, LwRegisterValue, i);
      LwRegister *row;

      if (self->group != LW_REGISTERS_ALL && self->group != classify (value))
        continue;
      row = g_list_model_get_item (G_LIST_MODEL (self->store), rows->len);
      if (row == NULL)
        row = g_object_new (LW_TYPE_REGISTER, NULL);
      fill_row (row, value, view->context.focus.on_device);
      row->changed = has_changed (self, value);
      lw_row_changed (row);
      g_ptr_array_add (rows, row);
    }
  lw_row_store_assign (self->store, rows);

  if (rows->len == 0)
    lw_model_set_notice (self, _ ("This thread has no such registers. Choose another group."));
  else if (view->context.frame > 0)
    lw_model_set_notice (self, _ ("These are the registers of the innermost frame."));
  else
    lw_model_set_notice (self, NULL);
}

static void
lw_registers_forget (LwModel *model)
{
  g_list_store_remove_all (LW_REGISTERS (model)->store);
}

static void
lw_registers_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwRegisters *self = LW_REGISTERS (model);
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) values = lw_gdb_read_registers (job, &view->context.focus, &error);

  if (lw_job_is_cancelled (job))
    return;
  if (values == NULL)
    {
      lw_registers_forget (model);
      lw_model_set_notice (self, error->message);
      return;
    }

  remember (self, lw_job_get_backend (job), view, values);
  show_values (self, view, values);
}

/* In the order of LwRegisterGroup. */
static const char *const group_ids[] = { "all", "general", "predicate", "uniform", "vector" };

static void
lw_registers_describe (LwModel *model, JsonBuilder *builder)
{
  GListModel *rows = lw_registers_get_rows (LW_REGISTERS (model));

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < g_list_model_get_n_items (rows); i++)
    {
      g_autoptr (LwRegister) row = g_list_model_get_item (rows, i);

      json_builder_begin_object (builder);
      lw_json_add_string (builder, "name", row->name);
      lw_json_add_string (builder, "group", group_ids[row->group]);
      lw_json_add_string (builder, "value", row->value);
      lw_json_add_string (builder, "integer", row->as_integer);
      lw_json_add_string (builder, "float", row->as_float);
      lw_json_add_boolean (builder, "changed", row->changed);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_registers_save (LwModel *model, JsonObject *state)
{
  json_object_set_string_member (state, "group", group_ids[LW_REGISTERS (model)->group]);
}

static void
lw_registers_load (LwModel *model, JsonObject *state)
{
  const char *wanted = lw_member_get_string (state, "group");
  guint group = G_N_ELEMENTS (group_ids) - 1;

  while (group > LW_REGISTERS_ALL && g_strcmp0 (wanted, group_ids[group]) != 0)
    group--;
  lw_registers_set_group (LW_REGISTERS (model), group);
}

static void
lw_registers_finalize (GObject *object)
{
  LwRegisters *self = LW_REGISTERS (object);

  g_object_unref (self->store);
  g_clear_weak_pointer (&self->run);
  g_clear_pointer (&self->earlier.values, g_hash_table_unref);
  g_clear_pointer (&self->latest.values, g_hash_table_unref);

  G_OBJECT_CLASS (lw_registers_parent_class)->finalize (object);
}

static void
lw_registers_class_init (LwRegistersClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_registers_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_registers_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_registers_forget;
  LW_MODEL_CLASS (klass)->describe = lw_registers_describe;
  LW_MODEL_CLASS (klass)->save = lw_registers_save;
  LW_MODEL_CLASS (klass)->load = lw_registers_load;
}

static void
lw_registers_init (LwRegisters *self)
{
  self->store = g_list_store_new (LW_TYPE_REGISTER);
}
