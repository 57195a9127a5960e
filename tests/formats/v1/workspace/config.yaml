version: 1

# Paths to leave out besides those in .gitignore, in the same syntax.
ignore: []

# Every language is indexed unless some are listed.
# languages: [typescript, python]

check:
  # When a function or constant that linked code uses has changed: warn, fail or ignore.
  indirect: warn
