#pragma once

#include <gtk/gtk.h>

#include "core/run/lw-breakpoints.h"

void lw_breakpoint_dialog_edit (GtkWidget *parent, LwBreakpoints *all, LwBreakpoint *breakpoint);
