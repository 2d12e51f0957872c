#include "core/low-level/lw-disassembly.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/values/lw-resolver.h"
#include "core/warp/lw-lane-frames.h"

/* How much is shown where there is no function to tell. */
#define BARE_CODE_SIZE 512

struct _LwDisassembly
{
  LwModel parent_instance;

  GArray *listing;
  LwCodeMarks marks;
  LwView *view; /* that the listing was last right for */
  char *place;  /* holds until the view changes */
};

G_DEFINE_FINAL_TYPE (LwDisassembly, lw_disassembly, LW_TYPE_MODEL)

GArray *
lw_disassembly_get_listing (LwDisassembly *self)
{
  return self->listing;
}

const LwCodeMarks *
lw_disassembly_get_marks (LwDisassembly *self)
{
  return &self->marks;
}

const char *
lw_disassembly_get_place (LwDisassembly *self)
{
  return self->place;
}

void
lw_disassembly_go_to (LwDisassembly *self, const char *place)
{
  LwView *view = lw_inferior_get_view (lw_model_get_inferior (self));

  lw_text_set (&self->place, *place != '\0' && view != NULL ? place : NULL);
  g_clear_pointer (&self->listing, g_array_unref);
  g_clear_pointer (&self->view, lw_view_unref);
  self->view = view != NULL ? lw_view_ref (view) : NULL;
  lw_model_queue_refresh (self);
}

static gboolean
is_processor_fault (const LwStop *stop)
{
  static const char *const faults[] = { "SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", NULL };

  return stop->reason == LW_STOP_SIGNAL && g_strv_contains (faults, stop->signal);
}

/* A GPU runs on past a fault, and keeps its address in a register of the warp. */
static void
find_marks (LwJob *job, const LwView *view, const LwStop *stop, LwCodeMarks *marks)
{
  const LwFocus *focus = &view->context.focus;

  *marks = (LwCodeMarks){ .anchor = view->frame->pc,
                          .current = view->frame->pc,
                          .is_gpu_code = focus->on_device };
  for (guint i = 0; focus->on_device && i < LW_WARP_SIZE; i++)
    if (view->warp.lanes[i].exists)
      {
        marks->lanes[i] = view->warp.lanes[i].pc;
        if (view->warp.lanes[i].exception != NULL)
          marks->fault_name = view->warp.lanes[i].exception;
      }

  if (!focus->on_device && is_processor_fault (stop) && lw_focus_equal (focus, &stop->focus))
    {
      marks->fault = view->top_frame->pc;
      marks->fault_name = g_intern_string (stop->signal);
    }
  else if (marks->fault_name != NULL)
    marks->fault = lw_gdb_get_error_pc (job, focus);
  if (marks->fault != 0 && view->context.frame == 0)
    marks->anchor = marks->fault;
}

static gboolean
find_place (const LwScope *scope, const char *place, guint64 *address, GError **error)
{
  g_auto (LwOperand) operand = { 0 };
  g_autofree char *value = NULL;

  if (!lw_resolve (scope, place, FALSE, &operand, error))
    return FALSE;
  lw_operand_set_text (&operand, "(unsigned long)(%s)", operand.text);
  value = lw_gdb_evaluate (scope->job, &scope->context, operand.text, error);
  if (value != NULL)
    *address = g_ascii_strtoull (value, NULL, 0);
  return value != NULL;
}

/* Code can be unloaded, and other code put in its place, but not within a step. */
static gboolean
can_keep_listing (LwDisassembly *self, const LwView *view, gboolean is_step, guint64 anchor)
{
  return self->view != NULL && self->marks.is_gpu_code == view->context.focus.on_device &&
         (self->view->stop_id == view->stop_id ||
          (is_step && self->view->stop_id + 1 == view->stop_id)) &&
         lw_listing_find (self->listing, anchor) >= 0;
}

static GArray *
read_listing (LwDisassembly *self, LwJob *job, const LwView *view, guint64 anchor, GError **error)
{
  g_autoptr (GArray) code = lw_gdb_disassemble_function (job, &view->context, anchor, NULL);

  if (code == NULL || code->len == 0)
    {
      g_clear_pointer (&code, g_array_unref);
      code = lw_gdb_disassemble (job, &view->context, anchor, anchor + BARE_CODE_SIZE, error);
    }
  if (code == NULL)
    return NULL;
  return lw_listing_new (code, anchor, lw_inferior_get_source_map (lw_model_get_inferior (self)));
}

static char *
explain (const LwView *view, const GError *error)
{
  if (view->context.focus.on_device && g_error_matches (error, LW_ERROR, LW_ERROR_FAILED))
    return g_strdup_printf (_ ("The debugger cannot disassemble this code (%s). It needs cuobjdump "
                               "and nvdisasm: see Help > Check Setup."),
                            error->message);
  return g_strdup (error->message);
}

