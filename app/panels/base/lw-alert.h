#pragma once

#include <adwaita.h>

/* A modal question, with the properties "heading", "body", "extra-child" and "buttons". The action
 * "alert.respond" closes it, and emits "response" with its target, which is also the detail.
 * Closing it in any other way responds "cancel".
 *
 * AdwMessageDialog is deprecated, and makes GTK 4.18 warn at each layout. AdwAlertDialog needs
 * libadwaita 1.5. */
#define LW_TYPE_ALERT (lw_alert_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwAlert, lw_alert, LW, ALERT, AdwWindow)

struct _LwAlertClass
{
  AdwWindowClass parent_class;
};
