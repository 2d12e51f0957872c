window_tests = [
  'bad_input',
  'device_values',
  'docking',
  'projects',
  'state',
  'editor',
  'targets',
  'variables',
  'walk',
]
