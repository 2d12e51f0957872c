#pragma once

#include <gio/gio.h>

#include "agent/lw-message.h"

/* Another machine, a container or the place of a rank, where Lanewise's agent runs. Wherever one is
 * taken, NULL is the machine that Lanewise runs on.
 *
 * Its files have paths such as "/gpu7:/home/me/add.cu". The functions of lw-file.h follow those to
 * their machine, and to anything else they are files that do not exist. So no file here is ever
 * taken for its namesake there. The part after the prefix is the native path.
 *
 * Any thread may ask it something. That blocks for a round trip, and fails if it is not connected.
 *
 * Signals:
 *   lost (const char *)    the connection has ended without lw_machine_detach(); says how */
#define LW_TYPE_MACHINE (lw_machine_get_type ())
G_DECLARE_FINAL_TYPE (LwMachine, lw_machine, LW, MACHINE, GObject)

/* @name is for the prefix, and gets a number if it is taken. It is NULL for an agent that sees the
 * same files and processes as Lanewise; its paths then have no prefix. */
LwMachine *lw_machine_new (const char *name);
/* NULL if it has none. */
const char *lw_machine_get_name (LwMachine *self);
/* Takes the descriptors that lead to an agent, which may be one. Does not wait. The machine keeps
 * itself alive while it is attached, and can be attached again. */
void lw_machine_attach (LwMachine *self, int input, int output);
/* Has the agent end all that it has started, and exit with @status. */
void lw_machine_detach (LwMachine *self, int status);
gboolean lw_machine_is_connected (LwMachine *self);
/* A sentence on why it is not. */
const char *lw_machine_explain_loss (LwMachine *self);

/* Whether a round trip takes so long that it pays to ask for what may not be needed. */
gboolean lw_machine_is_distant (LwMachine *self);

/* The first of these after a connection blocks. Strings last as long as the machine. */
const char *lw_machine_getenv (LwMachine *self, const char *name);
GStrv lw_machine_dup_environment (LwMachine *self);
const char *lw_machine_get_host_name (LwMachine *self);
const char *lw_machine_get_tmp_dir (LwMachine *self);
uid_t lw_machine_get_user (LwMachine *self);
guint64 lw_machine_get_memory (LwMachine *self);
/* The words that start the agent there; here, Lanewise itself. They outlast an upgrade. */
GStrv lw_machine_dup_agent_command (LwMachine *self);
/* These give paths with its prefix. */
char *lw_machine_dup_current_dir (LwMachine *self);
char *lw_machine_dup_home_dir (LwMachine *self);
char *lw_machine_dup_cache_dir (LwMachine *self);
/* Gives an absolute @path the prefix, unless it has one. @path may be NULL. */
char *lw_machine_dup_path (LwMachine *self, const char *path);
/* The same for a path that may also be relative to the working folder. */
char *lw_machine_resolve_path (LwMachine *self, const char *path);
char *lw_machine_dup_proc_path (LwMachine *self, int pid, const char *entry);
/* Takes the prefix out wherever it stands in @text. */
char *lw_machine_dup_native_text (LwMachine *self, const char *text);

/* FALSE with errno set. @reply, which may be NULL, starts empty. */
gboolean lw_machine_ask (LwMachine *self, const LwMessage *request, LwMessage *reply);
/* The same on the machine of @path, which goes before the other strings of @request. */
gboolean lw_machine_ask_about (const char *path, const LwMessage *request, LwMessage *reply);
/* Calls @func for each of @items. For another machine many threads do, so that their round trips
 * overlap. It blocks until all have returned. */
void lw_machine_for_each (LwMachine *self, const GPtrArray *items, GFunc func, gpointer data);
/* As kill() does. */
gboolean lw_machine_kill (LwMachine *self, int pid, int signal_number);

/* A reference to the machine that a path leads to. @path may be NULL. */
LwMachine *lw_path_dup_machine (const char *path);
const char *lw_path_get_native (const char *path);
gboolean lw_path_is_far (const char *path);
/* For a @path that was read from the file @anchor, or printed by that program: the same machine's.
 */
char *lw_path_dup_beside (const char *anchor, const char *path);
/* As g_canonicalize_filename(), but an absolute @path too is on the machine of @folder. */
char *lw_path_resolve (const char *path, const char *folder);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwMessage, lw_message_clear)
