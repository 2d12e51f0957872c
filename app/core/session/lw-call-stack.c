#include "core/session/lw-call-stack.h"

#define PAGE_SIZE 100

struct _LwCallStack
{
  LwModel parent_instance;

  GListStore *store;
  int limit;
  guint limit_stop_id; /* the limit goes back to one page at the next stop */
};

G_DEFINE_FINAL_TYPE (LwFrameRow, lw_frame_row, LW_TYPE_ROW)
G_DEFINE_FINAL_TYPE (LwCallStack, lw_call_stack, LW_TYPE_MODEL)

static void
lw_frame_row_finalize (GObject *object)
{
  g_clear_pointer (&LW_FRAME_ROW (object)->frame, lw_frame_free);

  G_OBJECT_CLASS (lw_frame_row_parent_class)->finalize (object);
}

static void
lw_frame_row_class_init (LwFrameRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_frame_row_finalize;
}

static void
lw_frame_row_init (LwFrameRow *self)
{
}

LwCallStack *
lw_call_stack_new (LwSession *session)
{
  return g_object_new (LW_TYPE_CALL_STACK, "session", session, NULL);
}

GListModel *
lw_call_stack_get_rows (LwCallStack *self)
{
  return G_LIST_MODEL (self->store);
}

void
lw_call_stack_load_more (LwCallStack *self)
{
  self->limit *= 2;
  lw_model_queue_refresh (self);
}

static void
lw_call_stack_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwCallStack *self = LW_CALL_STACK (model);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) frames = NULL;
  g_autoptr (GError) error = NULL;

  if (self->limit_stop_id != view->stop_id)
    self->limit = PAGE_SIZE;
  self->limit_stop_id = view->stop_id;

  frames = lw_gdb_list_frames (job, &view->context.focus, 0, self->limit + 1, &error);
  if (lw_job_is_cancelled (job))
    return;

  for (guint i = 0; frames != NULL && i < frames->len; i++)
    {
      LwFrameRow *row = g_list_model_get_item (G_LIST_MODEL (self->store), i);

      if (row == NULL)
        row = g_object_new (LW_TYPE_FRAME_ROW, NULL);
      g_clear_pointer (&row->frame, lw_frame_free);
      row->frame = (int) i < self->limit ? lw_frame_copy (g_ptr_array_index (frames, i)) : NULL;
      row->is_selected = (int) i == view->context.frame;
      lw_row_changed (row);
      g_ptr_array_add (rows, row);
    }

  lw_row_store_assign (self->store, rows);
  lw_model_set_notice (self, error != NULL ? error->message : NULL);
}

static void
lw_call_stack_forget (LwModel *model)
{
  g_list_store_remove_all (LW_CALL_STACK (model)->store);
}

static void
lw_call_stack_finalize (GObject *object)
{
  g_object_unref (LW_CALL_STACK (object)->store);

  G_OBJECT_CLASS (lw_call_stack_parent_class)->finalize (object);
}

static void
lw_call_stack_class_init (LwCallStackClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_call_stack_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_call_stack_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_call_stack_forget;
}

static void
lw_call_stack_init (LwCallStack *self)
{
  self->store = g_list_store_new (LW_TYPE_FRAME_ROW);
  self->limit = PAGE_SIZE;
}
