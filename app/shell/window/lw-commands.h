#pragma once

#include "shell/window/lw-window.h"

/* A command of the window: one GAction, "win.NAME", for menus, keys and scripts alike. */
typedef struct
{
  const char *name;
  /* @argument is NULL unless the command takes one. An error is shown, and ends a script. */
  gboolean (*run) (LwWindow *window, const char *argument, GError **error);
  gboolean (*is_available) (LwInferior *inferior); /* NULL for always */
  const char *label;    /* untranslated, with a mnemonic; NULL if it is in no menu */
  const char *sections; /* of menus.ui, separated by spaces */
  const char *accel;    /* several are separated by spaces */
  gboolean takes_argument;
  gboolean (*is_done) (LwInferior *inferior); /* it is not available, but a script may ask for it */
} LwCommand;

void lw_commands_add (LwWindow *window, const LwCommand *commands, guint n_commands);
void
lw_commands_add_setting (LwWindow *window, const char *key, const char *label, const char *section);
void lw_commands_set_accel (LwWindow *window, const char *detailed_action, const char *accel);
void lw_commands_set_enabled (LwWindow *window, const char *name, gboolean enabled);
void
lw_commands_append_choice (GMenu *menu, const char *text, const char *action, const char *target);
GMenu *lw_commands_get_menu (LwWindow *window, const char *id);
void lw_commands_describe_menus (LwWindow *window, JsonBuilder *builder);
gboolean lw_commands_run (LwWindow *window, const char *name, const char *argument, GError **error);
GtkWidget *lw_commands_new_button (const char *name, const char *icon, const char *label);
