- id: trueup
  name: trueup check
  description: Fails the commit when a belief no longer holds. It uses the trueup that is installed in the project or on the path.
  entry: sh -c 'PATH="$PWD/node_modules/.bin:$PATH" exec trueup check "$@"' trueup
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
