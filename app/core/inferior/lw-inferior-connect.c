/* Reaching the machine of a target, and losing it. */

#include <glib/gi18n.h>

#include "core/inferior/lw-inferior-private.h"

typedef struct
{
  LwInferior *inferior;
  guint id;
  LwConnectedFunc func;
  gpointer data;
  GDestroyNotify destroy;
} Waiter;

static char *
describe_attempt (LwVia *via)
{
  g_autofree char *command = g_utf8_make_valid (lw_via_get_command (via), -1);

  return g_strdup_printf (_ ("Connecting through “%s”…"), command);
}

/* Nothing is under way while it is the user's turn. */
static void
on_asking (LwVia *via, gboolean is_asking, Waiter *waiter)
{
  g_autofree char *message = describe_attempt (via);

  if (waiter->inferior->connection_id == waiter->id)
    lw_inferior_set_state (waiter->inferior, is_asking ? LW_STATE_IDLE : LW_STATE_RUNNING, message);
}

static void
on_connected (GObject *via, GAsyncResult *result, gpointer data)
{
  g_autofree Waiter *waiter = data;
  g_autoptr (LwInferior) self = waiter->inferior;
  g_autoptr (GError) error = NULL;

  g_signal_handlers_disconnect_by_data (via, waiter);
  lw_via_connect_finish (LW_VIA (via), result, &error);
  if (self->connection_id == waiter->id)
    {
      self->connection_id = 0;
      if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        lw_inferior_stop (self);
      else if (error != NULL)
        lw_inferior_fail (self, error->message);
      else
        {
          self->launching = FALSE;
          lw_inferior_set_state (self, LW_STATE_IDLE, _ ("Connected."));
          waiter->func (waiter->data);
        }
    }
  if (waiter->destroy != NULL)
    waiter->destroy (waiter->data);
}

void
lw_inferior_connect (
    LwInferior *self, LwVia *via, LwConnectedFunc func, gpointer data, GDestroyNotify destroy)
{
  g_autofree char *message = describe_attempt (via);
  Waiter *waiter = g_new (Waiter, 1);

  g_signal_emit_by_name (self, "discarded");
  lw_inferior_begin_launch (self, message);
  self->connection_id = lw_services_next_id (self->services);
  *waiter = (Waiter){ g_object_ref (self), self->connection_id, func, data, destroy };
  g_signal_connect (via, "asking", G_CALLBACK (on_asking), waiter);
  lw_via_connect_async (via, on_connected, waiter);
}

/* The agent of a rank ends after its program. */
gboolean
lw_inferior_notice_loss (LwInferior *self)
{
  LwMachine *machine = self->target != NULL ? self->target->machine : NULL;
  LwVia *via = lw_vias_find (self->services->vias, machine);
  g_autofree char *message = NULL;

  if (lw_machine_is_connected (machine))
    return FALSE;
  if (self->state == LW_STATE_FAILED || self->connection_id != 0 ||
      (via == NULL && self->backend == NULL))
    return TRUE;

  message = via != NULL
                ? g_strdup_printf (_ ("The connection through “%s” is lost. %s Restart to connect "
                                      "again: breakpoints, watches and the layout are kept."),
                                   lw_via_get_command (via), lw_machine_explain_loss (machine))
                : g_strdup_printf (_ ("The connection to the debugger is lost. %s"),
                                   lw_machine_explain_loss (machine));
  lw_inferior_fail (self, message);
  return TRUE;
}
