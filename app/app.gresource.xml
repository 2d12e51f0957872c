<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lanewise/Lanewise">
    <file alias="styles/dock.css">dock/dock.css</file>
    <file alias="styles/panels.css">panels/base/panels.css</file>
    <file alias="styles/diagnosis.css">panels/diagnosis/diagnosis.css</file>
    <file alias="styles/grid.css">panels/grid/grid.css</file>
    <file alias="styles/history.css">panels/history/history.css</file>
    <file alias="styles/info.css">panels/info/info.css</file>
    <file alias="styles/memory.css">panels/memory/memory.css</file>
    <file alias="styles/ranks.css">panels/ranks/ranks.css</file>
    <file alias="styles/source.css">panels/source/source.css</file>
    <file alias="styles/variables.css">panels/variables/variables.css</file>
    <file alias="styles/warp.css">panels/warp/warp.css</file>
    <file alias="styles/help.css">shell/help/help.css</file>
    <file alias="styles/project.css">shell/project/project.css</file>
    <file alias="styles/shell.css">shell/shell.css</file>
    <file>panels/source/resources/languages/cuda.lang</file>
    <file>panels/source/resources/languages/ptx.lang</file>
    <file>panels/source/resources/languages/sass.lang</file>
    <file>panels/source/resources/styles/lanewise-dark.xml</file>
    <file>panels/source/resources/styles/lanewise-light.xml</file>
    <file alias="gtk/menus.ui">shell/menus.ui</file>
    <file>panels/base/lw-alert.ui</file>
    <file>panels/info/lw-bookmark-popover.ui</file>
    <file>panels/info/lw-focus-picker.ui</file>
    <file>panels/run/lw-breakpoint-dialog.ui</file>
    <file>panels/source/lw-find-results-panel.ui</file>
    <file>panels/variables/lw-quick-watch-window.ui</file>
    <file>panels/variables/lw-quick-watch.ui</file>
    <file>shell/help/lw-manual.ui</file>
    <file>shell/help/lw-setup-dialog.ui</file>
    <file>shell/help/lw-shortcuts.ui</file>
    <file>shell/project/lw-configuration-editor.ui</file>
    <file>shell/project/lw-configurations-dialog.ui</file>
    <file>shell/project/lw-form.ui</file>
    <file>shell/project/lw-new-project-dialog.ui</file>
    <file>shell/targets/lw-attach-dialog.ui</file>
    <file>shell/targets/lw-inputs-dialog.ui</file>
    <file>shell/targets/lw-remote-dialog.ui</file>
    <file>shell/targets/lw-via-dialog.ui</file>
    <file>shell/targets/lw-via-question.ui</file>
    <file>shell/window/lw-approval.ui</file>
    <file>shell/window/lw-damaged-project.ui</file>
    <file>shell/window/lw-open-failed.ui</file>
    <file>shell/window/lw-preferences.ui</file>
    <file>shell/window/lw-prompt.ui</file>
    <file>shell/window/lw-quick-open.ui</file>
    <file>shell/window/lw-start-page.ui</file>
    <file>shell/window/lw-unsaved.ui</file>
    <file>shell/window/lw-window.ui</file>
  </gresource>
</gresources>
