#pragma once

#include "core/base/lw-log.h"
#include "core/cubin/lw-disassembler.h"
#include "core/gdb/lw-backend.h"
#include "core/source/lw-source-map.h"
#include "core/via/lw-vias.h"

typedef struct _LwSignals LwSignals;
typedef struct _LwTypeViews LwTypeViews;

/* What the inferiors of one session have in common. */
#define LW_TYPE_SERVICES (lw_services_get_type ())
G_DECLARE_FINAL_TYPE (LwServices, lw_services, LW, SERVICES, GObject)

struct _LwServices
{
  GObject parent_instance;

  GSettings *settings;
  LwLog *log;
  LwVias *vias;
  LwSourceMap *source_map;
  LwDisassembler *disassembler;
  LwTypeViews *type_views; /* a reference, which the session provides */
  LwSignals *signals;      /* a reference, once run control has asked for it */
  char *terminal;          /* the device that programs read and write, or NULL */
  char *debugger_path;     /* from the command line, or NULL; it wins over a target's */

  /*< private >*/
  guint last_id;
  GPtrArray *ending;
};

LwServices *lw_services_new (GSettings *settings);

/* Never the same twice, so that a stop of one inferior cannot be taken for another's. */
guint lw_services_next_id (LwServices *self);

/* Keeps a debugger that has been told to end, until it has. */
void lw_services_retire (LwServices *self, LwBackend *backend);

/* Whether one of those has yet to let go of its program. */
gboolean lw_services_is_detaching (LwServices *self);

/* Runs the main loop until they have all ended, and their jobs have returned. Then it ends the
 * connections. */
void lw_services_wait_for_debuggers (LwServices *self);
