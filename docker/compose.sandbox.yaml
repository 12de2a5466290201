# Lets the workers run any ffmpeg command in a sandbox. docs/deployment.md says how to use it.
services:
  worker:
    environment:
      FFLEET_COMMANDS: sandboxed
    # Docker's default profiles forbid the user namespace and the mounts that the sandbox is made of.
    security_opt: ["seccomp=unconfined", "apparmor=unconfined"]
