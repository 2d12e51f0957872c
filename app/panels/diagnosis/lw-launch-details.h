#pragma once

#include "core/diagnosis/lw-diagnosis.h"
#include "panels/base/lw-panel.h"

/* The part of Diagnosis that tells how a kernel was launched: links to the host's lines, and the
 * arguments. */
#define LW_TYPE_LAUNCH_DETAILS (lw_launch_details_get_type ())
G_DECLARE_FINAL_TYPE (LwLaunchDetails, lw_launch_details, LW, LAUNCH_DETAILS, GtkBox)

/* It has to be put inside an LwPanel. */
GtkWidget *lw_launch_details_new (void);
void lw_launch_details_show (LwLaunchDetails *self, const LwReport *report);
