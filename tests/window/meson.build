window_tests = [
  'bad_input',
  'device_values',
  'docking',
  'editor',
  'projects',
  'source_lanes',
  'state',
  'targets',
  'variables',
  'walk',
  'warp_watch',
]
