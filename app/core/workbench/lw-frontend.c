#include "core/workbench/lw-frontend.h"

G_DEFINE_INTERFACE (LwFrontend, lw_frontend, G_TYPE_OBJECT)

static void
lw_frontend_real_settle_edits (LwFrontend *self,
                               gboolean may_discard,
                               LwDoneFunc done,
                               gpointer data)
{
  done (TRUE, data);
}

static void
lw_frontend_default_init (LwFrontendInterface *iface)
{
  iface->settle_edits = lw_frontend_real_settle_edits;
  g_signal_new ("ask-inputs", LW_TYPE_FRONTEND, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                3, G_TYPE_POINTER, G_TYPE_POINTER, G_TYPE_POINTER);
}
