unit_tests = [
]
