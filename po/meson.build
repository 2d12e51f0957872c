i18n.gettext('lanewise', preset: 'glib')
