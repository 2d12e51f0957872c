/* Finds the address of a Memory dock, and reads the bytes there. */

#include <glib/gi18n.h>

#include "core/memory-view/lw-memory-model-private.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-value.h"

#define DEFAULT_ROWS 16
#define DEFAULT_ROW_SIZE 32

/* The stack is at the other end of local memory, and nothing is this low. */
#define LOW_LOCAL_SIZE 0x400

enum
{
  PROP_EXPRESSION = 1,
  PROP_COLUMNS,
  PROP_TEXT,
  PROP_AUTOMATIC,
  N_PROPS
};
static GParamSpec *properties[N_PROPS];

G_DEFINE_FINAL_TYPE (LwMemoryModel, lw_memory_model, LW_TYPE_MODEL)

static void
lw_memory_model_invalidate (LwModel *model, gboolean is_over)
{
  LwMemoryModel *self = LW_MEMORY_MODEL (model);

  self->is_stale = TRUE;
  if (is_over)
    {
      /* An address means nothing in the next run, so even a pinned one is found again. */
      self->is_asked = TRUE;
      lw_byte_history_clear (self->history);
    }
}

void
lw_memory_model_reevaluate (LwMemoryModel *self)
{
  self->is_asked = TRUE;
  lw_model_queue_refresh (self);
}

void
lw_memory_model_set_expression (LwMemoryModel *self, const char *expression, const LwFocus *thread)
{
  lw_memory_source_set (&self->source, lw_model_get_inferior (self), expression, thread);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_EXPRESSION]);
  lw_memory_model_reevaluate (self);
}

const char *
lw_memory_model_get_expression (LwMemoryModel *self)
{
  return self->source.expression != NULL ? self->source.expression : "";
}

void
lw_memory_model_choose_format (LwMemoryModel *self, const LwCellFormat *format)
{
  self->chosen_format = format;
  lw_memory_model_update_rows (self);
}

/* As a drop does, it goes back to the format of the elements. */
static void
lw_memory_model_take_expression (LwModel *model, const char *expression, const LwFocus *focus)
{
  lw_memory_model_choose_format (LW_MEMORY_MODEL (model), NULL);
  lw_memory_model_set_expression (LW_MEMORY_MODEL (model), expression, focus);
}

const LwMemoryAnchor *
lw_memory_model_get_anchor (LwMemoryModel *self)
{
  return self->is_shown ? &self->anchor : NULL;
}

static void
find_data_start (const LwScope *scope, LwMemoryAnchor *anchor)
{
  const LwKernel *kernel = scope->view->kernel;
  LwAddress start = { anchor->address.space, 0 };

  if (start.space == LW_SPACE_LOCAL)
    start.offset = LOW_LOCAL_SIZE;
  else if (start.space == LW_SPACE_SHARED && kernel != NULL)
    start.offset = kernel->generation->reserved_shared_size;

  anchor->has_data_start = scope->context.focus.on_device && anchor->address.offset < start.offset;
  if (!anchor->has_data_start)
    return;

  if (start.space == LW_SPACE_LOCAL)
    {
      g_autoptr (LwValue) stack_pointer = lw_evaluate (scope, "$R1");

      start.offset = stack_pointer->error == NULL ? stack_pointer->bits & G_MAXUINT32 : 0;
    }
  anchor->data_start = lw_memory_is_readable (scope, start, 1) ? start.offset : 0;
}

