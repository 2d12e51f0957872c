window_tests = [
]
