packages:
  - apps/*
  - packages/*
  - test
updateNotifier: false
allowBuilds:
  esbuild: false
  msgpackr-extract: false