static gboolean
find_anchor (LwMemoryModel *self,
             const LwScope *scope,
             LwMemoryAnchor *anchor,
             LwNumberType *element,
             GError **error)
{
  g_autofree char *expression = g_strdup (self->source.expression);
  gboolean is_asked = self->is_asked;
  LwPlace place;

  if (expression == NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Type an address or a pointer above, or drag a variable here."));

  if (is_asked || self->is_automatic)
    {
      if (!lw_memory_find_place (scope, expression, &place, error))
        return FALSE;
      if (is_asked || place.address.space != anchor->address.space ||
          place.address.offset != anchor->address.offset)
        anchor->serial++;
      anchor->address = place.address;
      *element = place.element;
    }

  anchor->thread = scope->context.focus;
  anchor->is_other_lane = !lw_focus_equal (&anchor->thread, &scope->view->context.focus);
  find_data_start (scope, anchor);
  anchor->allocation = (LwAllocationPlace){ 0 };
  lw_allocation_find (scope, anchor->address, &anchor->allocation);
  return TRUE;
}

static void
adopt (LwMemoryModel *self, const LwMemoryAnchor *anchor, guint stop_id)
{
  if (anchor->address.space != self->anchor.address.space ||
      !lw_memory_is_same (anchor->address.space, &anchor->thread, &self->anchor.thread))
    lw_byte_history_clear (self->history);
  if (stop_id != self->stop_id)
    lw_byte_history_next_stop (self->history);
  lw_byte_history_expire (self->history);

  self->anchor = *anchor;
  self->stop_id = stop_id;
  self->is_asked = FALSE;
  self->is_stale = FALSE;
}

static void
lw_memory_model_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwMemoryModel *self = LW_MEMORY_MODEL (model);
  g_auto (LwScope) scope = { 0 };
  g_autoptr (GError) error = NULL;
  LwMemoryAnchor anchor = self->anchor;
  LwNumberType element = self->element_format != NULL ? self->element_format->type : LW_NUMBER_NONE;
  gboolean is_new = self->is_asked || self->is_stale;
  g_autofree guint8 *bytes = NULL;
  g_autofree char *notice = NULL;
  gboolean has_moved;
  LwAddress start;
  guint length;

  lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
  lw_memory_source_enter (&self->source, &scope);
  if (is_new && !find_anchor (self, &scope, &anchor, &element, &error))
    {
      if (!lw_job_is_cancelled (job))
        {
          self->is_shown = FALSE;
          lw_model_set_notice (self, error->message);
        }
      return;
    }

  start = anchor.address;
  has_moved = anchor.serial != self->anchor.serial;
  if (!has_moved)
    start.offset = lw_memory_model_get_top (self);
  length = lw_memory_model_get_page_size (
      self, lw_memory_model_pick_format (self, lw_cell_format_for_type (element)));
  bytes = g_malloc_n (2, length);
  lw_memory_read (&scope, start, length, bytes, bytes + length);
  if (lw_job_is_cancelled (job))
    return;

  if (is_new)
    adopt (self, &anchor, view->stop_id);
  self->element_format = lw_cell_format_for_type (element);
  self->hexadecimal = scope.hexadecimal;
  if (has_moved)
    lw_memory_model_lay_out (self, start.offset);
  else
    lw_memory_model_reflow (self);
  self->is_shown = TRUE;
  lw_byte_history_store (self->history, start.offset, length, bytes, bytes + length);

  if (!anchor.has_data_start &&
      lw_byte_history_get (self->history, anchor.address.offset, 1, NULL) == LW_BYTES_UNREADABLE)
    notice = lw_memory_explain_unreadable (&scope, anchor.address);
  lw_model_set_notice (self, notice);
}

static void
lw_memory_model_forget (LwModel *model)
{
  LW_MEMORY_MODEL (model)->is_shown = FALSE;
}

static void
lw_memory_model_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  LwMemoryModel *self = LW_MEMORY_MODEL (object);

  if (id == PROP_EXPRESSION)
    g_value_set_string (value, lw_memory_model_get_expression (self));
  else if (id == PROP_COLUMNS)
    g_value_set_uint (value, self->chosen_columns);
  else
    g_value_set_boolean (value, id == PROP_TEXT ? self->shows_text : self->is_automatic);
}

static void
lw_memory_model_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  LwMemoryModel *self = LW_MEMORY_MODEL (object);

  if (id == PROP_COLUMNS)
    self->chosen_columns = g_value_get_uint (value);
  else if (id == PROP_TEXT)
    self->shows_text = g_value_get_boolean (value);
  else
    {
      self->is_automatic = g_value_get_boolean (value);
      self->is_stale = TRUE;
      lw_model_queue_refresh (self);
      return;
    }
  lw_memory_model_update_rows (self);
}

static void
lw_memory_model_finalize (GObject *object)
{
  lw_memory_source_clear (&LW_MEMORY_MODEL (object)->source);
  lw_byte_history_free (LW_MEMORY_MODEL (object)->history);

  G_OBJECT_CLASS (lw_memory_model_parent_class)->finalize (object);
}

static void
lw_memory_model_class_init (LwMemoryModelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  LwModelClass *model_class = LW_MODEL_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = lw_memory_model_get_property;
  object_class->set_property = lw_memory_model_set_property;
  object_class->finalize = lw_memory_model_finalize;
  model_class->refresh = lw_memory_model_refresh;
  model_class->forget = lw_memory_model_forget;
  model_class->invalidate = lw_memory_model_invalidate;
  model_class->take_expression = lw_memory_model_take_expression;
  model_class->describe = lw_memory_model_describe;
  model_class->save = lw_memory_model_save;
  model_class->load = lw_memory_model_load;

  properties[PROP_EXPRESSION] =
      g_param_spec_string ("expression", NULL, NULL, "", G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  properties[PROP_COLUMNS] =
      g_param_spec_uint ("columns", NULL, NULL, 0, LW_MEMORY_MAX_COLUMNS, 0, flags);
  properties[PROP_TEXT] = g_param_spec_boolean ("text", NULL, NULL, FALSE, flags);
  properties[PROP_AUTOMATIC] = g_param_spec_boolean ("automatic", NULL, NULL, TRUE, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
lw_memory_model_init (LwMemoryModel *self)
{
  self->is_automatic = TRUE;
  self->is_asked = TRUE;
  self->history = lw_byte_history_new ();
  self->rows.n_shown = DEFAULT_ROWS;
  self->fitting_size = DEFAULT_ROW_SIZE;
  lw_memory_model_lay_out (self, 0);
}
