#include "panels/source/lw-source-banner.h"

#include <glib/gi18n.h>

#include "panels/base/lw-panel.h"

static void
revert (GSimpleAction *action, GVariant *parameter, gpointer document)
{
  lw_document_revert (document);
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer document)
{
  lw_document_save (document, NULL, NULL);
}

static void
overwrite (GSimpleAction *action, GVariant *parameter, gpointer document)
{
  lw_document_overwrite (document);
}

static void
save_as_utf8 (GSimpleAction *action, GVariant *parameter, gpointer document)
{
  lw_document_save_as_utf8 (document);
}

void
lw_source_banner_add_actions (LwBanner *banner, LwDocument *document)
{
  static const GActionEntry entries[] = {
    { "revert", revert },
    { "save", save },
    { "overwrite", overwrite },
    { "save-as-utf8", save_as_utf8 },
  };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries),
                                   document);
  lw_widget_insert_actions (banner, "document", actions);
}

static char *
explain_stale (const LwTarget *target, const char *name, LwStaleness staleness)
{
  g_autofree char *target_name = target != NULL ? lw_target_dup_name (target) : NULL;

  if (target == NULL || staleness == LW_SOURCE_FRESH)
    return NULL;
  if (staleness == LW_SOURCE_DIFFERENT)
    return g_strdup_printf (
        _ ("“%s” differs from the file that was compiled, so its lines may not match the code."),
        name);
  return g_strdup_printf (target->kind == LW_TARGET_DUMP
                              ? _ ("“%s” is newer than “%s”, so its lines may not match the code.")
                              : _ ("“%s” is newer than “%s”, so its lines may not match the code. "
                                   "Build the program and start it again."),
                          name, target_name);
}

void
lw_source_banner_update (LwBanner *banner,
                         LwDocument *document,
                         LwSession *session,
                         LwStaleness staleness)
{
  const char *name = lw_document_get_name (document);
  const char *cause = lw_document_get_error (document);
  g_autofree char *text = NULL;

  switch (lw_document_get_trouble (document))
    {
    case LW_DOCUMENT_FINE:
      text = explain_stale (lw_session_get_target (session), name, staleness);
      lw_banner_show (banner, text, NULL);
      break;
    case LW_DOCUMENT_CUT:
      text = g_strdup_printf (
          _ ("Lines of more than %d bytes are cut short, so this file cannot be edited here."),
          LW_TEXT_MAX_LINE_BYTES);
      lw_banner_show (banner, text, NULL);
      break;
    case LW_DOCUMENT_RECOVERED:
      text =
          g_strdup_printf (_ ("Unsaved edits to “%s” were recovered from an earlier run."), name);
      lw_banner_show (banner, text, _ ("Save Edits"), "document.save", _ ("Discard Edits"),
                      "document.revert", NULL);
      break;
    case LW_DOCUMENT_DELETED:
      text = g_strdup_printf (_ ("“%s” has been deleted or moved."), name);
      lw_banner_show (banner, text, _ ("Save It Again"), "document.save", NULL);
      break;
    case LW_DOCUMENT_CONFLICT:
      text =
          g_strdup_printf (_ ("Another program changed “%s”, and you have unsaved edits."), name);
      lw_banner_show (banner, text, _ ("Discard Edits and Reload"), "document.revert",
                      _ ("Overwrite"), "document.overwrite", NULL);
      break;
    case LW_DOCUMENT_UNENCODABLE:
      text = g_strdup_printf (_ ("“%s” was not saved. %s"), name, cause);
      lw_banner_show (banner, text, _ ("Save as UTF-8"), "document.save-as-utf8", NULL);
      break;
    case LW_DOCUMENT_UNWRITABLE:
      text = g_strdup_printf (_ ("“%s” was not saved. %s"), name, cause);
      lw_banner_show (banner, text, _ ("Try Again"), "document.save", _ ("Save Elsewhere…"),
                      "win.save-as", NULL);
      break;
    case LW_DOCUMENT_UNREADABLE:
      text = g_strdup_printf (_ ("“%s” cannot be shown. %s"), name, cause);
      lw_banner_show (banner, text, _ ("Try Again"), "document.revert", NULL);
      break;
    }
}
