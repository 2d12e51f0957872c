#pragma once

#include <adwaita.h>

/* A modal dialog with Cancel, a default button, and a line for errors. A subclass's template sets
 * the properties "accept-label" and "body". */
#define LW_TYPE_FORM (lw_form_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwForm, lw_form, LW, FORM, AdwWindow)

struct _LwFormClass
{
  AdwWindowClass parent_class;

  /* The form closes if this succeeds, and otherwise shows the error. */
  gboolean (*accept) (LwForm *self, GError **error);
};

/* @message may be any bytes; NULL hides the line. */
void lw_form_show_error (LwForm *self, const char *message);
/* Names each field of @grid after the label whose mnemonic leads to it. Scripts locate it as
 * "field:LABEL". */
void lw_form_name_fields (GtkWidget *grid);
