panels_sources = []

subdir('array')
subdir('base')
subdir('diagnosis')
subdir('grid')
subdir('history')
subdir('info')
subdir('machine')
subdir('memory')
subdir('run')
subdir('source')
subdir('variables')
subdir('warp')
