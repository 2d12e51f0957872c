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
}
