#include "core/memory-view/lw-memory-model.h"

#include <glib/gi18n.h>

#include "core/memory-view/lw-memory-source.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-value.h"

/* The stack is at the other end of local memory, and nothing is this low. */
#define LOW_LOCAL_SIZE 0x400

struct _LwMemoryModel
{
  LwModel parent_instance;

  LwMemorySource source;
  gboolean is_automatic;
  const LwCellFormat *chosen_format;
  const LwCellFormat *element_format;

  LwMemoryAnchor anchor; /* kept while the program runs, for the sake of the scroll position */
  gboolean is_shown;
  gboolean is_asked; /* the user wants the expression evaluated, pinned or not */
  gboolean is_stale; /* the program or the focus has moved */
  guint stop_id;

  guint64 offset;
  guint length;
  LwByteHistory *history;
};

G_DEFINE_FINAL_TYPE (LwMemoryModel, lw_memory_model, LW_TYPE_MODEL)

static void
lw_memory_model_invalidate (LwModel *model, gboolean is_over)
{
  LwMemoryModel *self = LW_MEMORY_MODEL (model);

  self->is_stale = TRUE;
  if (is_over)
    {
      /* An address means nothing in the next run, so even a pinned one is found anew. */
      self->is_asked = TRUE;
      lw_byte_history_clear (self->history);
    }
}

LwMemoryModel *
lw_memory_model_new (LwInferior *inferior)
{
  return g_object_new (LW_TYPE_MEMORY_MODEL, "inferior", inferior, NULL);
}

void
lw_memory_model_reevaluate (LwMemoryModel *self)
{
  self->is_asked = TRUE;
  lw_model_queue_refresh (self);
}

/* @thread is NULL for the focus. */
void
lw_memory_model_set_expression (LwMemoryModel *self, const char *expression, const LwFocus *thread)
{
  lw_memory_source_set (&self->source, lw_model_get_inferior (self), expression, thread);
  lw_memory_model_reevaluate (self);
}

const char *
lw_memory_model_get_expression (LwMemoryModel *self)
{
  return self->source.expression != NULL ? self->source.expression : "";
}

/* Without it the address is pinned, and so is its space. */
void
lw_memory_model_set_automatic (LwMemoryModel *self, gboolean is_automatic)
{
  self->is_automatic = is_automatic;
  self->is_stale = TRUE;
  lw_model_queue_refresh (self);
}

gboolean
lw_memory_model_is_automatic (LwMemoryModel *self)
{
  return self->is_automatic;
}

/* NULL goes back to the format of what the expression points at. */
void
lw_memory_model_choose_format (LwMemoryModel *self, const LwCellFormat *format)
{
  self->chosen_format = format;
}

const LwCellFormat *
lw_memory_model_get_chosen_format (LwMemoryModel *self)
{
  return self->chosen_format;
}

const LwCellFormat *
lw_memory_model_get_format (LwMemoryModel *self)
{
  if (self->chosen_format != NULL)
    return self->chosen_format;
  return self->element_format != NULL ? self->element_format : lw_cell_format_find ("x32", NULL);
}

/* NULL while there is nothing to show. */
const LwMemoryAnchor *
lw_memory_model_get_anchor (LwMemoryModel *self)
{
  return self->is_shown ? &self->anchor : NULL;
}

LwBytesState
lw_memory_model_get_bytes (LwMemoryModel *self, guint64 offset, guint length, guint8 *bytes)
{
  return lw_byte_history_get (self->history, offset, length, bytes);
}

/* What is on screen. A new anchor moves the range to its address. */
void
lw_memory_model_set_range (LwMemoryModel *self, guint64 offset, guint length)
{
  gboolean has_moved = offset != self->offset || length != self->length;

  self->offset = offset;
  self->length = length;
  if (has_moved && self->is_shown &&
      (!lw_model_is_current (self) ||
       lw_memory_model_get_bytes (self, offset, length, NULL) == LW_BYTES_PENDING))
    lw_model_queue_refresh (self);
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
  guint length = MAX (self->length, 1);
  g_autofree guint8 *bytes = g_malloc_n (2, length);
  guint8 *valid = bytes + length;
  g_autofree char *notice = NULL;
  LwAddress start;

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
  if (anchor.serial == self->anchor.serial)
    start.offset = self->offset;
  lw_memory_read (&scope, start, length, bytes, valid);
  if (lw_job_is_cancelled (job))
    return;

  if (is_new)
    adopt (self, &anchor, view->stop_id);
  self->element_format = lw_cell_format_for_type (element);
  self->is_shown = TRUE;
  self->offset = start.offset;
  self->length = length;
  lw_byte_history_store (self->history, start.offset, length, bytes, valid);

  if (!anchor.has_data_start &&
      lw_memory_model_get_bytes (self, anchor.address.offset, 1, NULL) == LW_BYTES_UNREADABLE)
    notice = lw_memory_explain_unreadable (&scope, anchor.address);
  lw_model_set_notice (self, notice);
}

static void
lw_memory_model_forget (LwModel *model)
{
  LW_MEMORY_MODEL (model)->is_shown = FALSE;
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
  G_OBJECT_CLASS (klass)->finalize = lw_memory_model_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_memory_model_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_memory_model_forget;
  LW_MODEL_CLASS (klass)->invalidate = lw_memory_model_invalidate;
}

static void
lw_memory_model_init (LwMemoryModel *self)
{
  self->is_automatic = TRUE;
  self->is_asked = TRUE;
  self->history = lw_byte_history_new ();
}
