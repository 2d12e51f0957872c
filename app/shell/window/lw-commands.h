#pragma once

#include "shell/window/lw-window.h"

/* Every command is one GAction, "win.NAME", and goes through lw_workbench_run() whether a menu, a
 * key or a script asks for it. This is one that needs the window. Without @run, it only gives a
 * menu item and keys to the workbench's command of that name. */
typedef struct
{
  const char *name;
  /* @argument is NULL unless the command takes one. */
  gboolean (*run) (LwWindow *window, const char *argument, GError **error);
  gboolean (*is_available) (LwWorkbench *workbench); /* NULL for always */
  const char *label;    /* untranslated, with a mnemonic; NULL if it is in no menu */
  const char *sections; /* of menus.ui, separated by spaces */
  const char *accel;    /* several are separated by spaces */
  gboolean takes_argument;
} LwWindowCommand;

/* Adds the actions of all the workbench's commands. */
void lw_commands_add_shared (LwWindow *window);
/* Gives the action of one of those a state, for a menu of choices. Returns no reference. */
GSimpleAction *lw_commands_add_choice (LwWindow *window, const char *name);
/* @commands must be static. */
void lw_commands_add (LwWindow *window, const LwWindowCommand *commands, guint n_commands);
void
lw_commands_add_setting (LwWindow *window, const char *key, const char *label, const char *section);
void lw_commands_set_accel (LwWindow *window, const char *detailed_action, const char *accel);
void
lw_commands_append_choice (GMenu *menu, const char *text, const char *action, const char *target);
GMenu *lw_commands_get_menu (LwWindow *window, const char *id);
void lw_commands_describe_menus (LwWindow *window, JsonBuilder *builder);
/* For lw_workbench_run(), with a name that is not the workbench's. */
gboolean lw_commands_run (LwWindow *window, const char *name, const char *argument, GError **error);
GtkWidget *lw_commands_new_button (const char *name, const char *icon, const char *label);