static void
lw_disassembly_forget (LwModel *model)
{
  g_clear_pointer (&LW_DISASSEMBLY (model)->listing, g_array_unref);
}

static void
lw_disassembly_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwDisassembly *self = LW_DISASSEMBLY (model);
  const LwStop *stop = lw_inferior_get_stop (lw_model_get_inferior (self));
  g_autofree char *place = self->view == view ? g_strdup (self->place) : NULL;
  g_autoptr (GArray) listing = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *notice = NULL;
  g_auto (LwScope) scope = { 0 };
  gboolean is_step;
  LwCodeMarks marks;

  if (lw_job_is_cancelled (job))
    return;
  is_step = stop->reason == LW_STOP_STEP;
  find_marks (job, view, stop, &marks);

  lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
  if (place != NULL && !find_place (&scope, place, &marks.anchor, &error))
    notice = g_strdup (error->message);
  else if (can_keep_listing (self, view, is_step, marks.anchor))
    listing = g_array_ref (self->listing);
  else if ((listing = read_listing (self, job, view, marks.anchor, &error)) == NULL)
    notice = explain (view, error);
  if (lw_job_is_cancelled (job))
    return;

  lw_disassembly_forget (model);
  g_clear_pointer (&self->view, lw_view_unref);
  self->listing = g_steal_pointer (&listing);
  self->view = lw_view_ref (view);
  self->marks = marks;
  lw_text_set (&self->place, place);
  lw_model_set_notice (self, notice);
}

guint32
lw_code_marks_get_lanes (const LwCodeMarks *marks, const LwListingLine *line)
{
  guint32 lanes = 0;

  for (guint i = 0; !line->is_source && i < LW_WARP_SIZE; i++)
    if (marks->lanes[i] != 0 && marks->lanes[i] == line->address)
      lanes |= 1U << i;
  return lanes;
}

char *
lw_code_marks_dup_note (const LwCodeMarks *marks, const LwListingLine *line)
{
  guint32 lanes = lw_code_marks_get_lanes (marks, line);
  g_autofree char *list = lw_lanes_to_string (lanes);

  if (!line->is_source && marks->fault != 0 && line->address == marks->fault)
    return g_strdup (marks->fault_name);
  if (lanes == 0)
    return NULL;
  return g_strdup_printf (ngettext ("lane %s", "lanes %s", (gulong) __builtin_popcount (lanes)),
                          list);
}

static void
lw_disassembly_describe (LwModel *model, JsonBuilder *builder)
{
  LwDisassembly *self = LW_DISASSEMBLY (model);
  const LwCodeMarks *marks = lw_disassembly_get_marks (self);
  const char *source = NULL;

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; self->listing != NULL && i < self->listing->len; i++)
    {
      const LwListingLine *line = &g_array_index (self->listing, LwListingLine, i);
      g_autofree char *address = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", line->address);
      g_autofree char *note = lw_code_marks_dup_note (marks, line);

      if (line->is_source)
        {
          source = line->text;
          continue;
        }
      json_builder_begin_object (builder);
      lw_json_add_string (builder, "address", address);
      lw_json_add_string (builder, "text", line->text);
      lw_json_add_int (builder, "line", line->line);
      lw_json_add_string (builder, "source", line->file != NULL ? source : NULL);
      lw_json_add_boolean (builder, "current", line->address == marks->current);
      lw_json_add_boolean (builder, "fault", marks->fault != 0 && line->address == marks->fault);
      lw_json_add_string (builder, "note", note);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_disassembly_take_expression (LwModel *model, const char *expression, const LwFocus *focus)
{
  g_autofree char *place = g_strstrip (g_strdup (expression));

  lw_disassembly_go_to (LW_DISASSEMBLY (model), place);
}

static void
lw_disassembly_finalize (GObject *object)
{
  LwDisassembly *self = LW_DISASSEMBLY (object);

  lw_disassembly_forget (LW_MODEL (self));
  g_clear_pointer (&self->view, lw_view_unref);
  g_free (self->place);

  G_OBJECT_CLASS (lw_disassembly_parent_class)->finalize (object);
}

static void
lw_disassembly_class_init (LwDisassemblyClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_disassembly_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_disassembly_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_disassembly_forget;
  LW_MODEL_CLASS (klass)->describe = lw_disassembly_describe;
  LW_MODEL_CLASS (klass)->take_expression = lw_disassembly_take_expression;
}

static void
lw_disassembly_init (LwDisassembly *self)
{
}
