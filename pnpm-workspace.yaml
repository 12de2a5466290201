packages:
  - apps/*
  - packages/*
  - test
updateNotifier: false
allowBuilds:
  esbuild: false
  msgpackr-extract: false
# For stores of the tus server that ffleet does not use.
ignoredOptionalDependencies:
  - "@redis/client"
