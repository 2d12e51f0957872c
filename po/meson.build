catalogues = i18n.gettext('lanewise', preset: 'glib', args: '--add-location=file')[0]
